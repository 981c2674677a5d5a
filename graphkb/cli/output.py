"""Rows on standard output, as a table, CSV, JSON or Parquet."""

import csv
import sys
from collections.abc import Iterator, Sequence
from datetime import datetime
from itertools import islice
from typing import TYPE_CHECKING, Any

from graphkb.cli.terminal import printable, say
from graphkb.core.cells import csv_cell, iso, json_text
from graphkb.core.csv_text import as_text
from graphkb.core.results import Rows, RowStream

if TYPE_CHECKING:
    import polars as pl

TABLE_ROWS = 60
_ISO = "%Y-%m-%dT%H:%M:%S%.fZ"


def print_rows(
    rows: "Rows | RowStream | pl.DataFrame", format: str, columns: Sequence[str] | None = None, most: int = TABLE_ROWS
) -> None:
    """`columns` and `most` are what a table shows. The other formats hold every column and row."""
    if format == "table":
        rest = iter(rows.rows if isinstance(rows, Rows | RowStream) else rows.head(most).to_dicts())
        first = list(islice(rest, most))
        count = len(first) + sum(1 for _ in rest) if isinstance(rows, Rows | RowStream) else len(rows)
        _print_table([name for name in columns or rows.columns if name in rows.columns], first)
        if count > most:
            say(f"The first {most} of {count:,} rows; --format csv or json gives all.")
    elif format == "json":
        _print_json(rows)
    elif format == "parquet":
        from graphkb.cli.parquet import write_parquet

        write_parquet(rows, sys.stdout.buffer, _plain_text)
    else:
        _print_csv(rows)


def in_hours_and_km(rows: "pl.DataFrame") -> "pl.DataFrame":
    """Return a table for people to read: each `_s` as `_hours`, each `_m` as `_km`, and the `hours` of a span."""
    import polars as pl
    import polars.selectors as cs

    if {"start", "end", "period"} & set(rows.columns) == {"start", "end"}:
        rows = rows.with_columns(hours=(pl.col("end") - pl.col("start")).dt.total_seconds() / 3600)
    return rows.with_columns(
        ((cs.ends_with("_s") & cs.integer()) / 3600).name.map(lambda name: f"{name[:-1]}hours"),
        ((cs.ends_with("_m") & cs.numeric()) / 1000).name.map(lambda name: f"{name[:-1]}km"),
    )


def _slices(frame: "pl.DataFrame") -> Iterator["pl.DataFrame"]:
    import polars.selectors as cs

    for part in frame.iter_slices(100_000):
        yield part.with_columns(cs.datetime().dt.to_string(_ISO))


def _print_json(rows: "Rows | RowStream | pl.DataFrame") -> None:
    if isinstance(rows, Rows | RowStream):
        lines: Iterator[str] = map(json_text, rows.rows)
    else:
        lines = (part.write_ndjson().rstrip("\n").replace("\n", ",\n") for part in _slices(rows))
    sys.stdout.write("[")
    for number, line in enumerate(lines):
        sys.stdout.write((",\n" if number else "") + line)
    sys.stdout.write("]\n")


def _print_csv(rows: "Rows | RowStream | pl.DataFrame") -> None:
    writer = csv.writer(sys.stdout, lineterminator="\n")
    writer.writerow(map(csv_cell, rows.columns))
    if isinstance(rows, Rows | RowStream):
        writer.writerows([csv_cell(row[name]) for name in rows.columns] for row in rows.rows)
        return
    import polars as pl

    nested = [name for name, dtype in rows.schema.items() if dtype.is_nested()]
    for part in _slices(rows):
        part = part.with_columns(pl.Series(name, map(csv_cell, part[name].to_list()), pl.String) for name in nested)
        sys.stdout.write(as_text(part).write_csv(include_header=False))


def _plain_text(value: Any) -> str:
    return json_text(value) if isinstance(value, bool | list | dict) else iso(value)


def _print_table(columns: Sequence[str], rows: Sequence[dict[str, Any]]) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    console = Console(highlight=False, width=None if sys.stdout.isatty() else 200)
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    cells = [[printable(_shown(name, row[name])) for name in columns] for row in rows]
    for index, name in enumerate(columns):
        numeric = any(type(row[name]) in (int, float) for row in rows)
        short = all(len(line[index]) <= 20 for line in cells)
        table.add_column(Text(printable(name)), justify="right" if numeric else "left", no_wrap=short, overflow="fold")
    for line in cells:
        table.add_row(*map(Text, line))
    with console.capture() as captured:
        console.print(table)
    print("\n".join(line.rstrip() for line in captured.get().splitlines()))
    if not rows:
        say("No rows.")


def _shown(name: str, value: Any) -> str:
    match value:
        case None:
            return ""
        case bool():
            return "yes" if value else "no"
        case float() if name.endswith(("hours", "_km")):
            return f"{value:.2f}"
        case float():
            return f"{value:.{5 if name in ('lat', 'lon') else 3 if abs(value) < 10 else 1}f}"
        case datetime():
            return iso(value.replace(microsecond=0))
        case list():
            items = (
                item["topic"] if isinstance(item, dict) and "topic" in item else _shown("", item) for item in value
            )
            return (" > " if name == "path" else ", ").join(map(str, items))
    return " ".join((json_text(value) if isinstance(value, dict) else str(value)).split())
