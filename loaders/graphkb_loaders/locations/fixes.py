"""What makes a fix usable, in any format."""

import sys
from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime, timedelta

import polars as pl

from graphkb_loaders.batches import TIME, Batch, checked, is_position
from graphkb_loaders.locations.legs import legs_of_fixes
from graphkb_loaders.tables.cells import coordinate
from graphkb_loaders.tables.times import NEEDS_TIME
from graphkb_loaders.tables.units import MEASURES, measure

_ERA = timedelta(weeks=1024)
_LONGEST_PAUSE = timedelta(days=14)


class FixChecker:
    """Checks one file's fixes, which may each state a `mode` of travel, from which legs follow.

    Every 1,024 weeks a GPS receiver's count of weeks starts again, and old ones then go back that far. Such a jump
    between two rows is taken back.
    """

    def __init__(self) -> None:
        self._last = pl.Series("time", [], TIME)
        self._wrapped_before: datetime | None = None

    def batches(self, frame: pl.DataFrame) -> Iterator[Batch]:
        """Yield the fixes, and any legs."""
        notes = []
        if self._wrapped_before is None and (wrapped := self._rollover(frame["time"])):
            self._wrapped_before = wrapped + _ERA / 2
            notes = [f"a GPS week rollover put some fixes in {wrapped.year}; they were moved 1,024 weeks forward"]
        if self._wrapped_before:
            time = pl.col("time")
            frame = frame.with_columns(time=pl.when(time < self._wrapped_before).then(time + _ERA).otherwise(time))
        yield replace(fix_batch(frame), notes=notes)
        if frame["mode"].null_count() < len(frame):
            yield legs_of_fixes(frame)

    def _rollover(self, times: pl.Series) -> datetime | None:
        times = pl.concat([self._last, times.drop_nulls()])
        self._last = times.tail(1)
        jumps = ((times.diff().abs() - _ERA).abs() < _LONGEST_PAUSE).arg_true()
        return min(times.slice(jumps[0] - 1, 2)) if len(jumps) else None


def fix_batch(frame: pl.DataFrame) -> Batch:
    """Check fixes whose times are read. Their numbers may still be text."""
    measures = [name for name in MEASURES if name in frame.columns and frame[name].count()]
    written = {name: measure(name) for name in measures} | {name: coordinate(name) for name in ("lat", "lon")}
    frame = frame.with_columns(read.alias(name) for name, read in written.items() if frame[name].dtype != pl.Float64)
    # Loggers write -1 for unknown. Polars orders NaN above every number.
    frame = frame.with_columns(
        *(pl.when(pl.col(name).is_between(0, sys.float_info.max)).then(name) for name in measures),
        *(pl.when(pl.col(name).is_finite()).then(name) for name in ("lat", "lon")),
    )
    missing = pl.col("lat").is_null() | pl.col("lon").is_null()
    rules = [
        *NEEDS_TIME * frame["time"].has_nulls(),
        (missing, "no readable position"),
        (~is_position(), "position out of range, or (0, 0)"),
    ]
    return checked("fixes", frame, rules)
