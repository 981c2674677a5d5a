"""Google Takeout's Semantic Location History: a file of visits and journeys for each month."""

from collections.abc import Iterator
from typing import Any

from graphkb_loaders.base import Options
from graphkb_loaders.batches import Batch
from graphkb_loaders.batching import Record, batches_from, dig
from graphkb_loaders.json_stream import has_keys, items
from graphkb_loaders.locations.google import e7_point, visit
from graphkb_loaders.sources import Source


def detect(source: Source) -> bool:
    """Say whether this is a month of Semantic Location History."""
    return has_keys(source.head[:200], "timelineObjects")


def read(source: Source, options: Options) -> Iterator[Batch]:
    """Yield the fixes, Google's visits as check-ins, and its journeys as legs."""
    return batches_from("fixes", items(source, "timelineObjects.item"), _convert, options)


def _convert(item: Any) -> Iterator[Record]:
    part = item.get("placeVisit") or item["activitySegment"]
    start, end = (
        dig(part, "duration", f"{name}Timestamp") or dig(part, "duration", f"{name}TimestampMs")
        for name in ("start", "end")
    )
    if "placeVisit" in item:
        where = e7_point(part.get("location"))
        where = where if None not in where.values() else e7_point(part, "centerLatE7", "centerLngE7")
        yield from visit(
            where | {"time": start}, end, dig(part, "location", "name"), dig(part, "location", "semanticType")
        )
    else:
        yield "fixes", e7_point(part.get("startLocation")) | {"time": start}
        yield "fixes", e7_point(part.get("endLocation")) | {"time": end}
        metres = dig(part, "waypointPath", "distanceMeters") or part.get("distance")
        yield "legs", {"time": start, "end": end, "mode": part.get("activityType"), "distance_m": metres}
    for point in dig(part, "simplifiedRawPath", "points") or ():
        time = point.get("timestamp") or point.get("timestampMs")
        yield "fixes", e7_point(point, "latE7", "lngE7") | {"time": time, "accuracy_m": point.get("accuracyMeters")}
