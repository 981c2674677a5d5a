"""What makes a fix usable, in any format."""

import sys
from collections.abc import Iterator

import polars as pl

from graphkb_loaders.batches import Batch, checked, is_position
from graphkb_loaders.locations.legs import legs_of_fixes
from graphkb_loaders.tables.cells import measure, number
from graphkb_loaders.tables.times import NEEDS_TIME


def fix_batches(frame: pl.DataFrame) -> Iterator[Batch]:
    """As `fix_batch`, for fixes that may each state a `mode` of travel, from which legs follow."""
    yield fix_batch(frame)
    if frame["mode"].null_count() < len(frame):
        yield legs_of_fixes(frame)


def fix_batch(frame: pl.DataFrame) -> Batch:
    """Check fixes whose times are read. Their numbers may still be text."""
    measures: list[str] = [name for name in ("accuracy_m", "speed_m_s") if name in frame.columns]
    # Polars orders NaN above every number.
    parsed = {name: pl.when(pl.col(name).is_between(0, sys.float_info.max)).then(name) for name in measures}
    parsed |= {name: pl.when(pl.col(name).is_finite()).then(name) for name in ("lat", "lon")}
    written = {name: measure(name) for name in measures} | {name: number(name) for name in ("lat", "lon")}
    frame = frame.with_columns(
        (parsed if frame[name].dtype == pl.Float64 else written)[name].alias(name)
        for name in written
        if name in ("lat", "lon") or frame[name].null_count() < len(frame)
    )
    missing = pl.col("lat").is_null() | pl.col("lon").is_null()
    rules = [
        *NEEDS_TIME * frame["time"].has_nulls(),
        (missing, "no readable position"),
        (~is_position(), "position out of range, or (0, 0)"),
    ]
    return checked("fixes", frame, rules)
