"""GeoLife trajectories: `Data/<user>/Trajectory/*.plt`, with times in GMT."""

from collections.abc import Iterator

import polars as pl

from graphkb_loaders.base import BATCH_ROWS, Options
from graphkb_loaders.batches import Batch
from graphkb_loaders.chunks import in_chunks
from graphkb_loaders.locations.fixes import fix_batch
from graphkb_loaders.sources import Source
from graphkb_loaders.tables.times import TimeReader

HEADER_LINES = 6


def detect(source: Source) -> bool:
    """Say whether this is a GeoLife trajectory."""
    return source.head.lower().startswith("geolife trajectory")


def read(source: Source, options: Options) -> Iterator[Batch]:
    """Yield the fixes, for the user whom the folder names."""
    folders = source.folders
    user = folders[-2] if len(folders) > 2 and folders[-1].lower() == "trajectory" else None
    times = TimeReader(Options())
    cell = pl.col("text").str.strip_chars().str.splitn(",", 7).struct
    for lines in in_chunks(((n, line) for n, line in source.lines() if n > HEADER_LINES), BATCH_ROWS):
        frame = pl.DataFrame(lines, schema=["line", "text"], orient="row").select(
            "line", user=pl.lit(user, pl.String), lat=cell[0], lon=cell[1], time=pl.format("{}T{}Z", cell[5], cell[6])
        )
        yield fix_batch(times.convert(frame))
