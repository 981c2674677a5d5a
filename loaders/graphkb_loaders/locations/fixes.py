"""What makes a fix usable, in any format."""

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
    """Check fixes whose times are read and whose numbers are still text."""
    frame = frame.with_columns(
        *(number(name).alias(name) for name in ("lat", "lon")),
        *(measure(name).alias(name) for name in ("accuracy_m", "speed_m_s") if name in frame.columns),
    )
    missing = pl.col("lat").is_null() | pl.col("lon").is_null()
    rules = [*NEEDS_TIME, (missing, "no readable position"), (~is_position(), "position out of range, or (0, 0)")]
    return checked("fixes", frame, rules)
