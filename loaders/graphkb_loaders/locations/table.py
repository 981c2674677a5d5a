"""Fixes in a plain table: a time, a latitude and a longitude."""

from collections.abc import Iterator

import polars as pl

from graphkb_loaders.batches import Batch
from graphkb_loaders.locations.fixes import FixChecker
from graphkb_loaders.locations.legs import mode_is_known
from graphkb_loaders.tables.cells import NO, is_one_of
from graphkb_loaders.tables.columns import plain_heading
from graphkb_loaders.tables.table import Table
from graphkb_loaders.tables.units import KNOT, MEASURES, measure, unit_in_heading
from graphkb_loaders.tables.unread import Unread

_NO_FIX = [*NO, "no fix", "nofix", "no_fix", "invalid", "void", "v", "none"]


def detect(table: Table) -> bool:
    """Say whether a table has times and positions."""
    return table.has("time", "lat", "lon")


def read(table: Table) -> Iterator[Batch]:
    """Yield the fixes."""
    checker, unread, units = FixChecker(), Unread(table), _units(table)
    is_read = {name: pl.col(name).is_not_null() for name in MEASURES} | {"mode": mode_is_known()}
    invalid = pl.when(is_one_of("valid", _NO_FIX)).then(pl.lit("the logger marks it as invalid"))
    for frame in table.timed_rows(["user", "lat", "lon", *MEASURES, "device", "mode", "valid"]):
        frame = frame.with_columns(problem=pl.coalesce("problem", invalid)) if table.has("valid") else frame
        for name, unit in units.items():
            if frame[name].count() and (unit != 1 or frame[name].dtype == pl.String):
                frame = frame.with_columns(measure(name, unit).alias(name), pl.col(name).alias(f"written_{name}"))
        fixes, *legs = checker.batches(frame)
        yield unread.noted(fixes, frame, is_read)
        yield from legs


def _units(table: Table) -> dict[str, float]:
    # Traccar's headings do not say so.
    usual = {"speed_m_s": KNOT} if {"fixtime", "devicetime"} <= set(map(plain_heading, table.headings)) else {}
    return {name: unit_in_heading(name, table.columns.get(name, "")) or usual.get(name, 1.0) for name in MEASURES}
