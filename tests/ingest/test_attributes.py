from datetime import UTC, date, datetime

import polars as pl
import pytest
from helpers import DAY, HOSTILE, HOUR, MONDAY, column, commute, fixes_csv, logged, posts

from graphkb import GraphkbError
from graphkb.demo.cohort import iso

CLEAN = "user,arm,age,score,code,smoker,seen\nada,app,34,1.5,007,true,2025-03-14\nben,control,NA,2,12,FALSE,\n"
TYPED = [("ada", "app", 34, 1.5, "007", True, date(2025, 3, 14)), ("ben", "control", None, 2.0, "12", False, None)]
NAMES = ["user", "arm", "age", "score", "code", "smoker", "seen"]


@pytest.fixture
def pair(kb, write):
    kb.load(write("p.jsonl", [*posts("ada", *"abcd", step=DAY), *posts("ben", *"efgh", step=DAY)]))
    return kb


@pytest.mark.parametrize(
    "table",
    [
        CLEAN,
        "Participants, wave 1\n\nParticipant;arm;age;score;code;smoker;seen;\r\n"
        " Ada ;app;34;1,5;007;TRUE;14.03.2025;\r\n;;;;;;;\r\nben;control;;2;12;false;;\r\n",
        [dict(zip(NAMES, (*row[:-1], row[-1] and str(row[-1])), strict=True)) for row in TYPED],
    ],
    ids=["clean", "from a spreadsheet", "JSON"],
)
def test_attributes_are_typed_and_reach_cypher_and_the_table_of_people(pair, write, table):
    pair.set_attributes(write("people.txt", table))
    assert pair.users().select(NAMES).rows() == TYPED
    assert column(pair, "MATCH (user:User WHERE user.age > 30 AND user.seen < date()) RETURN user.name") == ["ada"]
    assert pair.dictionary("panel").filter(attribute=True)["type"].to_list() == [
        "text",
        "integer",
        "number",
        "text",
        "flag",
        "date",
    ]


def test_a_later_table_changes_only_its_own_cells_and_names_that_fit_nobody_are_listed(pair, write, cli):
    pair.set_attributes(write("a.csv", CLEAN))
    pair.rename_user("ben", "benno")
    outcome = cli(pair, "users", "attributes", write("b.csv", "user,Age,score\nben,old,\nzed,1,1\n"))
    assert (outcome.status, "are loaded: zed." in outcome.err, pair.awaited().rows()) == (0, True, [("zed", "1", 1)])
    assert pair.users().select("arm", "age", "score").rows() == [("app", "34", 1.5), ("control", "old", None)]


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ("user,arm,Name\nada,app,x\n", "column 'name' of its own"),
        ("user,arm,Home hours\nada,app,1\n", "column 'home_hours' of its own"),
        ("user,arm,topic_music\nada,app,1\n", "of its own"),
        ("user,arm\nada,app\nADA,control\n", "line 3: 'ada' has a second row"),
        ("user,arm\nada,app\n,control\n", "line 3 names nobody"),
        ("who,arm\nada,app\n", "--column user=HEADING"),
        ("user,arm,consent_until\nada,app,soon\n", "line 2: 'soon' in consent_until"),
        ("user,arm,consent_until\nada,app,03/04/2025\n", "--date-order"),
        ("user,arm,consent_from,consent_until\nada,app,2025-03-09,2025-03-01\n", "end before it begins"),
        ("user,consent_until,Consent end\nada,2025-03-09,2025-03-19\n", "both stand for 'consent_until'"),
        ('user,arm,income\nada,app,"1,200"\n', "thousands separator"),
    ],
)
def test_a_faulty_table_is_refused_whole(pair, write, table, cause):
    with pytest.raises(GraphkbError, match=cause):
        pair.set_attributes(write("people.csv", table), agree=lambda _: True)
    assert column(
        pair, "MATCH (user:User) RETURN [user.name, user.arm, COUNT { (user)-[:POSTED]->() }] ORDER BY user.name"
    ) == [
        ["ada", None, 4],
        ["ben", None, 4],
    ]


def test_a_consent_window_asks_before_it_deletes_and_holds_for_later_loads(pair, write, cli):
    fixes = write("f.csv", fixes_csv(logged(commute(4), interval_s=120)))
    stay = {"user": "ada", "time": iso(MONDAY + 2 * DAY), "end": iso(MONDAY + 9 * DAY), "venue": "Inn"}
    pair.load(fixes, write("c.jsonl", [stay]))
    pair.analyze("trips")
    pair.set_timezone("ada", "Europe/Rome")
    table = write("people.csv", "user,Consent from,Consent until\nada,2025-03-04,2025-03-05\nben,,\n")
    refused = cli(pair, "users", "attributes", table)
    assert (refused.status, "add --yes" in refused.err, len(pair.posts())) == (1, True, 8)
    assert "consent_from" not in pair.users().columns

    assert cli(pair, "users", "attributes", table, "--yes", "--no-erase").status == 0
    assert column(pair, "MATCH (result:Visit|Trip|Leg) RETURN result") == []
    since, until = (datetime.fromtimestamp(MONDAY + days * DAY - HOUR, UTC) for days in (1, 3))
    for _ in ("as stored", "after loading everything again"):
        assert pair.posts()["text"].to_list() == [*"bc", *"efgh"]
        times = pair.fixes()["time"]
        assert 0 <= (times.min() - since).total_seconds() < 200 > (until - times.max()).total_seconds() > 0
        assert column(pair, "MATCH (each:CheckIn) RETURN each.end.epochMillis") == [until.timestamp() * 1000 - 1]
        pair.load(fixes.with_name("p.jsonl"), fixes, fixes.with_name("c.jsonl"))
    with pytest.raises(GraphkbError, match="ben has records outside the consent window"):
        pair.merge_users("ben", into="ada")


def test_attributes_stay_out_of_linked_data_and_pseudonymised_tables_unless_named(pair, write, tmp_path):
    pair.set_attributes(write("people.jsonl", [{"user": "ada", "arm": HOSTILE, "weight": 61.25}]))
    key = tmp_path / "key"
    for table in (pair.users, pair.panel):
        assert {"arm", "weight"} <= set(table().columns)
        assert {"arm", "weight"}.isdisjoint(table(pseudonymise=key).columns)
        named = table(attributes=["weight"], pseudonymise=key).drop_nulls("weight")
        assert ("arm" in named.columns, named["user"].str.len_chars().to_list()) == (False, [17])
    assert "61.25" not in pair.export(format="nt") + pair.ties(format="graphml", pseudonymise=key)
    named = pair.export(format="nt", attributes=["weight"], pseudonymise=key)
    assert ("61.25" in named, "pwned" in named) == (True, False)
    assert pair.users().filter(pl.col("arm") == HOSTILE)["user"].to_list() == ["ada"]
