"""Fixes in a plain table: a time, a latitude and a longitude."""

from collections.abc import Iterator

from graphkb_loaders.batches import Batch
from graphkb_loaders.locations.fixes import fix_batches
from graphkb_loaders.tables.table import Table


def detect(table: Table) -> bool:
    """Say whether a table has times and positions."""
    return table.has("time", "lat", "lon")


def read(table: Table) -> Iterator[Batch]:
    """Yield the fixes."""
    for frame in table.timed_rows(["user", "lat", "lon", "accuracy_m", "speed_m_s", "device", "mode"]):
        yield from fix_batches(frame)
