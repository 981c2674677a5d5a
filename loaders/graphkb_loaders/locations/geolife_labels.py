"""GeoLife's `Data/<user>/labels.txt`: the modes of travel that its participants noted, with times in GMT."""

from collections.abc import Iterator

import polars as pl

from graphkb_loaders.base import BATCH_ROWS, Options
from graphkb_loaders.batches import Batch
from graphkb_loaders.chunks import in_chunks
from graphkb_loaders.locations.legs import leg_batch
from graphkb_loaders.sources import Source


def detect(source: Source) -> bool:
    """Say whether this is a participant's labels."""
    return source.head[:100].lower().split()[:6] == ["start", "time", "end", "time", "transportation", "mode"]


def read(source: Source, options: Options) -> Iterator[Batch]:
    """Yield the legs, for the user whom the folder names."""
    cell = pl.col("text").str.strip_chars().str.splitn("\t", 3).struct
    start, end = (
        cell[at].str.replace_all("-", "/").str.to_datetime("%Y/%m/%d %H:%M:%S", time_zone="UTC", strict=False)
        for at in (0, 1)
    )
    lines = ((number, line) for number, line in source.lines() if not line.lower().startswith("start"))
    for some in in_chunks(lines, BATCH_ROWS):
        rows = pl.DataFrame(some, schema=["line", "text"], orient="row")
        user = pl.lit(source.folders[-1])
        yield leg_batch(rows.select("line", user=user, time=start, end=end, mode=cell[2]), counted=True)
