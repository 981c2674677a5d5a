import csv
import io
import stat
import subprocess

import pytest
from filelock import FileLock
from helpers import (
    DAY,
    GOAL,
    HOSTILE,
    JAZZ,
    MONDAY,
    column,
    command_line,
    commute,
    fixes_csv,
    logged,
    posts,
    small_wiki,
    whole_graph,
)

from graphkb import GraphkbError, KnowledgeBase


def test_loading_twice_changes_nothing(kb, write):
    paths = [
        small_wiki(write),
        write("p.jsonl", posts("ada", JAZZ, GOAL)),
        write("f.csv", fixes_csv(logged(commute(1)))),
    ]
    paths += [
        write("n.csv", "title,time\nBridge reopens,2025-03-01\n"),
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


def test_merging_and_renaming_keep_everything_and_reloading_adds_nothing(kb, write, notes):
    log, written = write("f.csv", fixes_csv(logged(commute(3)), "phone")), write("p.jsonl", posts("ada", JAZZ, GOAL))
    checkin = write("c.csv", "user,time,venue\nphone,2025-03-03T12:00Z,Office\n")
    kb.load(log, written, checkin)
    assert "No user has both posts and locations" in notes
    kb.correct("name", kb.places().filter(role="home")["place"].item(), "Nest")
    kb.merge_users("phone", into="ada")
    ids = set(kb.places()["place"])
    kb.rename_user("ada", "Ada L")
    assert dict(kb.places().select("role", "name").rows()) == {"home": "Nest", "work": "Office"}
    assert set(kb.places()["place"]) == ids
    assert sum(file.added for file in kb.load(log, written, checkin).files + kb.load(written, user="Ada L").files) == 0
    assert kb.users().select("user", "posts", "fixes", "checkins").rows() == [("Ada L", 2, 8640, 1)]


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
    assert [(stage.stage, stage.analysed) for stage in kb.analyze()] == [
        ("topics", 0),
        ("places", 0),
        ("profiles", 0),
        ("concepts", 1),
    ]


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


@pytest.mark.parametrize(
    ("change", "undo", "cause"),
    [
        ("h.schema_version = 99", "h.schema_version = 1", "upgrade graphkb"),
        ("h.was = h.id, h.id = 'x'", "h.id = h.was, h.was = null", "another home"),
    ],
)
def test_a_newer_or_foreign_database_is_refused(kb, change, undo, cause):
    kb.query(f"MATCH (h:Home) SET {change}", write=True)
    try:
        with pytest.raises(GraphkbError, match=cause):
            KnowledgeBase(kb.home).users()
    finally:
        kb.query(f"MATCH (h:Home) SET {undo}", write=True)


@pytest.mark.parametrize(
    "query",
    [
        "CREATE (:Intruder)",
        "CALL () { CREATE (:Intruder) } IN TRANSACTIONS",
        "DROP CONSTRAINT post_key",
        "CREATE USER eve SET PASSWORD 'longenough1'",
        "CALL gds.graph.export('g', {dbName: 'copy'})",
    ],
)
def test_a_query_cannot_write_unless_asked(kb, query):
    with pytest.raises(GraphkbError, match=r"would change the graph|no procedure"):
        kb.query(query)


def test_a_query_reads_no_file_and_fetches_no_address(kb, write):
    own_server = kb.db.status().browser
    for address, cause in ((write("secret.csv", "a\n").as_uri(), "allow_csv_import"), (own_server, "block")):
        with pytest.raises(GraphkbError, match=cause):
            kb.query("LOAD CSV FROM $address AS row RETURN row", {"address": address})


def test_text_stays_text_in_every_output(kb, write, cli):
    kb.load(write("a.jsonl", posts("=cmd()", "@SUM(1)", HOSTILE, "\x1b[2J[bold]x")))
    assert [row["text"] for row in cli(kb, "posts", "--format", "json").json] == ["@SUM(1)", HOSTILE, "\x1b[2J[bold]x"]
    for words in (["posts"], ["query", "MATCH (u)-->(p:Post) RETURN u.name AS user, p.text AS text ORDER BY p.time"]):
        rows = list(csv.DictReader(io.StringIO(cli(kb, *words, "--format", "csv").out)))
        assert [(row["user"], row["text"]) for row in rows[:2]] == [("'=cmd()", "'@SUM(1)"), ("'=cmd()", HOSTILE)]
        table = cli(kb, *words).out
        assert "[bold]x" in table
        assert "\x1b" not in table


def test_query_prints_plain_values_and_reads_typed_parameters(kb, cli):
    query = (
        "RETURN $n + 1 AS n, $s AS s, datetime('2025-01-01T10:00Z') "
        "AS t, point({latitude: 1, longitude: 2}) AS p, 0.0 / 0.0 AS x"
    )
    outcome = cli(kb, "query", query, "--param", "n=1", "--param", "s=020", "--format", "json")
    assert outcome.json == [{"n": 2, "s": "020", "t": "2025-01-01T10:00:00Z", "p": {"lat": 1, "lon": 2}, "x": None}]
    assert cli(kb, "query", "CREATE (:Note)", "--write").status == 0
    assert column(kb, "MATCH (n:Note) RETURN count(n)") == [1]


@pytest.mark.parametrize(
    "words",
    [
        "profile nobody",
        "profile --by nonsense",
        "profile --hours 25-99",
        "profile --since tomorrow",
        "profile ada --at moon",
        "query nonsense",
        "query user_topics",
        "query user_topics --param user=nobody",
        "analyze --topics missing.toml",
        "analyze --only nonsense",
        "analyze --method nonsense",
        "load x --timezone Mars/Base",
        "classify",
        "classify --file missing.csv",
        "concepts ada --context colour",
        "export --base nonsense",
        "export --out missing/folder/a.ttl",
        "correct name p1 Home",
        "forget ada",
        "db restore missing.zip",
        "db connect http://127.0.0.1:1",
        "users --format xml",
    ],
)
def test_a_mistake_gives_one_line_and_a_status(kb, write, cli, words):
    kb.load(write("a.jsonl", posts("ada", JAZZ)))
    kb.analyze()
    outcome = cli(kb, *words.split())
    assert (outcome.status > 0, outcome.out, len(outcome.err.splitlines())) == (True, "", 1), outcome.err


def test_a_mistyped_home_is_not_created_by_reading(tmp_path, cli):
    assert "no knowledge base" in cli(tmp_path / "typo", "users").err
    assert not (tmp_path / "typo").exists()


def test_two_commands_cannot_change_a_home_at_once(kb, write):
    with FileLock(kb.home / "locks" / "write"):
        done = subprocess.run(
            command_line(kb.home, "load", write("a.jsonl", posts("ada", JAZZ))),
            capture_output=True,
            text=True,
            check=False,
        )
    assert (done.returncode, "another graphkb command is changing" in done.stderr, kb.users().height) == (1, True, 0)


def test_a_current_profile_can_be_read_while_another_command_changes_the_home(kb, write):
    kb.load(write("a.jsonl", posts("ada", JAZZ) + posts("ben", JAZZ)))
    kb.analyze()
    kb.load(write("b.jsonl", posts("ben", "A late goal won the match")))
    with FileLock(kb.home / "locks" / "write"):
        ada, ben = (
            subprocess.run(command_line(kb.home, "profile", name), capture_output=True, text=True, check=False)
            for name in ("ada", "ben")
        )
    assert "music" in ada.stdout
    assert (ben.stdout, "another graphkb command is changing" in ben.stderr) == ("", True)


def test_files_in_the_home_are_for_their_owner_only(demo):
    demo.profile("ada", "words")
    assert [path for path in [demo.home, *demo.home.rglob("*")] if stat.S_IMODE(path.stat().st_mode) & 0o077] == []
