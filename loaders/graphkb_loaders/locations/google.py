"""What Google's location formats have in common."""

import re
from collections.abc import Iterator
from typing import Any

from graphkb_loaders.batching import Record, dig


def from_e7(value: Any) -> float | None:
    """Some exports of 2019 store negative numbers unsigned."""
    if value is None:
        return None
    whole = int(value)
    return (whole - 2**32 if whole > 1_800_000_000 else whole) / 1e7


def e7_point(holder: Any, lat: str = "latitudeE7", lon: str = "longitudeE7") -> dict[str, Any]:
    """Return `lat` and `lon` from fields that hold degrees times ten million."""
    return {"lat": from_e7(dig(holder, lat)), "lon": from_e7(dig(holder, lon))}


def written_point(value: Any) -> dict[str, Any]:
    """From `35.68°, 139.76°` or `geo:39.73,-104.98`, bare or under `latLng`."""
    text = dig(value, "latLng") or dig(value, "LatLng") or value
    numbers = re.findall(r"-?\d+(?:\.\d+)?(?:[eE]-?\d+)?", text) if isinstance(text, str) else []
    return {"lat": numbers[0], "lon": numbers[1]} if len(numbers) >= 2 else {}


def visit(fix: dict[str, Any], end: object, name: object, semantic_type: object) -> Iterator[Record]:
    """A reported visit is a fix at its start, and a check-in with an end."""
    yield "fixes", fix
    if fix.get("lat") is not None:
        kind = str(semantic_type).lower().removeprefix("type_").removeprefix("inferred").strip("_ ")
        yield "checkins", fix | {"end": end, "venue": name, "category": kind if kind in ("home", "work") else None}
