from datetime import date

import igraph
import numpy as np
import polars as pl
import pytest
from helpers import DAY, GOAL, HOUR, JAZZ, MONDAY, TWO_TOPICS, column, commute, fixes_csv, logged, posts, small_wiki
from hypothesis import given, settings
from hypothesis import strategies as st

from graphkb.read.selection import hours_in
from graphkb.stages.profiles.cosines import Vectors, nearest
from graphkb.stages.profiles.kinds import KINDS
from graphkb.store.queries import catalogue

WORDS = [f"zz{first}{second}" for first in "abcde" for second in "abcde"]


def weights(frame):
    return dict(frame.select("term", "weight").rows())


def assert_agrees_with_igraph(kb, user, network):
    edges = kb.query("user_network", {"user": user, "network": network}).rows
    graph = igraph.Graph.TupleList(
        [(f"{e['source_kind']}:{e['source']}", f"{e['target_kind']}:{e['target']}", e["weight"]) for e in edges],
        weights=True,
    )
    strengths = graph.es["weight"]
    expected = {
        "strength": graph.strength(weights=strengths),
        "betweenness": graph.betweenness(weights=[1 / each for each in strengths]),
    }
    values = np.linalg.eigvalsh(np.array(graph.get_adjacency(attribute="weight").data))
    # Where two parts are exactly equal, no one eigenvector is the answer.
    if values[-1] - values[-2] > 1e-9:
        expected["eigenvector"] = graph.eigenvector_centrality(weights=strengths)
    for measure, scores in expected.items():
        terms = {
            name.partition(":")[2]: score
            for name, score in zip(graph.vs["name"], scores, strict=True)
            if not name.startswith("Post:")
        }
        scaled = {term: score / (max(terms.values()) or 1) for term, score in terms.items()}
        assert weights(kb.profile(user, f"{measure}-{network}")) == pytest.approx(scaled, abs=1e-4), measure


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@settings(max_examples=12)
@given(st.lists(st.lists(st.sampled_from(WORDS), min_size=1, max_size=5, unique=True), min_size=1, max_size=15))
def test_centralities_agree_with_igraph_on_any_network(kb, wipe, write, texts):
    wipe()
    kb.load(write("a.jsonl", posts("ada", *map(" ".join, texts))))
    kb.analyze("profiles")
    assert_agrees_with_igraph(kb, "ada", "words")


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
def test_eigenvector_tells_two_nearly_equal_parts_apart(kb, write):
    kb.load(write("a.jsonl", posts("ada", *["zzaa"] * 200, *["zzbb"] * 199)))
    assert weights(kb.profile("ada", "eigenvector-words")) == pytest.approx({"zzaa": 1, "zzbb": 0}, abs=1e-4)


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize("network", ["words", "topics"])
def test_centralities_agree_with_igraph_on_the_demo(demo, network):
    assert_agrees_with_igraph(demo, "ben", network)
    assert column(demo, "CALL gds.graph.list() YIELD graphName RETURN graphName") == []


def test_the_centralities_share_one_definition_of_the_network():
    texts = [catalogue()[name].text for name in ("user_network", "strength", "eigenvector", "betweenness")]
    assert len({text[text.index("MATCH (:User") : text.index("sum(weight) AS weight")] for text in texts}) == 1


def test_sampled_betweenness_says_so_and_repeats(demo):
    one, again = (demo.query("betweenness", {"user": "ada", "exact_up_to": 10, "samples": 30}).rows for _ in range(2))
    assert one == again
    assert {row["sampled"] for row in one} == {True}


def test_the_network_has_the_weights_of_equations_6_1_to_6_3(kb, write):
    kb.load(small_wiki(write), write("a.jsonl", posts("ada", JAZZ, "saxophone")))
    kb.analyze("profiles", topics=write("two.toml", TWO_TOPICS))
    words = kb.query("user_network", {"user": "ada"}).frame()
    assert sorted(words.filter(target="saxophone")["weight"]) == [1 / 4, 1]
    scores = [topics[0]["score"] for topics in kb.posts()["topics"].to_list()]
    edges = kb.query("user_network", {"user": "ada", "network": "topics"}).frame()
    assert sorted(edges.filter(source_kind="Post")["weight"]) == pytest.approx(sorted(3 * score for score in scores))
    upper = {
        (row["source"], row["target"]): row["weight"] / sum(scores)
        for row in edges.filter(source_kind="Category").to_dicts()
    }
    assert upper == pytest.approx({("Jazz", "Genres"): 2, ("Genres", "Music"): 1, ("Music", "music"): 1})
    assert weights(kb.profile("ada", "categories")) == pytest.approx(
        {"Jazz": 1, "Genres": 2 / 3, "Music": 1 / 3}, abs=1e-5
    )


def test_the_eleven_profiles_and_the_interests_are_scaled_and_compared(demo):
    assert [demo.profile("ada", kind)["weight"].max() for kind in KINDS] == [1] * 12
    row = demo.similar("ada", "chiara")
    assert row["by"].to_list() == ["combined", *KINDS, "routine"]
    assert row.filter(by="topics")["shared"].to_list() == [["music", "science"]]


def test_the_nearest_share_interests_and_only_a_few_are_stored(demo):
    assert (
        dict(demo.similar(top=1).select("user", "other").rows()).items()
        >= {"ada": "chiara", "ben": "dev", "finn": "hugo"}.items()
    )
    assert (
        demo.query("similar_users", {"user": "ada"})
        .frame()
        .select("other", "score")
        .equals(demo.similar("ada", top=10).select("other", "score"))
    )


def test_routines_compare_people_in_different_cities(demo):
    assert demo.similar("finn", by="routine", top=1)["other"].item() == "hugo"


def test_the_whole_cosine_and_the_thesis_s():
    rows = [("a", "x", 1.0), ("a", "y", 1.0), ("b", "x", 0.5), ("b", "z", 1.0), ("c", "w", 1.0)]
    vectors = Vectors.of(pl.DataFrame(rows, schema=["user", "term", "weight"], orient="row"))
    assert list(nearest(vectors.scorer(False), 3, [0], 9)) == [(0, 1, 0.3162), (0, 2, 0)]
    assert list(nearest(vectors.scorer(True), 3, [0], 1)) == [(0, 1, 1)]
    assert vectors.shared(0, 1) == ["x"]


def test_reposts_non_public_posts_periods_and_half_life(kb, write):
    rows = (
        posts("ada", "alpha", "beta", step=31 * DAY)
        + posts("ada", "RT @ben: gamma", start=MONDAY + 1)
        + posts("ada", "delta", start=MONDAY + 2, public=False)
    )
    kb.load(write("a.jsonl", rows))
    assert weights(kb.profile("ada", "words")) == {"alpha": 1, "beta": 1}
    assert weights(kb.profile("ada", "words", reposts=True, non_public=True)).keys() == {
        "alpha",
        "beta",
        "gamma",
        "delta",
    }
    assert weights(kb.profile("ada", "words", half_life_days=31)) == {"alpha": 0.5, "beta": 1}
    assert weights(kb.profile("ada", "strength-words", until="2025-03-03")) == {"alpha": 1}
    assert kb.profile("ada", "betweenness-words", since="2030-01-01").is_empty()
    assert [
        (str(day), term) for day, term in kb.profile("ada", "words", every="month").select("period", "term").rows()
    ] == [("2025-03-01", "alpha"), ("2025-04-01", "beta")]


def test_what_is_written_where_and_when_by_the_nearest_fix(kb, write):
    log = logged(commute(4, origin=(35.68, 139.76), zone_hours=9), interval_s=120)
    kb.load(
        write("f.csv", fixes_csv(log)),
        write("a.jsonl", posts("ada", GOAL, JAZZ, start=MONDAY + 3 * HOUR, step=8 * HOUR)),
    )
    assert kb.profile("ada", at="work")["term"].to_list() == ["sports"]
    assert (
        kb.profile("ada", hours="19-23")["term"].to_list()
        == kb.profile("ada", at="Home")["term"].to_list()
        == ["music"]
    )
    kb.analyze("whereabouts")
    assert column(kb, "MATCH (p:Post)-[:DURING]->()-[:AT]->(place) RETURN place.role ORDER BY p.time") == [
        "work",
        "home",
    ]


def test_hours_come_from_the_user_s_zone_or_are_said_to_be_utc(kb, write, notes):
    kb.load(write("a.jsonl", posts("ada", JAZZ, start=MONDAY + HOUR)))
    assert kb.profile("ada", hours="1").height == 1
    assert "Hours are UTC" in notes
    kb.set_timezone("ada", "America/New_York")
    assert (kb.profile("ada", hours="1").height, kb.profile("ada", hours="20").height) == (0, 1)
    assert (hours_in("22-2"), hours_in("0-24"), hours_in("7,9-11")) == ([22, 23, 0, 1], list(range(24)), [7, 9, 10])


@pytest.mark.parametrize(
    ("time", "zone"), [("2025-03-31T23:30-08:00", None), ("2025-04-01T06:30Z", "America/Vancouver")]
)
def test_periods_and_dates_are_on_the_author_s_clock_as_in_the_panel(kb, write, time, zone):
    silent = write("c.csv", "user,time,lat,lon,venue\nben,2025-03-03T12:00Z,53.8,-1.5,Inn\n")
    kb.load(write("a.jsonl", [{"user": "ada", "time": time, "text": JAZZ}]), silent)
    kb.set_timezone("ada", zone)
    months = kb.profile(every="month")["period"].to_list()
    assert months == kb.panel("ada", every="month")["period"].to_list() == [date(2025, 3, 1)]
    chosen = [{"until": "2025-03-31"}, {"since": "2025-04-01"}, {"since": "2025-04-01T00:00Z"}]
    assert [len(kb.profile(**each)) for each in chosen] == [1, 0, 1]
