"""Google Takeout's `Records.json`, once `Location History.json`. It may be gigabytes, so it takes the short way."""

from collections.abc import Iterator

import polars as pl

from graphkb_loaders.base import Options
from graphkb_loaders.batches import Batch
from graphkb_loaders.chunks import in_chunks
from graphkb_loaders.json_stream import has_keys, items
from graphkb_loaders.locations.fixes import fix_batch
from graphkb_loaders.sources import Source
from graphkb_loaders.tables.times import TimeReader

_NUMBERS = {
    "lat": "latitudeE7",
    "lon": "longitudeE7",
    "accuracy_m": "accuracy",
    "speed_m_s": "velocity",
    "device": "deviceTag",
}
_KEYS = ("timestamp", "timestampMs", *_NUMBERS.values())
_BATCH_ROWS = 50_000


def detect(source: Source) -> bool:
    """Say whether this is Takeout's `Records.json`."""
    head = source.head
    empty = "".join(head[:100].split()) == '{"locations":[]}'
    return empty or (has_keys(head, "locations") and (has_keys(head, "latitudeE7") or has_keys(head, "deviceTag")))


def read(source: Source, options: Options) -> Iterator[Batch]:
    """Yield the fixes."""
    times, first = TimeReader(options), 1
    values = (
        tuple(map(item.get, _KEYS)) if type(item) is dict else (None,) * len(_KEYS)
        for _, item in items(source, "locations.item")
    )
    for rows in in_chunks(values, _BATCH_ROWS):
        columns = dict(zip(_KEYS, map(_column, _KEYS, zip(*rows, strict=True)), strict=True))
        e7 = pl.col("lat", "lon").cast(pl.Float64, strict=False)
        frame = pl.DataFrame({name: columns[key] for name, key in _NUMBERS.items()}).with_columns(
            (pl.when(e7 > 1_800_000_000).then(e7 - 2**32).otherwise(e7) / 1e7).round(7),
            time=columns["timestamp"].fill_null(columns["timestampMs"]),
            line=pl.int_range(first, first + len(rows)),
        )
        first += len(rows)
        yield fix_batch(times.convert(frame))


def _column(key: str, values: tuple[object, ...]) -> pl.Series:
    dtype = pl.String if key.startswith("timestamp") else pl.Int64
    try:
        return pl.Series(values, dtype=dtype)
    except (TypeError, OverflowError):
        return pl.Series([None if value is None else str(value) for value in values], dtype=pl.String)
