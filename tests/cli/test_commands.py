import csv
import io

import pytest
from helpers import (
    HOSTILE,
    JAZZ,
    column,
    posts,
)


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
