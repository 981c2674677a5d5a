import pytest
from helpers import (
    DAY,
    GOAL,
    JAZZ,
    MONDAY,
    posts,
    whole_graph,
)

from graphkb import GraphkbError


def test_only_stale_users_are_analysed_and_old_answers_are_never_shown_as_current(kb, write, notes):
    kb.load(write("a.jsonl", posts("ada", JAZZ) + posts("ben", GOAL)))
    source = whole_graph(kb, ["User", "Post"])
    kb.analyze()
    assert [line for line in whole_graph(kb, ["User", "Post"]) if "SIMILAR_TO" not in line] == source
    assert {stage.analysed for stage in kb.analyze()} == {0}
    kb.load(write("b.jsonl", posts("ada", GOAL, start=MONDAY + DAY)))
    assert kb.posts()["topics"].is_null().to_list() == [True, True, False]
    assert kb.users()["topic_music"].to_list() == [None, 0]
    notes.notes.clear()
    kb.query("user_topics", {"user": "ada"})
    assert "missing or out of date" in notes
    assert set(kb.profile("ada")["term"]) == {"music", "sports"}
    assert {stage.stage: stage.analysed for stage in kb.analyze() if stage.analysed} == dict.fromkeys(
        ["entities", "whereabouts", "concepts", "days", "similarity", "ties"], 1
    )


def test_settings_are_recorded_beside_the_users_comments_and_checked(kb, write):
    kb.load(write("a.jsonl", posts("ada", JAZZ)))
    file = kb.home / "graphkb.toml"
    file.write_text("# mine\n[places]\nsize_m = 120\n")
    kb.analyze(topics="thesis5", method="aif")
    assert all(words in file.read_text() for words in ("# mine", "size_m = 120", 'set = "thesis5"', 'method = "AIF"'))
    assert kb.profile()["term"].to_list() == ["arts_and_entertainment"]
    file.write_text("[places]\nsize = 120\n")
    with pytest.raises(
        GraphkbError, match=r"graphkb\.toml: unknown \[places\] setting 'size'; choose from method, size_m"
    ):
        kb.places()
