"""Garmin's TCX. A course has track points too, but is a plan."""

from collections.abc import Iterator
from typing import Any

from graphkb_loaders.base import Options
from graphkb_loaders.batches import Batch
from graphkb_loaders.batching import fixes_from
from graphkb_loaders.sources import Source
from graphkb_loaders.xml_stream import elements, has_root

_CHILDREN = {"Time": "time", "LatitudeDegrees": "lat", "LongitudeDegrees": "lon", "Speed": "speed_m_s"}


def detect(source: Source) -> bool:
    """Say whether this is TCX."""
    return has_root(source, "TrainingCenterDatabase")


def read(source: Source, options: Options) -> Iterator[Batch]:
    """Yield the activities' track points that have a position."""
    return fixes_from(_track_points(source), options, utc=True)


def _track_points(source: Source) -> Iterator[dict[str, Any]]:
    point: dict[str, Any] = {}
    lap: list[dict[str, Any]] = []
    for name, _, _, text, line, parent_attributes in elements(source):
        if name in _CHILDREN:
            point.setdefault(_CHILDREN[name], text or None)
        elif name == "Trackpoint":
            # There is none until the watch has a signal, and indoors.
            lap += [point | {"line": line}] if point.get("lat") else []
            point = {}
        elif name == "Lap":
            yield from (each | {"mode": parent_attributes.get("Sport")} for each in lap)
        if name in ("Lap", "Course"):
            point, lap = {}, []
