"""Check-ins in a plain table: a time and a venue, which may have no position."""

from collections.abc import Iterator

import polars as pl

from graphkb_loaders.batches import Batch, checked, optional_position
from graphkb_loaders.tables.cells import coordinate
from graphkb_loaders.tables.table import Table
from graphkb_loaders.tables.times import NEEDS_TIME
from graphkb_loaders.tables.unread import Unread, position_is_read


def detect(table: Table) -> bool:
    """Say whether a table has times and venues, and no texts."""
    return table.has("time", "venue") and not table.has("text")


def read(table: Table) -> Iterator[Batch]:
    """Yield the check-ins."""
    unread, is_read = Unread(table), position_is_read() | {"end": pl.col("end").is_not_null()}
    for frame in table.timed_rows(["user", "venue", "category", "lat", "lon"], also=["end"]):
        yield unread.noted(checkin_batch(frame), frame, is_read)


def checkin_batch(frame: pl.DataFrame) -> Batch:
    """Check check-ins of any format, whose times are read and whose positions are still text."""
    frame = frame.with_columns(coordinate("lat"), coordinate("lon")).with_columns(optional_position())
    rules = [
        *NEEDS_TIME,
        (pl.col("venue").is_null() & pl.col("lat").is_null(), "neither a venue nor a position"),
        (pl.col("end") < pl.col("time"), "ends before it starts"),
    ]
    return checked("checkins", frame, rules)
