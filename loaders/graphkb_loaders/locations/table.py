"""Fixes in a plain table: a time, a latitude and a longitude."""

import re
from collections.abc import Iterator

import polars as pl

from graphkb_loaders.batches import Batch
from graphkb_loaders.locations.fixes import FixChecker
from graphkb_loaders.tables.cells import NO, is_one_of, measure
from graphkb_loaders.tables.columns import plain_heading
from graphkb_loaders.tables.table import Table

_NO_FIX = [*NO, "no fix", "nofix", "no_fix", "invalid", "void", "v", "none"]
_KNOT = 1852 / 3600
_UNITS = {
    "speed_m_s": {r"km ?[/_p]?h|kph": 1 / 3.6, r"mph|mi/h": 0.44704, r"knot|kn\b|kts?\b": _KNOT, r"ft/s|fps": 0.3048},
    "accuracy_m": {r"ft\b|feet": 0.3048, r"km\b": 1000, r"cm\b": 0.01},
}
"""What a heading may say of its unit, and how many of ours that is."""


def detect(table: Table) -> bool:
    """Say whether a table has times and positions."""
    return table.has("time", "lat", "lon")


def read(table: Table) -> Iterator[Batch]:
    """Yield the fixes."""
    checker = FixChecker()
    converted = [(measure(name) * factor).round(3).alias(name) for name, factor in _factors(table).items()]
    invalid = pl.when(is_one_of("valid", _NO_FIX)).then(pl.lit("the logger marks it as invalid"))
    for frame in table.timed_rows(["user", "lat", "lon", "accuracy_m", "speed_m_s", "device", "mode", "valid"]):
        frame = frame.with_columns(problem=pl.coalesce("problem", invalid)) if table.has("valid") else frame
        yield from checker.batches(frame.with_columns(converted))


def _factors(table: Table) -> dict[str, float]:
    # Traccar's headings do not say so.
    traccar = {"fixtime", "devicetime"} <= set(map(plain_heading, table.headings))
    stated = {
        name: factor
        for name, units in _UNITS.items()
        for unit, factor in units.items()
        if re.search(unit, table.columns.get(name, "").lower())
    }
    return ({"speed_m_s": _KNOT} if traccar else {}) | stated
