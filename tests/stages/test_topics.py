import math
import subprocess
import sys
from importlib.util import find_spec

import numpy as np
import pytest
from helpers import DAY, GOAL, HOSTILE, ITALIAN, JAZZ, MONDAY, TWO_TOPICS, column, posts, small_wiki
from hypothesis import given
from hypothesis import strategies as st

from graphkb import GraphkbError
from graphkb.stages.topics.labelling import MULTILINGUAL_MODEL
from graphkb.stages.topics.neighbours import smooth
from graphkb.stages.topics.terms import choose_terms, dynamic_cutoff, rank_terms
from graphkb.store.stages import TOPICS
from graphkb.text.embedding import unit

NEAREST = (
    "MATCH (c:Category)-[n:NEAREST_TOPIC]->(t {active: true}) "
    "RETURN c.title AS c, t.name AS t, n.steps AS steps, n.via AS via"
)


def firsts(labelled):
    return [topics[0]["topic"] if topics else None for topics in labelled["topics"].to_list()]


def test_nearest_topics_keep_ties_survive_cycles_and_avoid_shortcuts(kb, write, two):
    kb.load(write("a.jsonl", posts("ada", JAZZ)))
    kb.analyze("topics", topics=two)
    assert {tuple(row.values()) for row in kb.query(NEAREST).rows} == {
        ("Music", "music", 0, None),
        ("Genres", "music", 1, "Music"),
        ("Jazz", "music", 2, "Genres"),
        ("Pianists", "music", 3, "Jazz"),
        ("Football songs", "music", 2, "Genres"),
        ("Football songs", "sports", 2, "Football"),
        ("Sports", "sports", 0, None),
        ("Football", "sports", 1, "Sports"),
        ("Football clubs", "sports", 2, "Football"),
    }


def test_classify_shows_the_evidence_and_stores_nothing(kb, write, cli, two):
    kb.load(write("a.jsonl", posts("ada", GOAL)))
    kb.analyze("topics")
    before, settings = kb.posts(), kb.manifest()["settings"]
    ((label,),) = [row["topics"] for row in cli(kb, "classify", JAZZ, "--topics", two, "--format", "json").json]
    assert (label["topic"], label["path"]) == ("music", ["Saxophone", "Jazz", "Genres", "Music"])
    assert "Saxophone > Jazz > Genres > Music" in cli(kb, "classify", JAZZ, "--topics", two).out
    assert kb.posts().equals(before)
    assert kb.manifest()["settings"] == settings


def test_without_a_wiki_the_names_label_and_no_server_starts(spare, notes):
    assert firsts(spare.classify(JAZZ, GOAL, "good morning!", "haha thanks", "https://example.org", "")) == [
        "music",
        "sports",
        *[None] * 4,
    ]
    assert "fetch simplewiki" in notes
    assert not spare.db.status().running


def test_an_anchor_with_invented_posts_knows_everyday_talk(spare, write):
    anchors = {"home": "Personal_life", "work": "Business", "show": "Entertainment", "lab": "Science"}
    file = write(
        "four.toml", "".join(f'[topics.{name}]\ncategories = ["{title}"]\n' for name, title in anchors.items())
    )
    texts = ["Finally folded the towels and mopped the kitchen floor", "We need two more people in sales, apply now"]
    labelled = spare.classify(*texts, topics=file)
    assert firsts(labelled) == ["home", "work"]
    assert min(topics[0]["score"] for topics in labelled["topics"].to_list()) > 0.6


def test_a_new_version_of_a_method_makes_only_its_own_results_stale(kb, write, two, monkeypatch):
    kb.load(write("a.jsonl", posts("ada", JAZZ)))
    kb.analyze(topics=two)
    monkeypatch.setitem(vars(TOPICS), "version", TOPICS.version + 1)
    assert [report.stage for report in kb.analyze() if report.analysed] == ["topics", "profiles"]
    assert len(list(kb.home.glob("fitted/*.npz"))) == 2


def test_a_topic_is_reported_only_when_it_has_no_anchor_left(kb, write, notes, two):
    kb.classify(
        JAZZ, topics=write("t.toml", '[topics.a]\ncategories=["music","Missing"]\n[topics.b]\ncategories=["Absent"]\n')
    )
    assert notes.notes == ["tinywiki has no anchor of b, so only the names are used."]


def test_a_topic_set_can_give_anchors_for_each_wiki(kb, write, two):
    file = write(
        "t.toml", '[topics.a]\ncategories=["Musica"]\nwikis.tinywiki=["Jazz"]\n[topics.b]\ncategories=["Sports"]\n'
    )
    assert kb.classify(JAZZ, topics=file)["topics"][0][0]["path"] == ["Saxophone", "Jazz"]


def test_a_label_depends_on_neither_other_people_nor_non_public_posts(kb, write, two):
    kb.load(write("a.jsonl", posts("ada", JAZZ, "What a brilliant performance in the second half")))
    kb.analyze("topics", topics=two)
    before = kb.posts("ada")["topics"].to_list()
    others = [f"What a brilliant performance in the second half of match {n}" for n in range(9)]
    kb.load(write("b.jsonl", posts("ben", *others) + posts("ada", *others, start=MONDAY + DAY, public=False)))
    kb.analyze("topics")
    assert kb.posts("ada")["topics"].to_list()[:2] == before
    assert kb.posts("ada")["topics"].list.len().min() > 0


def test_similar_posts_inform_each_other_and_unrelated_ones_do_not():
    vectors = unit(np.array([[1, 0.1, 0], [1, -0.1, 0], [0, 0, 1]]))
    smoothed = smooth(np.array([[1.0], [0.0], [0.5]], np.float32), vectors).ravel()
    assert smoothed[0] > smoothed[1] > 0.2
    assert smoothed[2] == 0.5


def test_switching_the_topic_set_leaves_one_labelling(kb, write, two):
    kb.load(write("a.jsonl", posts("ada", JAZZ) + posts("ben", GOAL)))
    kb.analyze()
    kb.analyze(topics=two, user="ada")
    two.unlink()
    assert kb.profile().select("user", "term").rows() == [("ada", "music"), ("ben", "sports")]
    assert column(kb, "MATCH (t:Topic) RETURN DISTINCT t.set") == ["two"]
    assert kb.analyze("topics", refit=True)[0].analysed == 2
    assert column(kb, "RETURN COUNT { ()-[:ABOUT]->() } + COUNT { ()-[:MATCHES]->() }") == [4]


def test_the_thesis_method_on_an_example_worked_by_hand(kb, write):
    """Pairs: alpha+beta finds One then Two; alpha+gamma and beta+gamma find Two. So w(One) = 2, w(Two) = 1 + 2 + 2.

    One is in Jazz, 2 + 1 steps from music, and in Sports, 0 + 1 from sports: r is 1/3 and 1, so sports gets it.
    Two is in Genres and Jazz, and in Football: music has 2 / 2.5 and sports 1 / 2, so music gets it.
    """
    folder = small_wiki(write)
    articles = [
        {"title": "One", "text": "alpha beta alpha beta", "categories": ["Jazz", "Sports"]},
        {
            "title": "Two",
            "text": "alpha beta gamma and many further words besides",
            "categories": ["Genres", "Jazz", "Football"],
        },
    ]
    kb.load(write(f"{folder.name}/articles.jsonl", articles).parent)
    labelled = kb.classify(
        "Alpha, beta and gamma!", HOSTILE, ":)", "gamma", topics=write("two.toml", TWO_TOPICS), method="thesis"
    )
    assert [(each["topic"], each["score"], each["path"]) for each in labelled["topics"][0]] == [
        ("music", round(5 / 7, 3), ["Two", "Genres", "Music"]),
        ("sports", round(2 / 7, 3), ["One", "Sports"]),
    ]
    assert firsts(labelled)[1:] == [None, None, "music"]


def test_terms_are_ranked_by_equation_5_3():
    documents = [["vote", "vote", "tax", "rare"], ["vote", "tax"], ["vote", "other"]]
    vote, tax = (0.5 + 0.5 + 0.5) / 3 * math.log(3) - 0.2 * 0.1, (0.25 + 0.5) / 3 * math.log(2)
    assert rank_terms(documents, lambda word: 0.1 * (word == "vote")) == [
        ("vote", 1.0),
        ("tax", pytest.approx(tax / vote)),
    ]
    assert rank_terms(documents[:1], lambda _: 0) == []


def test_strategies_and_cut_offs():
    ranked = list(zip("abcdefgh", [1, 0.95, 0.9, 0.4, 0.38, 0.36, 0.34, 0.1], strict=True))
    assert choose_terms("a", ranked, "append", "fixed") == list("bcdef")
    assert choose_terms("a", ranked, "merge", "fixed") == list("abcde")
    assert (
        choose_terms("a", ranked, "merge", "threshold") == choose_terms("a", ranked, "merge", "dynamic") == list("abc")
    )


@given(st.lists(st.floats(0.01, 1), min_size=1, max_size=60))
def test_the_dynamic_cut_off_keeps_one_to_ten_words(scores):
    assert 1 <= dynamic_cutoff(sorted(scores, reverse=True)) <= min(10, len(scores))


def test_only_matching_news_of_the_week_enriches_by_default_and_changes_no_label(kb, write, two):
    kb.load(write("a.jsonl", posts("ada", JAZZ, GOAL + """ ") OR title:* ~ \\ AND [""")))
    kb.analyze("topics", topics=two)
    before = kb.posts()["topics"].to_list()
    news = [
        ("2025-03-01", "Saxophone solo thrills jazz concert festival"),
        ("2025-03-02", "Jazz festival concert ends with saxophone solo"),
    ]
    news += [
        ("2025-01-01", "Saxophone solo at old jazz concert archive"),
        ("2025-03-09", "Jazz concert saxophone solo archive"),
    ]
    news += [("2025-03-01", "Tax goal missed by ministers"), ("2025-03-02", "Ministers set new tax goal")]
    kb.load(write("n.jsonl", [{"time": time, "title": title, "source": "Courier"} for time, title in news]))
    enriched = "MATCH (p:Post)-[:USES {enriched: true}]->(w) RETURN w.text ORDER BY w.text"
    kb.analyze("topics")
    assert column(kb, enriched) == ["festival"]
    assert sorted(column(kb, "MATCH ()-[:ENRICHED_BY]->(n) RETURN n.title")) == sorted(title for _, title in news[:2])
    assert kb.posts()["topics"].to_list() == before
    assert column(kb, "MATCH (:Word {text: 'festival'})<-[u]-() RETURN u.weight") == [1 / 5]
    kb.analyze("topics", enrichment="append", cutoff="fixed")
    assert column(kb, enriched) == ["festival", "ministers", "tax"]
    kb.analyze("topics", news_part="body")
    assert column(kb, enriched) == []


def test_an_english_model_never_guesses_at_italian(spare, notes):
    assert spare.classify(ITALIAN).select("language", "topics").rows() == [("it", [])]
    assert MULTILINGUAL_MODEL in notes


@pytest.mark.skipif(not find_spec("sentence_transformers"), reason="needs the `models` extra")
def test_a_multilingual_model_labels_italian(spare):
    assert firsts(spare.classify(ITALIAN, "Che bel concerto, il pianista suonava jazz", model=MULTILINGUAL_MODEL)) == [
        "sports",
        "music",
    ]


def test_training_corrects_similar_posts_and_the_classifier_works_without_a_database(kb, write, cli, two, tmp_path):
    chants = [
        f"Singing the {word} anthem with the choir and the brass band"
        for word in ("old", "new", "loud", "best", "last")
    ]
    kb.load(write("a.jsonl", posts("ada", chants[0], JAZZ)))
    kb.analyze("topics", topics=two)
    assert firsts(kb.posts()) == ["music", "music"]
    labels = write("l.csv", "text,Label\n" + "".join(f"{text},Sports\n" for text in chants[1:]) + "unlabelled,\n")
    assert cli(kb, "train", labels, "--save", tmp_path / "c.npz", "--format", "json").json[1] == {
        "topic": "sports",
        "examples": 4,
    }
    kb.analyze("topics")
    assert firsts(kb.posts()) == ["sports", "music"]
    service = (
        f"import graphkb, sys; print(graphkb.Classifier.load(sys.argv[1]).classify([{chants[0]!r}])[0][0].topic, "
        f"'neo4j' in sys.modules)"
    )
    assert (
        subprocess.run(
            [sys.executable, "-c", service, tmp_path / "c.npz"], capture_output=True, text=True, check=True
        ).stdout
        == "sports False\n"
    )
    with pytest.raises(GraphkbError, match="'golf'; choose from music, sports"):
        kb.train(write("bad.csv", "text,label\nfore,golf\n"))
