"""KML: tracks, timed points, and the days of Google Maps' Timeline. A KMZ is a zip, and is opened as any other."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from graphkb_loaders.base import Options, Unused
from graphkb_loaders.batches import Batch
from graphkb_loaders.batching import Record, Skip, batches_from
from graphkb_loaders.locations.google import visit
from graphkb_loaders.sources import HEAD_BYTES, Source
from graphkb_loaders.xml_stream import elements, has_root

_MEASURES = {"speed": "speed_m_s", "accuracy": "accuracy_m", "accuracy_horizontal": "accuracy_m"}


def detect(source: Source) -> bool:
    """Say whether this is KML."""
    if not has_root(source, "kml"):
        return False
    if (
        source.packed_size < HEAD_BYTES
        and "kml>" in source.head[-50:]
        and not any(f"{name}>" in source.head for name in ("when", "begin"))
    ):
        raise Unused("KML without times, which is a map and not a history")
    return True


def read(source: Source, options: Options) -> Iterator[Batch]:
    """Yield the fixes, and a Timeline's visits and journeys."""
    return batches_from("fixes", _parts(source), _convert, options)


def _parts(source: Source) -> Iterator[tuple[int, dict[str, Any]]]:
    """Each moment of a track, and each other placemark that has a time."""
    lists: dict[str, list[Any]] = defaultdict(list)
    placemark: dict[str, Any] = {}
    for name, parent, _, text, line, parent_attributes in elements(source):
        if parent == "Track" and name in ("when", "coord"):
            lists[name].append((line, text))
        elif parent == "SimpleArrayData" and (measure := _MEASURES.get(parent_attributes.get("name", ""))):
            lists[measure].append(text)
        elif name == "Track":
            yield from _moments(lists, line)
            lists.clear()
        elif name in ("when", "begin", "end") or (name, parent) == ("name", "Placemark"):
            placemark[name] = text or None
        elif name == "coordinates":
            placemark[parent] = text.replace(", ", ",").split()
        elif parent == "Data" and parent_attributes.get("name") == "Distance":
            placemark["distance_m"] = text
        elif (
            name == "Placemark" and placemark.keys() & {"when", "begin"} and placemark.keys() & {"Point", "LineString"}
        ):
            yield line, placemark
        if name == "Placemark" or parent in ("Document", "Folder"):
            placemark = {}


def _moments(lists: dict[str, list[Any]], line: int) -> Iterator[tuple[int, dict[str, Any]]]:
    times = lists["when"]
    if len(times) != len(lists["coord"]):
        yield line, {"problem": f"a track with {len(times):,} times but {len(lists['coord']):,} positions"}
        return
    measures = [name for name in _MEASURES.values() if len(lists.get(name, ())) == len(times)]
    for at, ((line, when), (_, coord)) in enumerate(zip(times, lists["coord"], strict=True)):
        if coord:
            yield (
                line,
                {
                    "when": when,
                    "Point": [",".join(coord.split())],
                    "measures": {name: lists[name][at] for name in measures},
                },
            )


def _convert(part: dict[str, Any]) -> Iterator[Record]:
    if "problem" in part:
        raise Skip(part["problem"])
    positions = part.get("Point") or part["LineString"]
    first, last = (dict(zip(("lon", "lat"), each.split(","), strict=False)) for each in (positions[0], positions[-1]))
    start, end = part.get("when") or part["begin"], part.get("end")
    if "Point" in part and end:
        yield from visit(first | {"time": start}, end, part.get("name"), part.get("name"))
    else:
        yield "fixes", first | part.get("measures", {}) | {"time": start}
    # The points along a journey have no times.
    if "LineString" in part and end:
        yield "fixes", last | {"time": end}
        yield "legs", {"time": start, "end": end, "mode": part.get("name"), "distance_m": part.get("distance_m")}
