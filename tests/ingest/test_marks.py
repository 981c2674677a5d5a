import polars as pl
import pytest
from crawling import get
from helpers import GOAL, JAZZ, posts

from graphkb import GraphkbError
from graphkb.store.files import TRAINING_SET


@pytest.fixture
def marked(kb, two, write):
    kb.load(write("a.jsonl", posts("ada", JAZZ, GOAL, "Good morning")))
    kb.analyze("topics", topics=two)
    return kb.posts()["id"].to_list()


def examples(counts):
    return dict(counts.select("topic", "examples").iter_rows())


def test_marks_take_effect_at_the_next_train_and_stop_to_once_they_are_undone(kb, marked, write):
    jazz, goal, morning = marked
    kb.train(write("labels.csv", f"text,label\n{JAZZ},music\n"))
    kb.analyze("topics")
    kb.mark(jazz, "wrong", "music")
    kb.mark(jazz, "right", "sports")
    kb.mark(goal, "right", "sports")
    kb.mark(morning, "right", "music")
    kb.mark(morning, "none")
    assert {stage.analysed for stage in kb.analyze("topics")} == {0}
    scores = kb.evaluate.topics().summary.row(0, named=True)
    assert (scores["posts"], scores["precision"], scores["recall"]) == (3, 0.5, 0.5)
    assert examples(kb.train()) == {"music": 0, "sports": 2}
    assert kb.analyze("topics")[-1].analysed == 1
    kb.mark(jazz, "undo")
    assert examples(kb.train()) == {"music": 1, "sports": 1}


def test_marks_follow_a_rename_and_go_with_their_post(kb, marked):
    kb.mark(marked[0], "right", "music")
    kb.rename_user("ada", "Ada L")
    assert [(row["user"], row["text"], row["verdict"]) for row in kb.marks().rows] == [("Ada L", JAZZ, "right")]
    kb.train()
    kb.unload(kb.loads().filter(pl.col("kind") == "posts")["load"][0], agree=lambda _: True)
    assert (kb.marks().rows, sum(examples(kb.train()).values()), kb._store.home.files(TRAINING_SET)) == ([], 0, [])


def test_a_mark_that_makes_no_sense_is_refused(kb, marked):
    for arguments, message in (
        ((marked[0], "right"), "take a topic"),
        ((marked[0], "right", "cooking"), "choose from music, sports"),
        ((marked[0], "undo"), "no such mark"),
        (("nothing", "none"), "there is no post"),
    ):
        with pytest.raises(GraphkbError, match=message):
            kb.mark(*arguments)
    for command in (kb.train, kb.evaluate.topics):
        with pytest.raises(GraphkbError, match="first mark some posts"):
            command()


def test_a_card_says_whether_its_mark_has_been_learned(kb, marked):
    def states():
        page = get(kb.pages(), "/corrections")
        return "next <code>" in page, "has been learned" in page

    kb.mark(marked[0], "wrong", "music")
    assert states() == (True, False)
    kb.train()
    assert states() == (False, True)
    kb.mark(marked[0], "right", "music")
    assert states() == (True, False)
