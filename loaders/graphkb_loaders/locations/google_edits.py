"""`Timeline Edits.json`, the few positions that Takeout still has since the history moved onto phones."""

from collections.abc import Iterator
from typing import Any

from graphkb_loaders.base import Options
from graphkb_loaders.batches import Batch
from graphkb_loaders.batching import Record, batches_from, dig
from graphkb_loaders.json_stream import has_keys, items
from graphkb_loaders.locations.google import e7_point
from graphkb_loaders.sources import Source

ADVICE = "Takeout no longer holds the location history; export the Timeline from the phone's settings"


def detect(source: Source) -> bool:
    """Say whether this is Takeout's Timeline Edits."""
    return has_keys(source.head[:200], "timelineEdits")


def read(source: Source, options: Options) -> Iterator[Batch]:
    """Yield the fixes."""
    return batches_from("fixes", items(source, "timelineEdits.item"), _convert, options)


def _convert(item: Any) -> Iterator[Record]:
    if position := dig(item, "rawSignal", "signal", "position"):
        millimetres = position.get("accuracyMm")
        yield (
            "fixes",
            e7_point(position.get("point"), "latE7", "lngE7")
            | {
                "time": position.get("timestamp"),
                "accuracy_m": millimetres and float(millimetres) / 1000,
                "speed_m_s": position.get("speedMetersPerSecond"),
                "device": item.get("deviceId"),
            },
        )
