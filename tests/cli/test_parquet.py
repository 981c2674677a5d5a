import io
import subprocess
import tracemalloc
from datetime import UTC, datetime

import polars as pl
import pytest
from helpers import command_line

from graphkb.cli.main import main
from graphkb.store.columns import declared


@pytest.fixture
def parquet(capsysbinary):
    def run(kb, *words):
        capsysbinary.readouterr()
        assert main(["--home", str(kb.home), *words, "--format", "parquet"]) == 0
        return pl.read_parquet(io.BytesIO(capsysbinary.readouterr().out))

    return run


# Nobody has coded the demo's posts.
@pytest.mark.parametrize("table", [table for table in declared() if table != "agreement"])
def test_each_table_has_the_columns_and_types_that_the_dictionary_gives(demo, parquet, table):
    words = {
        "compare": "compare arm",
        "group_interests": "compare arm --interests",
        "profile": "profile ada --by interests --every year",
        "concepts": "concepts ada",
        "search": "search jazz",
        "mentions": "mentions ada Saxophone",
        "devices": "device list",
        "follows": "follow list",
    }
    rows, described = parquet(demo, *words.get(table, table).split()), demo.dictionary(table)
    spelled = {"String": "text", "Int64": "integer", "Int16": "small integer", "Float64": "number", "Boolean": "flag"}
    spelled |= {"Date": "date", "Datetime": "time", "List": "labels" if table == "posts" else "texts"}
    assert len(rows) or table in ("devices", "follows")
    assert [(name, spelled[dtype.base_type().__name__]) for name, dtype in rows.schema.items()] == described.select(
        "column", "type"
    ).rows()


def test_a_querys_types_are_settled_over_all_of_its_rows(kb, parquet, monkeypatch):
    monkeypatch.setattr("graphkb.cli.parquet._ROWS_A_PART", 2)
    query = (
        "UNWIND [1, 2, 3] AS n RETURN CASE n WHEN 3 THEN 0.5 ELSE n END AS number, [n] AS list, "
        "CASE n WHEN 3 THEN datetime('2025-03-03T12:00+02:00') END AS late, CASE n WHEN 3 THEN 'x' ELSE n END AS mixed"
    )
    assert parquet(kb, "query", query).rows() == [
        (1.0, "[1]", None, "1"),
        (2.0, "[2]", None, "2"),
        (0.5, "[3]", datetime(2025, 3, 3, 10, tzinfo=UTC), "x"),
    ]
    assert parquet(kb, "query", "MATCH (n:Absent) RETURN n").shape == (0, 1)


def test_a_query_ends_quietly_when_its_reader_has_had_enough(kb):
    line = command_line(kb.home, "query", "UNWIND range(1, 200000) AS n RETURN n", "--format", "csv")
    with subprocess.Popen(line, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        assert process.stdout.readline() == "n\n"
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == ("", 0)


def test_a_query_does_not_hold_its_rows(kb):
    tracemalloc.start()
    with kb.stream("UNWIND range(1, 100000) AS n RETURN n") as answer:
        total = sum(row["n"] for row in answer.rows)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (total, peak < 8_000_000) == (100_000 * 100_001 // 2, True)
