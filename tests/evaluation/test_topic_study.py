import csv
import math

import pytest
from helpers import GOAL, JAZZ, posts

from graphkb.evaluation.topic_judgements import ANOTHER
from graphkb.evaluation.topic_scores import score_topics


def test_scores_on_an_example_worked_by_hand():
    scores = score_topics([["a", "b"], ["a", "b"], []], [{"a": 2}, {"b": 2}, {"b": 2}], "ab")
    expected = {
        "accuracy": 1 / 3,
        "macro_f1": (2 / 3 + 0) / 2,
        "p_at_1": 1 / 3,
        "p_at_2": 1 / 3,
        "p_at_3": 2 / 9,
        "ndcg": (1 + 1 / math.log2(3)) / 3,
    }
    assert scores.summary.select(*expected).row(0, named=True) == pytest.approx(expected, abs=1e-4)
    assert scores.details["confusion"].rows() == [("a", 1, 0, 0), ("b", 1, 0, 1)]


def test_each_topic_has_its_precision_recall_and_share_with_wilson_intervals():
    """Of 20 posts, 10 have the topic. It is given to 8 of those, and to 1 other."""
    scores = score_topics([["a"]] * 9 + [[]] * 11, [{}] + [{"a": 2}] * 10 + [{}] * 9, "ab")
    a, b = scores.details["topics"].to_dicts()
    expected = {"precision": 8 / 9, "recall": 0.8, "f1": 16 / 19, "true_share": 0.5, "estimated_share": 0.45}
    expected |= {"recall_low": 0.4902, "recall_high": 0.9433}
    assert {name: a[name] for name in expected} == pytest.approx(expected, abs=1e-4)
    assert a["f1_low"] < a["f1"] < a["f1_high"] < 1
    assert (b["true"], b["precision"], b["f1_low"], b["true_share"]) == (0, None, None, 0)
    assert scores.summary.select("precision", "recall").row(0) == (a["precision"], a["recall"])


def test_a_sheet_of_a_large_set_has_unlabelled_posts_and_a_row_for_a_missed_topic(kb, write, notes, tmp_path):
    kb.load(write("a.jsonl", posts("ada", JAZZ, "And I love it!", "Good morning")))
    kb.evaluate.topics(sample=9, out=(sheet := tmp_path / "sheet.csv"))
    rows = list(csv.DictReader(sheet.read_text(encoding="utf-8-sig").splitlines()))
    assert [row["topic"] == ANOTHER for row in rows] == [False, False, False, True] * 3
    for row in rows:
        right = (row["text"], row["topic"]) in ((JAZZ, "music"), ("And I love it!", ANOTHER))
        row["grade"] = "" if row["text"] == "Good morning" else 2 * right
    graded = write("graded.jsonl", rows)
    assert kb.evaluate.topics(graded).summary.select("posts", "precision", "recall").row(0) == (2, 1, 0.5)
    assert "1 post with an empty grade" in notes and "is relevant for 1 post" in notes
    assert kb.train(graded).filter(examples=1)["topic"].to_list() == ["music"]
    named = write("named.jsonl", [row | {"topic": "Video Games"} if row["grade"] == 2 else row for row in rows])
    assert kb.evaluate.topics(named).details["topics"].filter(topic="video_games")["recall"].item() == 0


def test_a_blinded_sheet_is_written_and_scored(kb, write, cli, two, tmp_path):
    kb.load(write("a.jsonl", posts("ada", JAZZ, GOAL) + posts("ben", "private jazz", public=False)))
    kb.analyze("topics", topics=two)
    sheet = tmp_path / "sheet.csv"
    cli(kb, "evaluate", "topics", "--sample", 5, "--out", sheet)
    rows = list(csv.DictReader(sheet.read_text(encoding="utf-8-sig").splitlines()))
    assert (len(rows), list(rows[0])) == (4, ["id", "time", "text", "topic", "grade"])
    assert "no post has all its topics graded" in cli(kb, "evaluate", "topics", sheet).err
    sheet.write_text(
        "id;text;topic;grade\n"
        + "".join(f"{row['id']};{row['text']};{row['topic']};{2 * (row['topic'] == 'music')}\n" for row in rows)
    )
    assert cli(kb, "evaluate", "topics", sheet, "--format", "json").json[0]["p_at_1"] == 0.5
    assert "exists" in cli(kb, "evaluate", "topics", "--sample", 5, "--out", sheet).err


def test_the_study_runs_all_eight_experiments(kb, write, two, tmp_path):
    items = [
        ("A", "news", "saxophone jazz festival"),
        ("B", "blog", "jazz saxophone tickets"),
        ("A", "news", "penalty goal referee"),
    ]
    kb.load(
        write(
            "n.jsonl",
            [
                {"time": "2025-03-01", "source": source, "kind": kind, "title": text, "text": text}
                for source, kind, text in items
            ],
        )
    )
    labels = write("l.jsonl", posts("ada", JAZZ, label="music") + posts("ben", GOAL, label="sports"))
    scores = kb.study.topics(labels, tmp_path / "study.png")
    rows = {(row["experiment"], row["arm"]): row for row in scores.summary.to_dicts()}
    assert len({experiment for experiment, _ in rows}) == 8
    assert rows["enrichment", "no enrichment"]["p_at_1"] == rows["topic-set", "thesis5"]["p_at_1"] == 1
    assert (
        rows["topic-set", "thesis5, at random"]["p_at_1"],
        rows["topic-set", "thesis20, commonest"]["p_at_1_low"],
    ) == (0.2, 0)
    assert 0 < scores.details["divergence"]["jensen_shannon"][0] <= 1
    assert (tmp_path / "study.png").stat().st_size > 10_000


def test_a_blank_label_means_no_topic_in_evaluating_and_in_training(kb, write, notes, two):
    file = write("l.csv", f"text,label\n{JAZZ},music\n{GOAL},\nGood morning,none\n")
    assert kb.evaluate.topics(file, topics=two).summary.select("posts", "accuracy").row(0) == (3, 0.6667)
    assert "read 1 blank label as no topic" in notes
    kb.train(file, topics=two)
    assert kb.classify(GOAL, topics=two)["topics"].to_list() == [[]]
