"""Rows of a JSON Lines file or of a JSON array of objects."""

import codecs
import json
import re
from collections.abc import Iterator, Mapping
from typing import Any

import ijson
import polars as pl

from graphkb_loaders.base import BATCH_ROWS, InputError
from graphkb_loaders.batching import in_batches
from graphkb_loaders.sources import Source
from graphkb_loaders.tables.columns import match_columns

LIST_SEPARATOR = "\n"
LIST_FIELDS = ("categories", "labels")
# Numbers stay as they were written: an id may be too long for a float.
_DECODER = json.JSONDecoder(parse_int=str, parse_float=str, parse_constant=str)


def whole_text(value: object) -> str:
    """A JSON text that was cut in the middle of an emoji holds half a character, which nothing can store."""
    return str(value).encode(errors="ignore").decode()


def is_json(head: str) -> bool:
    return _is_array(head) or bool(re.match(r'(.*\n){0,3}?\s*\{\s*"', head.lstrip()))


def _is_array(head: str) -> bool:
    return bool(re.match(r"\s*\[\s*[{\]]", head))


def read_objects(source: Source) -> Iterator[tuple[int, dict[str, Any] | str]]:
    """Yield each object, or why it is none, with its line (in an array: its position)."""
    for number, value in _array_items(source) if _is_array(source.head) else _line_items(source):
        if isinstance(value, Exception):
            yield number, f"not valid JSON ({getattr(value, 'msg', 'nested too deeply')})"
        else:
            yield number, value if isinstance(value, dict) else "not a JSON object"


def _line_items(source: Source) -> Iterator[tuple[int, object]]:
    for number, line in source.lines():
        try:
            yield number, _DECODER.decode(line.rstrip().removesuffix(","))
        except (ValueError, RecursionError) as error:
            yield number, error


def _array_items(source: Source) -> Iterator[tuple[int, object]]:
    number = 0
    with source.binary() as stream:
        try:
            for number, item in enumerate(ijson.items(codecs.EncodedFile(stream, "utf-8", "utf-8-sig"), "item"), 1):
                yield number, item
        except ijson.JSONError as error:
            raise InputError(f"the JSON breaks after record {number}: {str(error).splitlines()[0]}") from error


def read_rows(source: Source, chosen: Mapping[str, str]) -> Iterator[pl.DataFrame]:
    """Yield the fields as text, with `line` and `problem`."""
    for batch in in_batches(read_objects(source), BATCH_ROWS):
        records = [record if isinstance(record, dict) else {} for _, record in batch]
        problems = [record if isinstance(record, str) else None for _, record in batch]
        layouts = {keys: match_columns(keys, chosen) for keys in {tuple(record) for record in records}}
        cells: dict[str, list[str | None]] = {name: [None] * len(batch) for found in layouts.values() for name in found}
        for index, record in enumerate(records):
            for name, key in layouts[tuple(record)].items():
                value = record[key]
                if name in LIST_FIELDS and isinstance(value, list):
                    value = LIST_SEPARATOR.join(map(str, value))
                if isinstance(value, dict | list):
                    if name in ("user", "text", "time", "public", "private"):
                        problems[index] = f"{key} is not a plain value"
                elif value is not None:
                    cells[name][index] = whole_text(value)
        frame = pl.DataFrame({**cells, "problem": problems}, schema=dict.fromkeys([*cells, "problem"], pl.String))
        yield frame.with_columns(line=pl.Series([number for number, _ in batch]))
