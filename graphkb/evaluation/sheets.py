"""Sheets for a person to fill in with a spreadsheet."""

from pathlib import Path

import polars as pl

from graphkb.core.csv_text import as_text
from graphkb.core.errors import GraphkbError
from graphkb.core.paths import write_text
from graphkb.core.reading import reading
from graphkb_loaders.base import InputError, Options
from graphkb_loaders.tables.table import open_table


def check_sheet_name(path: Path) -> None:
    """Refuse a file that exists, or a folder that does not, before the work that it would hold."""
    if path.exists():
        raise GraphkbError(f"{path} exists, and may hold someone's work; give another name with --out")
    if not path.parent.is_dir():
        raise GraphkbError(f"there is no folder {path.parent}")


def write_sheet(rows: pl.DataFrame, path: Path) -> None:
    """Write a CSV file for someone to fill in. A file that exists is never overwritten."""
    check_sheet_name(path)
    if rows.is_empty():
        raise GraphkbError("there is nothing to put on a sheet")
    # The byte-order mark is how Excel knows UTF-8.
    write_text(path, as_text(rows).write_csv(include_bom=True, datetime_format="%Y-%m-%dT%H:%M:%SZ"))


def read_sheet(path: Path, fields: list[str]) -> pl.DataFrame:
    """The line of each row, and these fields as text."""
    with reading(path) as source:
        table = open_table(source, Options())
        if table is None or not table.has(*fields):
            raise InputError("it lacks columns of the sheet that --sample writes")
        rows = pl.concat([pl.DataFrame(), *table.rows(fields)], how="diagonal")
    if rows.is_empty() or (bad := rows.drop_nulls("problem")).height:
        raise GraphkbError(f"{path}: no rows" if rows.is_empty() else f"{path}:{bad['line'][0]}: {bad['problem'][0]}")
    return rows.drop("problem")


def grade_of(written: str | None, highest: int, where: str) -> int | None:
    """None for a cell that was left empty."""
    if written is None:
        return None
    words = {"yes": highest, "y": highest, "true": highest, "no": 0, "n": 0, "false": 0}
    numbers = {spelling.format(grade): grade for grade in range(highest + 1) for spelling in ("{}", "{}.0", "{},0")}
    if written.lower() not in words | numbers:
        raise GraphkbError(f"{where}: the grade {written!r} is not a whole number from 0 to {highest}")
    return (words | numbers)[written.lower()]
