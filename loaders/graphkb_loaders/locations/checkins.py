"""Check-ins in a plain table: a time and a venue, which may have no position."""

from collections.abc import Iterator

import polars as pl

from graphkb_loaders.batches import Batch, checked, optional_position
from graphkb_loaders.tables.cells import number
from graphkb_loaders.tables.table import Table
from graphkb_loaders.tables.times import NEEDS_TIME


def detect(table: Table) -> bool:
    """Say whether a table has times and venues, and no texts."""
    return table.has("time", "venue") and not table.has("text")


def read(table: Table) -> Iterator[Batch]:
    """Yield the check-ins."""
    times = table.time_reader()
    for frame in table.timed_rows(["user", "venue", "category", "lat", "lon", "end"]):
        yield checkin_batch(frame.with_columns(end=times.parse(frame["end"])[0]))


def checkin_batch(frame: pl.DataFrame) -> Batch:
    """Check check-ins of any format, whose times are read and whose positions are still text."""
    frame = frame.with_columns(lat=number("lat"), lon=number("lon")).with_columns(optional_position())
    rules = [
        *NEEDS_TIME,
        (pl.col("venue").is_null() & pl.col("lat").is_null(), "neither a venue nor a position"),
        (pl.col("end") < pl.col("time"), "ends before it starts"),
    ]
    return checked("checkins", frame, rules)
