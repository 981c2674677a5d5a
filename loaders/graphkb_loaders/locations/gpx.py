"""GPX 1.0 and 1.1. Only track points are fixes: waypoints are saved places, and routes are plans."""

from collections.abc import Iterator
from typing import Any

from graphkb_loaders.base import Options
from graphkb_loaders.batches import Batch
from graphkb_loaders.batching import fixes_from
from graphkb_loaders.sources import Source
from graphkb_loaders.xml_stream import elements, has_root

_CHILDREN = {"time": "time", "speed": "speed_m_s"}


def detect(source: Source) -> bool:
    """Say whether this is GPX."""
    return has_root(source, "gpx")


def read(source: Source, options: Options) -> Iterator[Batch]:
    """Yield the track points as fixes."""
    return fixes_from(_track_points(source), options, utc=True)


def _track_points(source: Source) -> Iterator[dict[str, Any]]:
    point: dict[str, Any] = {}
    mode = None
    for name, parent, attributes, text, line, _ in elements(source):
        if name == "trkpt":
            yield (
                point
                | {axis: attributes.get(axis, "").strip() for axis in ("lat", "lon")}
                | {"line": line, "mode": mode}
            )
        elif name == "type" and parent == "trk":
            mode = text
        elif name in _CHILDREN:
            point.setdefault(_CHILDREN[name], text or None)
        if name in ("trkpt", "wpt", "rtept", "metadata", "trk") or parent in ("gpx", "trk"):
            point, mode = {}, None if name == "trk" else mode
