"""From one person's fixes and visits to trips. Nothing here touches the graph."""

from bisect import bisect
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import polars as pl

from graphkb.core.sphere import distances, surface_m, to_degrees, to_points
from graphkb.core.types import Row
from graphkb.core.zones import clock_at, offset_on
from graphkb.stages.places.assumed import assumed_in, observed_s
from graphkb.stages.places.habits import LONG_S
from graphkb.stages.places.stays import true_track
from graphkb.stages.places.track import Track
from graphkb.stages.trips.corrected import corrected_modes
from graphkb.stages.trips.ignored import Ignored, pieces
from graphkb.stages.trips.legs import Leg, Stated, legs_of
from graphkb.stages.trips.travel import stretches
from graphkb.stages.trips.ways import Ways
from graphkb.store.chapters import Chapter, Chapters, between
from graphkb.store.files import CLOSED_TRIPS
from graphkb.store.stages import PLACES, TRIPS

CHAPTERS = Chapters(CLOSED_TRIPS, days=10, margin_s=86_400, method=f"{PLACES.version} {TRIPS.version}")
_HOLE_S = 3600.0
"""A trip goes on across this much unknown time."""
_AT_THE_DOOR_M = 500.0
_BRIEF_S = 900.0
_APPROACH_S = np.array([180.0, -180.0])


class Visit(NamedTuple):
    """A visit, with its times in seconds."""

    start: float
    end: float
    lat: float
    lon: float
    utc_offset_min: int | None = None


class Gap(NamedTuple):
    """A time that no visit covers, with the numbers of the visits before and after it."""

    start: float
    end: float
    origin: int | None
    destination: int | None


class Journeys(NamedTuple):
    """All that is needed to find one person's trips."""

    fixes: pl.DataFrame
    visits: Sequence[Visit]
    """In order."""
    stated: Sequence[Stated]
    ignored: Ignored | None = None
    chapters: Sequence[Chapter] = (Chapter(),)
    """Those that are to be done. Each has the gaps that end in it."""
    ways: pl.DataFrame | None = None
    """What a map has near the fixes, as `store.maps.ways_near` gives it."""
    corrections: Sequence[Row] = ()
    """Those of modes, in order."""


def needs_fixes_since(visits: Sequence[Visit], chapter: Chapter) -> float:
    """Return the time in seconds of the first fix that counts for a chapter."""
    return _since(visits, next(gap for gap in _gaps(visits) if gap.end > chapter.since))


def _since(visits: Sequence[Visit], gap: Gap) -> float:
    """A logger may be silent for days of a visit, so its last fix may be as old as its start."""
    return -np.inf if gap.origin is None else visits[gap.origin].start - CHAPTERS.margin_s


def find_trips(journeys: Journeys) -> list[Row]:
    """Return the trips in order, as `cypher/pipeline/stages/trips/write.cypher` takes them, each with its `chapter`.

    Their `origin` and `destination` are numbers of visits.
    """
    gaps, trips = list(_gaps(journeys.visits)), []
    ends, ways = [gap.end for gap in gaps], Ways(journeys.ways)
    for chapter in journeys.chapters:
        if own := gaps[bisect(ends, chapter.since) : bisect(ends, chapter.until)]:
            since, until = _since(journeys.visits, own[0]), chapter.until + CHAPTERS.margin_s
            fixes = between(journeys.fixes, since, until)
            told = [each for each in journeys.stated if each.start < until and each.end >= since]
            found = _trips_in(own, journeys._replace(fixes=fixes, stated=told), ways)
            trips += [trip | {"chapter": chapter.key} for trip in found]
    return trips


def _trips_in(gaps: Sequence[Gap], journeys: Journeys, ways: Ways) -> Iterator[Row]:
    track, (first, last, _), step_s = true_track(Track.of(journeys.fixes))
    resting, stated = np.zeros((2, len(track.seconds)), np.bool_)
    for run in np.flatnonzero(track.seconds[last] - track.seconds[first] >= LONG_S):
        # Where no visit covers a long halt, as at an ignored place, the first and last minutes are still the way.
        since, until = np.searchsorted(track.seconds, track.seconds[[first[run], last[run]]] + _APPROACH_S)
        resting[max(since - 1, first[run]) : until] = True
    begins, ends = (np.array([each[side] for each in journeys.stated], float) for side in (0, 1))
    for one, after in np.searchsorted(track.seconds, np.column_stack([begins - 1, ends + 1])):
        stated[one : max(after - 1, one)] = True
    for start, end, origin, destination in gaps:
        told = [journeys.stated[row] for row in np.flatnonzero((begins < end) & (ends > start)).tolist()]
        parts: list[list[Leg]] = []
        for path, mode in stretches(track, start, end, step_s, resting, stated, ways):
            if not parts or path.seconds[0] - parts[-1][-1].path.seconds[-1] > _HOLE_S:
                parts.append([])
            parts[-1] += [Leg(path, mode, unseen=True)] if mode else legs_of(path, step_s, ways, told)
        for legs in parts:
            left, reached = origin if legs is parts[0] else None, destination if legs is parts[-1] else None
            before, behind = (None if each is None else journeys.visits[each]._asdict() for each in (left, reached))
            legs = corrected_modes(legs, before, behind, journeys.corrections)
            for shown, has_start, has_end in pieces(legs, before, behind, journeys.ignored):
                yield _trip(shown, track) | {
                    "utc_offset_min": _offset(shown[0], before),
                    "origin": _adjoining(journeys.visits, left, shown[0], 0) if has_start else None,
                    "destination": _adjoining(journeys.visits, reached, shown[-1], -1) if has_end else None,
                }


def _gaps(visits: Sequence[Visit]) -> Iterator[Gap]:
    before, since = None, -np.inf
    for number, visit in enumerate(visits):
        if visit.start > since:
            yield Gap(since, visit.start, before, number)
        if visit.end >= since:
            before, since = number, visit.end
    yield Gap(since, np.inf, before, None)


def _trip(legs: list[Leg], track: Track) -> Row:
    rows = [_leg(leg, track) for leg in legs]
    by_mode = {row["mode"]: sum(each["distance_m"] for each in rows if each["mode"] == row["mode"]) for row in rows}
    return {
        "start": rows[0]["start"],
        "end": rows[-1]["end"],
        "distance_m": sum(by_mode.values()),
        "mode": max(by_mode, key=by_mode.__getitem__),
        "legs": rows,
    }


def _adjoining(visits: Sequence[Visit], number: int | None, leg: Leg, point: int) -> int | None:
    """The visit at one end of a trip, unless the person may have been anywhere in between."""
    if number is None:
        return None
    visit = visits[number]
    soon = abs((visit.start if point else visit.end) - leg.path.seconds[point]) <= _HOLE_S
    return (
        number
        if soon or distances(to_points(visit.lat, visit.lon)[0], leg.path.points[point]) <= _AT_THE_DOOR_M
        else None
    )


def _offset(leg: Leg, origin: Row | None) -> int:
    """A trip is on the clock of the visit that it leaves, or else of where it starts."""
    (lat,), (lon,) = to_degrees(leg.path.points[:1])
    start = leg.path.seconds[0]
    clock = (
        (origin["lat"], origin["lon"], origin["start"], origin["utc_offset_min"]) if origin else (lat, lon, start, None)
    )
    return offset_on(clock_at(*clock), start)


def _leg(leg: Leg, track: Track) -> Row:
    line, (start, end) = leg.path.line.points, leg.path.seconds[[0, -1]].round().tolist()
    # The fixes just before and after a short leg bear it out too.
    assumed = assumed_in(start, end, track.seconds, [(start, end)] * (leg.stated or end - start <= _BRIEF_S))
    lat, lon = to_degrees(line)
    return {
        "start": round(start),
        "end": round(end),
        "observed_s": 0 if leg.unseen else observed_s(end - start, assumed),
        "mode": leg.mode,
        "stated": leg.stated,
        # An export may know the route between fixes that are far apart.
        "distance_m": round(max(surface_m(distances(line[1:], line[:-1])).sum(), leg.stated_m)),
        "lats": lat.round(6).tolist(),
        "lons": lon.round(6).tolist(),
    }
