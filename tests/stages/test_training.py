import subprocess
import sys

import pytest
from helpers import JAZZ, firsts, posts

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
