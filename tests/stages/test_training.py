import random
import subprocess
import sys

import pytest
from helpers import GOAL, JAZZ, TWO_TOPICS, firsts, posts

from graphkb import GraphkbError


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
        **dict.fromkeys(["precision", "recall", "f1"]),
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


def test_examples_of_one_topic_alone_help_it_and_leave_other_posts_without_one(spare, write):
    book = write("t.toml", '[topics.allotments]\ncategories = ["Allotments"]\n')
    crops = ["leeks", "beans", "onions", "courgettes", "potatoes"]
    ways = [
        "Weeded the {} on plot nine",
        "Slugs got the {} on the plot",
        "Watering {} down the plot",
        "Plot nine {} are up",
    ]
    texts = ["Weeded the beetroot on plot nine", JAZZ, "Thanks so much, see you on Friday", "The bus was late again"]
    assert firsts(spare.classify(*texts, topics=book)) == [None] * 4
    rows = [{"text": way.format(crop), "label": "allotments"} for way in ways for crop in crops]
    spare.train(write("l.jsonl", rows), topics=book)
    assert firsts(spare.classify(*texts, topics=book)) == ["allotments", None, None, None]


WAYS = ["{} was the best part of my week", "Went out for {} last night", "Reading all about {}", "More {} on Friday"]
SUBJECTS = {
    "music": ["the jazz concert", "a piano recital", "the new rock album", "choir singing", "a guitar solo", "opera"],
    "sports": [
        "the football match",
        "a tennis final",
        "the cup game",
        "basketball",
        "the rugby league",
        "a hockey game",
    ],
    "cooking": [
        "baking bread",
        "a pasta recipe",
        "roasting vegetables",
        "cooking curry",
        "making soup",
        "baking cakes",
    ],
}
COOKING = '[topics.cooking]\ndescription = "cooking, baking and recipes"\n'


def about(*topics):
    return [{"text": way.format(each), "label": name} for name in topics for each in SUBJECTS[name] for way in WAYS]


def test_the_chosen_topic_comes_first_and_what_nobody_judged_is_not_learned(kb, write, two):
    both = "The choir sang the anthem before the football match, and we baked a cake"
    kb.load(write("a.jsonl", posts("ada", both, JAZZ, GOAL, *(row["text"] for row in about("music", "sports")))))
    kb.analyze("topics", topics=write("three.toml", TWO_TOPICS + COOKING))
    before = kb.posts()
    wrong = firsts(before)[0]
    kb.mark(before["id"][0], "wrong", wrong)
    kb.mark(before["id"][0], "right", "cooking")
    assert dict(kb.train().select("topic", "examples").rows()) == {"music": 0, "sports": 0, "cooking": 1}
    kb.analyze("topics")
    after = kb.posts()
    old, new = ({each["topic"]: each["score"] for each in rows["topics"][0]} for rows in (before, after))
    unjudged = {topic: score for topic, score in old.items() if topic not in (wrong, "cooking")}
    assert (firsts(after)[0], new) == ("cooking", pytest.approx({"cooking": 1, **unjudged}, abs=0.002))
    assert firsts(after)[1:] == firsts(before)[1:]


@pytest.mark.parametrize("start", ["", "exhaustive = true\n"])
def test_a_topic_that_is_added_to_a_trained_codebook_works_as_it_does_untrained(spare, write, start):
    texts = [row["text"] for row in about(*SUBJECTS)] + ["Baked bread for the band", "A soup recipe for the team"]
    untrained = firsts(spare.classify(*texts, topics=write("fresh.toml", start + TWO_TOPICS + COOKING)))
    # While there was no such topic, its posts had to be given another, or none.
    others = [row | {"text": f"{row['text']} again", "label": "music" if start else "none"} for row in about("cooking")]
    spare.train(write("l.jsonl", about("music", "sports") + others), topics=write("t.toml", start + TWO_TOPICS))
    trained = firsts(spare.classify(*texts, topics=write("t.toml", start + TWO_TOPICS + COOKING)))
    assert untrained.count("cooking") >= 20
    assert [each == "cooking" for each in trained[48:72]] == [each == "cooking" for each in untrained[48:72]]


def test_train_scores_each_topic_on_posts_that_were_left_out(spare, write, notes):
    book = write("t.toml", TWO_TOPICS + COOKING)
    assert spare.train(write("l.jsonl", about(*SUBJECTS)), topics=book)["f1"].min() > 0.9
    assert "More labels are unlikely to help" in notes
    # Labels by lot can be remembered, and not foretold.
    lots = random.Random(0)
    noise = [row | {"label": lots.choice(list(SUBJECTS))} for row in about(*SUBJECTS)]
    assert spare.train(write("n.jsonl", noise), topics=book, reset=True)["f1"].max() < 0.6


def test_a_topic_needs_only_a_description_or_examples(spare, write):
    book = write(
        "t.toml",
        """
        [topics.thanks]
        description = "Thanks someone."
        [topics.delays]
        description = "The author is held up on a journey. Trains are late, or a flight is cancelled."
        [topics.plot]
        examples = ["Weeded the leeks on plot nine", "Slugs got the beans on the plot", "Watered the plot"]
        counterexamples = ["The plot of the film made no sense"]
        """,
    )
    expected = {
        "Thank you so much, Chicago!": "thanks",
        "Trains are late, or a flight is cancelled.": "delays",
        "The author is held up on a journey.": "delays",
        "Weeded the onions on plot nine": "plot",
        "The plot of the film made no sense": None,
        JAZZ: None,
    }
    labelled = spare.classify(*expected, topics=book)
    assert dict(zip(expected, firsts(labelled), strict=True)) == expected
    assert {len(each["path"]) for labels in labelled["topics"].to_list() for each in labels} == {0}
