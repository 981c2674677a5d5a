"""From one person's fixes and visits to trips. Nothing here touches the graph."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import polars as pl

from graphkb.core.sphere import distances, surface_m, to_degrees, to_points
from graphkb.core.types import Row
from graphkb.stages.places.habits import LONG_S
from graphkb.stages.places.stays import true_track
from graphkb.stages.places.track import Track
from graphkb.stages.trips.ignored import Ignored, pieces
from graphkb.stages.trips.legs import Leg, Stated, legs_of
from graphkb.stages.trips.travel import stretches

_HOLE_S = 3600.0
"""A trip goes on across this much unknown time."""
_AT_THE_DOOR_M = 500.0
_APPROACH_S = np.array([180.0, -180.0])


class Journeys(NamedTuple):
    """All that is needed to find one person's trips."""

    fixes: pl.DataFrame
    visits: list[Row]
    """In order, each with `element`, `start` and `end` in seconds, `lat` and `lon`."""
    stated: list[Stated]
    ignored: Ignored | None = None


def find_trips(journeys: Journeys) -> list[Row]:
    """Return the trips in order, as `cypher/pipeline/stages/trips/write.cypher` takes them."""
    track, (first, last, _), step_s = true_track(Track.of(journeys.fixes))
    resting, stated = np.zeros((2, len(track.seconds)), np.bool_)
    for run in np.flatnonzero(track.seconds[last] - track.seconds[first] >= LONG_S):
        # Where no visit covers a long halt, as at an ignored place, the first and last minutes are still the way.
        since, until = np.searchsorted(track.seconds, track.seconds[[first[run], last[run]]] + _APPROACH_S)
        resting[max(since - 1, first[run]) : until] = True
    begins, ends = (np.array([each[side] for each in journeys.stated], float) for side in (0, 1))
    for one, after in np.searchsorted(track.seconds, np.column_stack([begins - 1, ends + 1])):
        stated[one : max(after - 1, one)] = True
    trips = []
    for origin, destination, start, end in _gaps(journeys.visits):
        told = [journeys.stated[row] for row in np.flatnonzero((begins < end) & (ends > start))]
        parts: list[list[Leg]] = []
        for path in stretches(track, start, end, step_s, resting, stated):
            if not parts or path.seconds[0] - parts[-1][-1].path.seconds[-1] > _HOLE_S:
                parts.append([])
            parts[-1] += legs_of(path, step_s, told)
        for legs in parts:
            left, reached = origin if legs is parts[0] else None, destination if legs is parts[-1] else None
            for shown, has_start, has_end in pieces(legs, left, reached, journeys.ignored):
                trips.append(_trip(shown, left if has_start else None, reached if has_end else None))
    return trips


def _gaps(visits: list[Row]) -> Iterator[tuple[Row | None, Row | None, float, float]]:
    """The times that no visit covers, each with the visits before and after it."""
    before, since = None, -np.inf
    for visit in visits:
        if visit["start"] > since:
            yield before, visit, since, visit["start"]
        if visit["end"] >= since:
            before, since = visit, visit["end"]
    yield before, None, since, np.inf


def _trip(legs: list[Leg], origin: Row | None, destination: Row | None) -> Row:
    rows = [_leg(leg) for leg in legs]
    by_mode = {row["mode"]: sum(each["distance_m"] for each in rows if each["mode"] == row["mode"]) for row in rows}
    return {
        "start": rows[0]["start"],
        "end": rows[-1]["end"],
        "distance_m": sum(by_mode.values()),
        "mode": max(by_mode, key=by_mode.__getitem__),
        "origin": _adjoining(origin, "end", legs[0], 0),
        "destination": _adjoining(destination, "start", legs[-1], -1),
        "legs": rows,
    }


def _adjoining(visit: Row | None, side: str, leg: Leg, point: int) -> str | None:
    """The visit at one end of a trip, unless the person may have been anywhere in between."""
    if visit is None:
        return None
    near = distances(to_points(visit["lat"], visit["lon"])[0], leg.path.points[point]) <= _AT_THE_DOOR_M
    return str(visit["element"]) if near or abs(visit[side] - leg.path.seconds[point]) <= _HOLE_S else None


def _leg(leg: Leg) -> Row:
    line = leg.path.line.points
    lat, lon = to_degrees(line)
    return {
        "start": round(leg.path.seconds[0]),
        "end": round(leg.path.seconds[-1]),
        "mode": leg.mode,
        "stated": leg.stated,
        # An export may know the route between fixes that are far apart.
        "distance_m": round(max(surface_m(distances(line[1:], line[:-1])).sum(), leg.stated_m)),
        "lats": lat.round(6).tolist(),
        "lons": lon.round(6).tolist(),
    }
