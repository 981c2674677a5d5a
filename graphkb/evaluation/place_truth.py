"""Reading true stays, or a sheet of rated places."""

from dataclasses import dataclass
from pathlib import Path

import polars as pl

from graphkb.core.errors import GraphkbError
from graphkb.core.progress import Reporter, counted
from graphkb.core.reading import reading
from graphkb.evaluation.sheets import grade_of
from graphkb.ingest.owners import NOBODY
from graphkb_loaders.base import InputError, Options
from graphkb_loaders.batches import is_position
from graphkb_loaders.tables.cells import number
from graphkb_loaders.tables.table import open_table


@dataclass(frozen=True)
class Truth:
    """True stays, or the spots of a rated sheet."""

    rows: pl.DataFrame
    rated: bool
    partial: bool
    """Whether it marks travel too, so that other time is unlabelled."""


def read_truth(path: Path, reporter: Reporter) -> Truth:
    """Read true stays, or the rated rows of a sheet."""
    with reading(path) as source:
        table = open_table(source, Options())
        if table is None or not (table.has("lat", "lon", "grade") or table.has("time", "end", "lat", "lon")):
            raise InputError("true stays need the columns start, end, lat and lon; a rated sheet, lat, lon and grade")
        rows = pl.concat(
            list(table.timed_rows(["user", "end", "lat", "lon", "place", "kind", "grade"])) or [pl.DataFrame()]
        )
        if rows.is_empty():
            raise InputError("no rows below the header")
        ends = table.time_reader().parse(rows["end"])[0]
    rows = rows.with_columns(
        pl.col("user").fill_null(NOBODY),
        lat=number("lat"),
        lon=number("lon"),
        start=pl.col("time").dt.epoch("s"),
        end=ends.dt.epoch("s"),
        move=pl.col("kind").str.to_lowercase().eq_missing("move"),
    )
    bad = pl.col("problem").is_not_null() | ~(is_position() | pl.col("move"))
    if rated := table.has("grade"):
        grades = [grade_of(grade, 1, f"{path}:{line}") for line, grade in rows.select("line", "grade").iter_rows()]
        rows = rows.with_columns(grade=pl.Series(grades, dtype=pl.Int64)).drop_nulls("grade")
        if rows.is_empty():
            raise GraphkbError(f"{path}: nothing is rated; write 1 or 0 in the `grade` column")
        if None in grades:
            reporter.note(f"{path}: left out {counted(grades.count(None), 'place')} with an empty grade.")
    else:
        bad |= ~(pl.col("start") <= pl.col("end")).fill_null(False)
    if lines := rows.filter(bad)["line"].to_list():
        raise GraphkbError(
            f"{path}:{lines[0]}: a position or a time is missing or unreadable, or the end is before the start"
        )
    return Truth(rows, rated, table.has("kind"))
