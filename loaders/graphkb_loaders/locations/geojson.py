"""GeoJSON features whose properties, or whose positions, have times."""

import re
from collections.abc import Iterator, Mapping
from functools import lru_cache, partial
from typing import Any

from graphkb_loaders.base import Options, Unused
from graphkb_loaders.batches import Batch
from graphkb_loaders.batching import Record, Skip, batches_from, dig
from graphkb_loaders.json_stream import has_keys, items
from graphkb_loaders.sources import Source
from graphkb_loaders.tables.columns import match_columns

_FIELDS = ("time", "user", "accuracy_m", "speed_m_s", "device", "mode")
_NO_HISTORY = [("place", "role"), ("trip", "origin"), ("google_maps_url",), ("Google Maps URL",)]
"""The properties of graphkb's own visits, places and trips, and of Google's saved places."""


def detect(source: Source) -> bool:
    """Say whether this is a collection of features, or one feature."""
    head = source.head
    if not (
        has_keys(head, "geometry", "coordinates")
        and (_is_collection(head) or re.match(r'\s*\{\s*"type"\s*:\s*"Feature"', head))
    ):
        return False
    if any(has_keys(head, *keys) for keys in _NO_HISTORY):
        raise Unused("GeoJSON of visits, trips or saved places, and not of fixes")
    return True


def _is_collection(head: str) -> bool:
    return bool(re.search(r'"features"\s*:\s*\[', head))


def read(source: Source, options: Options) -> Iterator[Batch]:
    """Yield each position that has a time."""
    features = items(source, "features.item" if _is_collection(source.head) else "")
    return batches_from("fixes", features, partial(_convert, tuple(options.columns.items())), options)


@lru_cache(maxsize=64)
def _columns(keys: tuple[str, ...], chosen: tuple[tuple[str, str], ...]) -> Mapping[str, str]:
    return {name: key for name, key in match_columns(keys, dict(chosen)).items() if name in _FIELDS}


def _convert(chosen: tuple[tuple[str, str], ...], feature: Any) -> Iterator[Record]:
    about, geometry = feature.get("properties") or {}, feature.get("geometry")
    if not geometry:
        raise Skip("no position")
    row = {name: about[key] for name, key in _columns(tuple(about), chosen).items()}
    positions = geometry["coordinates"]
    # Converters from GPX keep a line's times in one of these.
    times = (
        about.get("coordTimes")
        or dig(about, "coordinateProperties", "times")
        or about.get("times")
        or about.get("timestamps")
    )
    if geometry["type"] == "Point":
        positions, times = [positions], [row.get("time")]
    elif geometry["type"] == "MultiLineString":
        positions, times = ([each for part in parts or () for each in part] for parts in (positions, times))
    times = times or (row["time"] if isinstance(row.get("time"), list) else [dig(each, 3) for each in positions])
    if "Polygon" in geometry["type"] or not any(times):
        raise Skip("no time; features without times are a map, not a history")
    for at, ((lon, lat, *_), time) in enumerate(list(zip(positions, times, strict=True))):
        own = {name: dig(value, at) if isinstance(value, list) else value for name, value in row.items()}
        yield "fixes", own | {"lat": lat, "lon": lon, "time": time}
