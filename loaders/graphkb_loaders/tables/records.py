"""Rows of a JSON Lines file or of a JSON array of objects."""

from collections.abc import Callable, Iterator, Mapping, Sequence

import polars as pl

from graphkb_loaders.base import BATCH_ROWS
from graphkb_loaders.chunks import in_chunks
from graphkb_loaders.json_stream import Unreadable, objects, whole_text
from graphkb_loaders.sources import Source
from graphkb_loaders.tables.cells import trimmed
from graphkb_loaders.tables.columns import HIDING, SHOWING

LIST_SEPARATOR = "\n"
LIST_FIELDS = ("categories", "labels")
_NO_TEXTS = ("lat", "lon", "accuracy_m", "speed_m_s", "utc_offset_min", "end", "edited")
"""An object in one of these is passed on as text, so that it is reported as any unreadable cell is."""


def read_rows(
    source: Source, match: Callable[[Sequence[str]], Mapping[str, str]], path: str | None
) -> Iterator[pl.DataFrame]:
    """Yield the fields as text, with `line` and `problem`. `match` gives the key of each field among a record's."""
    for batch in in_chunks(objects(source, path), BATCH_ROWS):
        records = [record if isinstance(record, dict) else {} for _, record in batch]
        problems = [
            None if isinstance(record, dict) else str(record) if isinstance(record, Unreadable) else "not a JSON object"
            for _, record in batch
        ]
        layouts = {keys: match(keys) for keys in {tuple(record) for record in records}}
        cells: dict[str, list[str | None]] = {name: [None] * len(batch) for found in layouts.values() for name in found}
        for index, record in enumerate(records):
            for name, key in layouts[tuple(record)].items():
                value = record[key]
                if name in LIST_FIELDS and isinstance(value, list):
                    value = LIST_SEPARATOR.join(map(str, value))
                if isinstance(value, dict | list):
                    if name in ("user", "text", "time", "audience_unknown", *SHOWING, *HIDING):
                        problems[index] = f"{key} is not a plain value"
                    elif value and name in _NO_TEXTS:
                        cells[name][index] = whole_text(value)
                elif value is not None:
                    cells[name][index] = whole_text(value)
        frame = pl.DataFrame({**cells, "problem": problems}, schema=dict.fromkeys([*cells, "problem"], pl.String))
        yield frame.with_columns(trimmed(pl.exclude("problem")), line=pl.Series([number for number, _ in batch]))
