"""What each place is called, and what it is: by the person, by their check-ins, or by the map."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from graphkb.core.types import Row
from graphkb.stages.places.venues import Stops, venue_of
from graphkb.text.words import tokens

_ONLY_AN_ID = re.compile(r"[0-9a-f]{16,}|[0-9]+|ChIJ[\w-]{10,}")
_ROLES = ("home", "work")


def describe(own_name: str | None, role: str | None, visits: Sequence[Row], features: list[Row]) -> Row:
    """Return a place's `name`, whom that is `named_by`, its `kind`, and the `osm` feature that either came from."""
    checked_in = _commonest([_venue(visit) for visit in visits], role)
    category = _commonest([None if visit["category"] in _ROLES else visit["category"] for visit in visits], role)
    venue = venue_of(_stops(visits, role), features) if features else None
    if given := own_name or checked_in:
        # The venue next door is not this one, and one of the same name is.
        same = next((each for each in features if each["name"] and _alike(each["name"], given)), None)
        venue = same or (venue if venue and (venue["holds"] or not checked_in) else None)
    venue = venue or {}
    names = {"person": own_name, "checkin": checked_in, "openstreetmap": venue.get("name")}
    names["category"] = _commonest([visit["category"] for visit in visits], role)
    named_by = next((source for source, name in names.items() if name), None)
    return {
        "name": named_by and names[named_by],
        "named_by": "checkin" if named_by == "category" else named_by,
        "kind": venue.get("kind") or (category and "_".join(category.lower().split())),
        "osm": venue.get("osm"),
    }


def _venue(visit: Row) -> str | None:
    return None if visit["venue"] is None or _ONLY_AN_ID.fullmatch(visit["venue"]) else str(visit["venue"])


def _commonest(values: list[str | None], role: str | None) -> str | None:
    """A home takes a value only from half its visits, since people check in next door."""
    counts = Counter(filter(None, values))
    best = min(counts, key=lambda value: (-counts[value], value), default=None)
    return best if best and (role != "home" or 2 * counts[best] >= len(values)) else None


def _alike(one: str, other: str) -> bool:
    return set(tokens(one)) - {"the"} == set(tokens(other)) - {"the"} != set()


def _stops(visits: Sequence[Row], role: str | None) -> Stops:
    lat, lon, start, end, offset = (
        np.array([visit[name] for visit in visits], float) for name in ("lat", "lon", "start", "end", "utc_offset_min")
    )
    return Stops(lat, lon, (start / 3_600_000 + offset / 60) % 24, (end - start) / 3_600_000, role)
