"""Facebook's `check-ins.json`: an array, or one bare object. Its labels may be translated."""

import re
from collections.abc import Iterator
from typing import Any

from graphkb_loaders.base import Options
from graphkb_loaders.batches import Batch
from graphkb_loaders.batching import Record, Skip, batches_from
from graphkb_loaders.json_stream import has_keys, is_array, items
from graphkb_loaders.posts.facebook import post_row, repaired
from graphkb_loaders.sources import Source

_COORDINATES = re.compile(r"\(\s*(-?\d+(?:\.\d+)?)\s*,\s*(-?\d+(?:\.\d+)?)\s*\)")
_NAME = re.compile(r"(?i)n(ame|om|ome|ombre|aam|amn|avn|imi|azwa)")


def detect(source: Source) -> bool:
    """Many files of an export have `label_values`, and some hold where the person logged in."""
    head = source.head
    named = re.search(r"(?i)check.?ins", source.path.name) or ('"Place tags"' in head and _COORDINATES.search(head))
    return has_keys(head, "label_values", "timestamp") and bool(named)


def read(source: Source, options: Options) -> Iterator[Batch]:
    """Yield the check-ins."""
    return batches_from("checkins", items(source, "item" if is_array(source.head) else ""), _convert, options)


def _convert(item: Any) -> Iterator[Record]:
    entries = item["label_values"]
    tags = next((entry["dict"] for entry in entries if entry.get("dict")), None)
    if tags is None:
        raise Skip("no place")
    values = {tag.get("label", ""): tag["value"] for tag in tags if tag.get("value")}
    pair = next(filter(None, map(_COORDINATES.fullmatch, values.values())), None)
    others = [value for value in values.values() if not _COORDINATES.fullmatch(value)]
    name = next((value for label, value in values.items() if _NAME.fullmatch(label)), others[-1] if others else None)
    where = {"lat": pair[1], "lon": pair[2]} if pair else {}
    yield "checkins", where | {"time": item["timestamp"], "venue": repaired(name)}
    texts = {entry.get("label"): entry["value"] for entry in entries if entry.get("value") and "href" not in entry}
    # In an English export, a value under any other label is not the message.
    if text := texts.get("Message") if "Name" in values else next(iter(texts.values()), None):
        yield "posts", post_row(item["timestamp"], text) | where
