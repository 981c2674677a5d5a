"""OwnTracks: the Recorder's `.rec` files, and its JSON exports."""

import re
from collections.abc import Iterator
from functools import partial
from typing import Any

from graphkb_loaders.base import Options
from graphkb_loaders.batches import Batch
from graphkb_loaders.batching import Record, batches_from, dig
from graphkb_loaders.json_stream import has_keys, items, objects, parse_line
from graphkb_loaders.sources import Source

_REC = re.compile(r"\s*\d{4}-\d\d-\d\dT\S+\s+[^{\n]*\{.*\"_type\"")


def detect(source: Source) -> bool:
    """Say whether this is OwnTracks' JSON, or its Recorder's log."""
    return bool(_REC.match(source.head)) or has_keys(source.head, "_type", "tst")


def name(source: Source) -> str:
    """Return the name of the variant: the Recorder's log or JSON."""
    return "owntracks-rec" if _REC.match(source.head) else "owntracks-json"


def read(source: Source, options: Options) -> Iterator[Batch]:
    """Yield the fixes."""
    user = device = None
    if name(source) == "owntracks-rec":
        if source.folders[-3:-2] == ("rec",):
            user, device = source.folders[-2:]
        numbered: Iterator[tuple[int, Any]] = (
            (number, parse_line(number, line[max(line.find("{"), 0) :])) for number, line in source.lines()
        )
    elif wrapper := re.search(r'"(locations|data)"\s*:\s*\[', source.head.partition('"_type"')[0]):
        numbered = items(source, f"{wrapper[1]}.item")
    else:
        numbered = objects(source)
    return batches_from("fixes", numbered, partial(convert, user=user, device=device), options)


def convert(item: Any, user: str | None = None, device: str | None = None) -> Iterator[Record]:
    """Waypoints and transitions have positions too, but are no fixes."""
    if item["_type"] == "location":
        yield (
            "fixes",
            {
                "user": user or item.get("username"),
                "device": device or item.get("device") or item.get("tid"),
                "time": item["tst"],
                "lat": item.get("lat"),
                "lon": item.get("lon"),
                "accuracy_m": item.get("acc"),
                "mode": dig(item, "motionactivities", 0),
                "speed_m_s": None if item.get("vel") is None else round(float(item["vel"]) / 3.6, 3),
            },
        )
