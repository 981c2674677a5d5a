"""GeoLife trajectories: `Data/<user>/Trajectory/*.plt`, with times in GMT."""

from collections.abc import Iterator
from functools import lru_cache

import numpy as np
import polars as pl

from graphkb_loaders.base import BATCH_ROWS, Options
from graphkb_loaders.batches import TIME, Batch, typed
from graphkb_loaders.chunks import in_chunks
from graphkb_loaders.locations.fixes import fix_batch
from graphkb_loaders.sources import Source
from graphkb_loaders.tables.times import EARLIEST, LATEST, TimeReader

HEADER_LINES = 6
_WHOLE_BYTES = 16_000_000
_BLANK_ROWS = 20_000


def detect(source: Source) -> bool:
    """Say whether this is a GeoLife trajectory."""
    return source.head[:30].lower().startswith("geolife trajectory")


def read(source: Source, options: Options) -> Iterator[Batch]:
    """Yield the fixes, for the user whom the folder names."""
    folders = source.folders
    user = folders[-2] if len(folders) > 2 and folders[-1].lower() == "trajectory" else None
    if (whole := source.whole(_WHOLE_BYTES)) and (fixes := _read_faultless(whole, user)) is not None:
        yield Batch("fixes", fixes)
        return
    times = TimeReader(Options())
    cell = pl.col("text").str.strip_chars().str.splitn(",", 7).struct
    for lines in in_chunks(((n, line) for n, line in source.lines() if n > HEADER_LINES), BATCH_ROWS):
        frame = pl.DataFrame(lines, schema=["line", "text"], orient="row").select(
            "line", user=pl.lit(user, pl.String), lat=cell[0], lon=cell[1], time=pl.format("{}T{}Z", cell[5], cell[6])
        )
        yield fix_batch(times.convert(frame))


def _read_faultless(data: bytes, user: str | None) -> pl.DataFrame | None:
    """The quick way, or None if any line needs a closer look."""
    from graphkb_loaders.locations.geolife_lines import split

    (lat, lon), stamps = split(np.frombuffer(data.split(b"\n", HEADER_LINES)[-1].rstrip() + b"\n", np.uint8))
    if not ((np.abs(lat) <= 90) & (np.abs(lon) <= 180) & (lat != 0)).all() or (stamps[:, [13, 16]] != ord(":")).any():
        return None
    try:
        micros = stamps.view(f"S{stamps.shape[1]}").ravel().astype("datetime64[us]").view(np.int64)
    except ValueError:
        return None
    if micros.min() < EARLIEST.timestamp() * 1e6 or micros.max() > LATEST.timestamp() * 1e6:
        return None
    columns = {each.name: each.slice(0, len(lat)) for each in _blank(user, max(len(lat), _BLANK_ROWS))}
    columns |= {
        "time": pl.Series("time", micros).cast(TIME),
        "lat": pl.Series("lat", lat),
        "lon": pl.Series("lon", lon),
    }
    return pl.DataFrame(list(columns.values()))


@lru_cache(maxsize=2)
def _blank(user: str | None, rows: int) -> list[pl.Series]:
    """The columns that are the same in all of a person's files. A slice of them costs nothing."""
    return typed("fixes", pl.select(user=pl.repeat(user, rows, dtype=pl.String))).get_columns()
