import csv
from importlib.util import find_spec

import numpy as np
import pytest
import tensorly
from helpers import DAY, HOUR, MONDAY, column, posts, small_wiki
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse
from tensorly.decomposition import tucker

from graphkb.evaluation.ranking import average_precision
from graphkb.stages.concepts.resources import names_in
from graphkb.tensor.themes import hour_ranges
from graphkb.tensor.tucker import decompose, slice_norm

THEMES = {
    "#linkeddata": (10, ["ontology", "triples", "schema", "endpoint", "reasoning", "vocabulary"]),
    "#cycling": (18, ["gears", "climb", "saddle", "tyres", "peloton", "descent"]),
    "#baking": (7, ["flour", "oven", "crust", "dough", "yeast", "loaf"]),
}
FILLER = [f"zq{first}{second}" for first in "abcdefghij" for second in "abcdefghij"]


def planted(count=150, seed=0, noise_only=False):
    random, rows = np.random.default_rng(seed), []
    for number in range(count):
        tag = list(THEMES)[number % 3]
        hour, words = THEMES[tag]
        if noise_only:
            tag, hour, words = random.choice(list(THEMES)), random.integers(24), FILLER
        text = " ".join([*random.choice(words, 3, replace=False), *random.choice(FILLER, 2), tag])
        rows += posts("ada", text, start=MONDAY + number * DAY + (hour + random.integers(2)) * HOUR)
    return rows


def themes_of(frame):
    return [
        {facet: rows["term"].to_list() for (facet,), rows in theme.group_by("facet")}
        for theme in frame.partition_by("theme")
    ]


@settings(max_examples=15)
@given(st.integers(0, 999), st.integers(5, 120), st.integers(1, 5))
def test_the_decomposition_matches_dense_tensorly_and_repeats(seed, size, rank):
    factors = [
        sparse.random_array((size, width), density=0.25, rng=seed + width, format="csr") + sparse.eye_array(size, width)
        for width in (150, 12, 24)
    ]
    dense = np.stack([(factor @ factor.T).toarray() / slice_norm(factor) for factor in factors], axis=2)
    assert np.linalg.norm(dense, axis=(0, 1)) == pytest.approx(1)
    ours = decompose(factors, rank)
    rebuilt = np.einsum("ia,pab,jb->ijp", ours.keywords, ours.cores, ours.keywords)
    theirs = tensorly.tucker_to_tensor(tucker(dense, rank=[rank, rank, 3], init="svd", random_state=0))
    errors = [np.linalg.norm(dense - each) / np.linalg.norm(dense) for each in (rebuilt, theirs)]
    assert errors[0] == pytest.approx(ours.error, abs=1e-6)
    assert errors[0] == pytest.approx(errors[1], abs=1e-3)
    assert (decompose(factors, rank).keywords == ours.keywords).all()


def test_planted_contexts_are_recovered_straight_after_loading(kb, write):
    kb.load(write("a.jsonl", planted()))
    found = kb.concepts("ada", "hashtags,time")
    assert found.equals(kb.concepts("ada", "hashtag,time"))
    themes = {theme["hashtag"][0]: theme for theme in themes_of(found)}
    assert (themes.keys(), found["theme"].max()) == (THEMES.keys(), 3)
    for tag, (hour, words) in THEMES.items():
        assert set(themes[tag]["concept"][:7]) == {tag[1:], *words}
        assert (themes[tag]["hashtag"], themes[tag]["time"]) == ([tag], [f"{hour:02}-{hour + 2:02}"])
        assert [tag in text for text in themes[tag]["example"]] == [True] * 3
    assert column(kb, "RETURN COUNT { (:Analysis) }") == [0]


@pytest.mark.parametrize("ranking", ["contrast", "printed"])
@pytest.mark.parametrize("focus", ["#Cycling", "18-20"])
def test_a_focus_asks_about_one_entity(kb, write, ranking, focus):
    kb.load(write("a.jsonl", planted()))
    (theme,) = themes_of(kb.concepts("ada", "time" if focus[0] != "#" else "hashtag", focus, ranking))
    assert set(theme["concept"][:7]) == {"cycling", *THEMES["#cycling"][1]}


def test_a_window_and_a_half_life_favour_the_recent_theme(kb, write):
    rows = planted(300)
    kb.load(write("a.jsonl", [row for number, row in enumerate(rows) if number % 3 == (number >= 200)]))
    assert themes_of(kb.concepts("ada"))[0]["hashtag"] == ["#linkeddata"]
    assert themes_of(kb.concepts("ada", half_life_days=30))[0]["hashtag"] == ["#cycling"]
    recent = themes_of(kb.concepts("ada", since=rows[170]["time"][:10], until="2030-01-01"))
    assert [theme["hashtag"] for theme in recent] == [["#cycling"], ["#linkeddata"]]


@pytest.mark.parametrize(
    ("rows", "message"), [(planted(9), "Too little"), (planted(300, noise_only=True), "chance would not explain")]
)
def test_too_little_data_or_mere_noise_gets_a_message(kb, write, notes, rows, message):
    kb.load(write("a.jsonl", rows))
    assert kb.concepts("ada").is_empty()
    assert message in notes


def test_the_visited_place_is_a_facet(demo):
    at_work = next(theme for theme in themes_of(demo.concepts("ada", "place,time")) if theme.get("place") == ["work"])
    assert "astronomy" in at_work["concept"]


def test_hours_are_ranges_that_may_pass_midnight():
    assert hour_ranges(np.isin(np.arange(24), [22, 23, 0, 9, 10]) * 1.0) == [("22-01", 1), ("09-11", 0.6667)]


def test_the_tweetonomy_is_in_the_graph_with_typed_entities(kb, write):
    text = (
        "In Lisbon Mara Quill's trio met @Ben and Northgate Rovers "
        "#Jazz https://example.org/a. Nice to be Reading again"
    )
    kb.load(
        small_wiki(write),
        write("a.jsonl", posts("ada", text.replace("Lisbon", "Lisbon,"), start=MONDAY + 5 * HOUR, source="x")),
    )
    kb.analyze("concepts")
    assert sorted(
        column(
            kb,
            (
                "MATCH (:Post {source: 'x'})-[:MENTIONS]->(e) RETURN "
                "[l IN labels(e) WHERE l <> 'Entity'][0] + ' ' + e.name"
            ),
        )
    ) == [
        "Hashtag #jazz",
        "Link https://example.org/a",
        "Location Lisbon",
        "Mention @ben",
        "Organisation Northgate Rovers",
        "Person Mara Quill",
    ]
    assert column(kb, "MATCH ()-[at:POSTED_AT]->(h) RETURN [h.hour, at.local]") == [[5, False]]


@pytest.mark.skipif(not find_spec("transformers"), reason="needs the `models` extra")
def test_the_neural_recogniser_needs_no_wiki(kb):
    (names,) = names_in(kb._store, ["Ottilie Brandt joined Siemens in Munich"], "neural")
    assert [name[2:] for name in names] == [
        ("person", "Ottilie Brandt"),
        ("organisation", "Siemens"),
        ("location", "Munich"),
    ]


def test_map_by_a_split_in_time_and_by_the_author_s_own_marks(kb, write, cli, tmp_path):
    assert average_precision(["a", "x", "b"], {"a", "b", "c"}, 15) == pytest.approx((1 + 2 / 3) / 3)
    kb.load(write("a.jsonl", planted()))
    scores = kb.evaluate.concepts()
    by_method = dict(scores.summary.select("method", "map_at_15").rows())
    assert by_method.keys() == {"contrast", "printed", "frequency", "co_occurrence", "nmf", "lda"}
    assert by_method["contrast"] > 0.8 > by_method["frequency"]
    assert scores.details["people"]["hashtag_diversity"].item() == 3 / 150
    sheet = tmp_path / "sheet.csv"
    cli(kb, "evaluate", "concepts", "--sample", 2, "--out", sheet)
    rows = list(csv.DictReader(sheet.read_text(encoding="utf-8-sig").splitlines()))
    marked = write("marked.jsonl", [row | {"grade": int(row["concept"] in THEMES[row["focus"]][1])} for row in rows])
    assert kb.evaluate.concepts(marked).summary.row(0) == ("contrast", 1, 1, 2)
