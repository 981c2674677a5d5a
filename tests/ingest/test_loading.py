import pytest
from helpers import (
    DAY,
    GOAL,
    JAZZ,
    commute,
    fixes_csv,
    logged,
    posts,
    small_wiki,
    whole_graph,
)


def test_loading_twice_changes_nothing(kb, write):
    paths = [
        small_wiki(write),
        write("p.jsonl", posts("ada", JAZZ, GOAL)),
        write("f.csv", fixes_csv(logged(commute(1)))),
    ]
    paths += [
        write("n.csv", "title,time,outlet\nBridge reopens,2025-03-01,Courier\n"),
        write("c.csv", "user,time,venue\nada,2025-03-03,Café\n"),
    ]
    first = kb.load(*paths)
    before = whole_graph(kb)
    again = kb.load(*paths)
    assert all(file.added == file.read > 0 for file in first.files)
    assert [(file.read, file.added, file.updated) for file in again.files] == [
        (file.read, 0, 0) for file in first.files
    ]
    assert whole_graph(kb) == before


def test_reused_ids_are_different_posts_and_nameless_ones_are_mine(kb, write, notes):
    kb.load(
        write(
            "a.csv", "id,user,time,text\n1,ada,2025-01-01,a\n1,ada,2025-01-02,b\n1,ben,2025-01-01,c\n1,,2025-01-01,d\n"
        )
    )
    assert kb.users().select("user", "posts").rows() == [("ada", 2), ("ben", 1), ("me", 1)]
    assert "went to the user 'me'" in notes


def test_several_names_loaded_as_one_person_are_reported(kb, write, notes):
    kb.load(write("a.jsonl", posts("ada", "a") + posts("ada_l", "b")), user="Ada")
    assert kb.users()["user"].to_list() == ["Ada"]
    assert "Records of ada, ada_l were loaded as the one person 'Ada'" in notes


@pytest.mark.parametrize("typed", ["ADA", "ada.", "@ada", "\uff41\uff44\uff41"])
@pytest.mark.parametrize("dry_run", [False, True])
def test_names_that_differ_only_in_their_typing_are_reported(kb, write, notes, typed, dry_run):
    kb.load(write("a.jsonl", posts("ada", "a") + posts(typed, "b") + posts("adam", "c")), dry_run=dry_run)
    assert f"different people: {' and '.join(map(repr, sorted(['ada', typed])))}. `users merge`" in notes


def test_a_name_like_a_stored_one_is_reported_by_the_load_that_brings_it(kb, write, notes):
    kb.load(write("a.jsonl", posts("ada", "a")))
    kb.load(write("b.jsonl", posts("Ada", "b")))
    assert ("'Ada' and 'ada'" in notes, kb.users()["user"].to_list()) == (True, ["Ada", "ada"])
    notes.notes.clear()
    kb.load(write("c.jsonl", posts("ben", "c")))
    assert "different people" not in notes


def test_a_post_that_was_non_public_stays_so(kb, write):
    kb.load(write("a.jsonl", posts("ada", "a", public=False)), write("b.jsonl", posts("ada", "a")))
    assert kb.posts()["public"].to_list() == [False]


def test_an_unknown_file_is_refused_by_name_and_the_others_load(kb, write, cli):
    good = write("good.csv", "time,text\n2025-01-01,hi\nnever,ho\n")
    outcome = cli(kb, "load", write("odd.bin", b"\x89\x01"), good, "missing.csv", "--format", "json")
    assert outcome.status == 1
    assert outcome.json == [
        {"path": str(good), "format": "csv", "kind": "posts", "read": 1, "added": 1, "skipped": 1, "updated": 0}
    ]
    assert all(
        words in outcome.err
        for words in ("odd.bin: not a known format", "missing.csv: no such file", "good.csv:3: skipped")
    )


def test_nothing_outside_the_consent_window_is_stored(kb, write):
    paths = (
        write("p.jsonl", posts("ada", "before", "in", "last day", "after", step=DAY)),
        write("f.csv", fixes_csv(logged(commute(4)))),
    )
    kb.load(*paths, write("b.jsonl", posts("ben", "before", account_id="1")), since="2025-03-04", until="2025-03-05")
    assert kb.posts()["text"].to_list() == ["in", "last day"]
    assert kb.fixes()["time"].dt.day().unique().to_list() == [4, 5]
    assert kb.users()["user"].to_list() == ["ada"]
