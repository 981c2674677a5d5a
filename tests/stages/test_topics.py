import numpy as np
import pytest
from helpers import DAY, GOAL, HOSTILE, ITALIAN, JAZZ, MONDAY, TWO_TOPICS, column, firsts, posts, small_wiki

from graphkb import GraphkbError
from graphkb.core.settings import TopicSettings
from graphkb.core.topic_sets import load_topic_set
from graphkb.stages.post import Post
from graphkb.stages.topics.category_graph import members
from graphkb.stages.topics.neighbours import Context, smooth
from graphkb.stages.topics.readings import Reference, read
from graphkb.store.stages import TOPICS
from graphkb.text.embedding import unit
from graphkb.text.encoder import Encoder

NEAREST = (
    "MATCH (c:Category)-[n:NEAREST_TOPIC]->(t {active: true}) "
    "RETURN c.title AS c, t.name AS t, n.steps AS steps, n.via AS via"
)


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
    texts = ["Lazy Sunday: laundry, cleaning the kitchen and a nap", "We need two more people in sales, apply now"]
    labelled = spare.classify(*texts, topics=file)
    assert firsts(labelled) == ["home", "work"]
    assert min(topics[0]["score"] for topics in labelled["topics"].to_list()) > 0.6


def test_a_new_version_of_a_method_makes_only_its_own_results_stale(kb, write, two, monkeypatch):
    kb.load(write("a.jsonl", posts("ada", JAZZ)))
    kb.analyze(topics=two)
    monkeypatch.setitem(vars(TOPICS), "version", TOPICS.version + 1)
    assert [report.stage for report in kb.analyze() if report.analysed] == ["topics", "profiles", "days", "similarity"]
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
    context = Context.among(range(3), range(3), "abc", vectors)
    smoothed = smooth(np.array([[1.0], [0.0], [0.5]], np.float32), vectors, "abc", context)[0].ravel()
    assert smoothed[0] > 0.5 > smoothed[1] > 0.2
    assert smoothed[2] == 0.5


def test_switching_the_topic_set_leaves_one_labelling(kb, write, two):
    kb.load(write("a.jsonl", posts("ada", JAZZ) + posts("ben", GOAL)))
    kb.analyze()
    kb.analyze(topics=two, user="ada")
    two.unlink()
    assert kb.profile().select("user", "term").rows() == [("ada", "music"), ("ben", "sports")]
    assert column(kb, "MATCH (t:Topic) RETURN DISTINCT t.set") == ["two"]
    assert kb.analyze("topics", refit=True)[-1].analysed == 2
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


CODEBOOK = '[topics.baseball]\ncategories = ["Baseball"]\n[topics.vaccines]\ncategories = ["Vaccines"]\n'
PITCHER, BOOSTER = "The pitcher threw nine innings at the ballpark", "Got my booster, the vaccine clinic was quick"
OFF_TOPIC = [GOAL, JAZZ, "And I love it!", "The senate passed the budget", "My knee surgery is on Monday"]


def test_a_narrow_set_gives_no_topic_to_texts_about_other_things_however_near(spare, write):
    labelled = spare.classify(PITCHER, BOOSTER, *OFF_TOPIC, topics=write("t.toml", CODEBOOK))
    assert firsts(labelled) == ["baseball", "vaccines", *[None] * 5]
    assert firsts(spare.classify("And I love it!", "I miss my mum so much")) == [None, None]


def test_a_score_does_not_depend_on_how_many_other_topics_the_set_has(spare, write):
    alone = write("one.toml", CODEBOOK.partition("[topics.vaccines]")[0])
    scores = [
        spare.classify(PITCHER, topics=file)["topics"][0][0]["score"] for file in (alone, write("t.toml", CODEBOOK))
    ]
    assert scores[0] == pytest.approx(scores[1], abs=0.02)


def test_an_exhaustive_set_gives_every_readable_text_its_nearest_topic(spare, write):
    labelled = firsts(spare.classify(*OFF_TOPIC, "123", topics=write("t.toml", "Exhaustive = true\n" + CODEBOOK)))
    assert (labelled[0], labelled[4], labelled[5], labelled.count(None)) == ("baseball", "vaccines", None, 1)
    for text, message in (
        ('exhaustive = "yes"\n' + CODEBOOK, "true or false"),
        (CODEBOOK + "exhaustive = true", "above"),
    ):
        with pytest.raises(GraphkbError, match=message):
            spare.classify(JAZZ, topics=write("bad.toml", text))


def test_an_article_counts_for_the_topic_above_it_and_is_its_evidence(kb, write, two):
    text = "Listening to Mara Quill all evening"
    unlinked = kb.classifier(two).classify([text])[0]
    (label,) = kb.classify(text, topics=two)["topics"][0]
    assert label["path"] == ["Mara Quill", "Pianists", "Jazz", "Genres", "Music"]
    assert {"Mara", "Quill"} <= set(label["words"])
    assert label["score"] > max((each.score for each in unlinked), default=0)


def test_a_repeat_with_other_links_gets_the_same_topic(spare):
    references = [[], [Reference("Saxophone", "saxophone", 0.9, np.ones(384, np.float32), {})]]
    readings = read(Encoder(TopicSettings()), [Post(JAZZ, cleaned=JAZZ)] * 2, references)
    first, repeat = spare.classifier().label(readings)
    assert first == repeat and first[0].topic == "music"


def test_evidence_is_the_posts_own_words_and_the_anchor_alone_unless_it_names_a_page(kb, write, two):
    texts = ["Our CHOIR sang #FolkSongs &amp; ballads https://example.org/jazz", "So much jazz on the radio today"]
    kb.load(write("a.jsonl", posts("ada", *texts)))
    kb.analyze(topics=two)
    choir, jazz = (kb.query("why_label", {"id": id}).rows[0] for id in kb.posts()["id"])
    assert (choir["path"], jazz["path"]) == (["Music"], ["Jazz", "Genres", "Music"])
    assert {"CHOIR", "FolkSongs"} <= set(choir["words"]) <= {"CHOIR", "sang", "FolkSongs", "ballads"}
    assert kb.posts()["topics"][1][0]["words"] == jazz["words"]
    assert firsts(kb.classify(" ".join(word for word in texts[1].split() if word not in jazz["words"]))) == [None]
    assert set(kb.profile(by="categories")["term"]) == {"Jazz", "Genres", "Music"}
    hidden = kb.posts(pseudonymise=write("key", "k" * 32)).write_json().lower()
    assert ("music" in hidden, "jazz" in hidden, "choir" in hidden) == (True, False, False)


def test_other_languages_are_labelled_by_default_unless_they_are_skipped(spare, notes):
    texts = [
        ITALIAN,
        "Che bel concerto, il pianista suonava jazz",
        "今日のサッカーの試合は最高だった",
        "Καλημέρα σε όλους",
    ]
    labelled = spare.classify(*texts)
    assert firsts(labelled) == ["sports", "music", "sports", None]
    assert "サッカー" in labelled["topics"][2][0]["words"]
    (spare.home / "graphkb.toml").write_text('[topics]\nother_languages = "skip"\n')
    assert firsts(spare.classify(ITALIAN)) == [None]
    assert "No topic for 1 post in languages (it)" in notes


def test_a_topic_set_may_be_written_in_another_language(spare, write):
    book = '[topics.musica]\ncategories = ["Musica"]\ndescription = ["le canzoni e i concerti dei cantanti"]\n'
    texts = ["Che bel concerto, il pianista suonava jazz", ITALIAN]
    assert firsts(spare.classify(*texts, topics=write("t.toml", book))) == ["musica", None]


def test_of_articles_that_a_dump_has_cut_the_most_popular_define_a_topic(kb, write, two):
    tunes = [
        {"title": f"Tune {number:02}", "text": "la " * 666, "categories": ["Music"], "popularity": number}
        for number in range(30)
    ]
    assert kb.load(write("tinywiki/tunes.jsonl", tunes)).failures == []
    titles = [each.path[0] for each in members(kb._store, load_topic_set(str(two)))]
    assert [title for title in titles if title.startswith("Tune")] == [f"Tune {number}" for number in range(10, 30)]
