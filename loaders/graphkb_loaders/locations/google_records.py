"""Google Takeout's `Records.json`, once `Location History.json`. It may be gigabytes, so it takes the short way."""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import Any

import msgspec
import polars as pl

from graphkb_loaders.base import InputError, Options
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
_BLOCK_BYTES = 16_000_000
_RECORDS: msgspec.json.Decoder[list[Any]] = msgspec.json.Decoder(
    list[msgspec.defstruct("Record", [(key, Any, None) for key in _KEYS], gc=False)]  # type: ignore[misc]
)


def detect(source: Source) -> bool:
    """Say whether this is Takeout's `Records.json`."""
    head = source.head
    empty = "".join(head[:100].split()) == '{"locations":[]}'
    return empty or (has_keys(head, "locations") and (has_keys(head, "latitudeE7") or has_keys(head, "deviceTag")))


def read(source: Source, options: Options) -> Iterator[Batch]:
    """Yield the fixes."""
    times, first = TimeReader(options), 1
    for rows in _blocks(source):
        columns = dict(zip(_KEYS, map(_column, _KEYS, zip(*rows, strict=True)), strict=True))
        e7 = pl.col("lat", "lon").cast(pl.Float64, strict=False)
        frame = pl.DataFrame({name: columns[key] for name, key in _NUMBERS.items()}).with_columns(
            (pl.when(e7 > 1_800_000_000).then(e7 - 2**32).otherwise(e7) / 1e7).round(7),
            time=columns["timestamp"].fill_null(columns["timestampMs"]),
            line=pl.int_range(first, first + len(rows)),
        )
        first += len(rows)
        yield fix_batch(times.convert(frame))


def _blocks(source: Source) -> Iterator[list[tuple[Any, ...]]]:
    """Whole blocks of records are parsed at once. From one with a fault on, they go one at a time."""
    done = 0
    with suppress(msgspec.MsgspecError, RecursionError, InputError), source.binary() as stream:
        opening = re.match(rb'\s*\{\s*"locations"\s*:\s*\[', data := stream.read(_BLOCK_BYTES))
        data = data[opening.end() :] if opening else b""
        while cut := _last_boundary(data):
            more = stream.read(_BLOCK_BYTES)
            last = not more and re.fullmatch(rb"\s*\]\s*\}\s*", data[cut:])
            rows = list(map(msgspec.structs.astuple, _RECORDS.decode(b"[%b]" % data[:cut])))
            done += len(rows)
            yield rows
            if last:
                return
            data = (data[cut:] + more).lstrip().removeprefix(b",")
    rest = (item for _, item in islice(items(source, "locations.item"), done, None))
    yield from in_chunks(
        (tuple(map(each.get, _KEYS)) if type(each) is dict else (None,) * len(_KEYS) for each in rest), _BATCH_ROWS
    )


def _last_boundary(data: bytes) -> int:
    """Where the last whole record ends, or 0. A brace in a text misleads this, and the block then does not parse."""
    depth, end = data.count(b"{") - data.count(b"}"), len(data)
    while (at := data.rfind(b"}", 0, end)) >= 0:
        if not (depth := depth - data.count(b"{", at, end)):
            return at + 1
        depth, end = depth + 1, at
    return 0


def _column(key: str, values: tuple[object, ...]) -> pl.Series:
    dtype = pl.String if key.startswith("timestamp") else pl.Int64
    try:
        return pl.Series(values, dtype=dtype)
    except (TypeError, OverflowError):
        return pl.Series([None if value is None else str(value) for value in values], dtype=pl.String)
