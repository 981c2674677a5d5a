"""Keeping trips from leading to the places that a person has asked to ignore.

A trip that calls at one loses its part within a circle: the line, and also the time and the distance, which would tell
how far the line went on. Lines that all ended at one distance from the place would point at it. So the circle lies off
centre, and its size differs from trip to trip. A trip that only passes stays whole, since a gap would mark the place.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from graphkb.core.arrays import Floats, runs_of
from graphkb.core.hashing import key_of
from graphkb.core.sphere import distances, local_axes, to_points
from graphkb.core.types import Row
from graphkb.stages.trips.legs import Leg
from graphkb.stages.trips.paths import Path

_MARGIN_M = 100.0
"""No line that is cut comes nearer than this to the edge of the place."""
_OFF_CENTRE_M, _WIDER_M = (120.0, 200.0), (0.0, 100.0)
_HALT_S, _HALT_M = 120.0, 40.0
_DETOUR = 1.5
"""The way round a corner is up to 1.41 times the straight distance."""
_LEAST_M = 100.0


class Ignored(NamedTuple):
    """One person's ignored places, each with a circle around it. Points have the shape (n, 3)."""

    places: Floats
    size_m: float
    centres: Floats
    radii_m: Floats


class Piece(NamedTuple):
    """What is left of a trip, and whether it still has the trip's own start and end."""

    legs: list[Leg]
    has_start: bool
    has_end: bool


def ignored_places(corrections: Sequence[Row], size_m: float) -> Ignored | None:
    """Each correction has its `action`, and as `spots` the positions that it concerns. A merged place goes whole."""
    spots = [spot for each in corrections if each["action"] == "ignore" for spot in each["spots"]]
    merged = [each["spots"] for each in corrections if each["action"] == "merge"]
    while joined := [pair for pair in merged if spots and _between(_points(pair), _points(spots)).min() <= size_m]:
        spots += [spot for pair in joined for spot in pair if spot not in spots]
        merged = [pair for pair in merged if pair not in joined]
    if not spots:
        return None
    places = _points(spots)
    angle, off_m = np.array(
        [_random(*spot).uniform([0, _OFF_CENTRE_M[0]], [2 * np.pi, _OFF_CENTRE_M[1]]) for spot in spots]
    ).T
    east, north = local_axes(places)
    centres = places + off_m[:, None] * (np.cos(angle)[:, None] * east + np.sin(angle)[:, None] * north)
    return Ignored(places, size_m, centres, off_m + size_m + _MARGIN_M)


def pieces(legs: list[Leg], origin: Row | None, destination: Row | None, ignored: Ignored | None) -> list[Piece]:
    """Return what may be shown of a trip between two visits, which have their `lat` and `lon`."""
    if ignored is None:
        return [Piece(legs, True, True)]
    whole = Path(
        *(np.concatenate(each) for each in zip(*((leg.path.seconds, leg.path.points) for leg in legs), strict=True))
    )
    owners = np.repeat(np.arange(len(legs)), [len(leg.path.seconds) for leg in legs])
    ignored = ignored._replace(
        radii_m=ignored.radii_m + _random(round(float(whole.points.sum()), 2)).uniform(*_WIDER_M)
    )

    near = _between(whole.points, ignored.places).min(axis=1) <= ignored.size_m
    calls = near & (distances(whole.at(whole.seconds + _HALT_S), whole.points) < _HALT_M)
    calls &= whole.seconds + _HALT_S <= whole.seconds[-1]
    for last in np.flatnonzero(np.diff(owners)):
        calls[last : last + 2] |= near[last] or whole.steps_s[last] > 0
    for end, visit in ((0, origin), (-1, destination)):
        at_visit = visit and distances(to_points(visit["lat"], visit["lon"])[0], whole.points[end]) <= ignored.size_m
        calls[end] |= not at_visit

    hidden = np.zeros(len(owners), np.bool_)
    for first, after in runs_of(_depths(whole.points, ignored).max(axis=1) > 0):
        around = slice(max(first - 1, 0), after + 1)
        turns_back = near[first:after].any() and _is_detour(Path(whole.seconds[around], whole.points[around]))
        hidden[first:after] = turns_back or calls[first:after].any()
    if not hidden.any():
        return [Piece(legs, True, True)]
    left = (
        Piece(list(_shown(legs, owners, first, after, ignored)), first == 0, after == len(owners))
        for first, after in runs_of(~hidden)
    )
    return [piece for piece in left if sum(_length_m(leg.path) for leg in piece.legs) >= _LEAST_M]


def _shown(legs: list[Leg], owners: NDArray[np.int64], first: int, after: int, ignored: Ignored) -> Iterator[Leg]:
    """The legs between two of a trip's points. Each point belongs to the leg that `owners` says."""
    for number in range(owners[first], owners[after - 1] + 1):
        leg, start = legs[number], int(np.searchsorted(owners, number))
        count = len(leg.path.seconds)
        since, until = max(first - start, 0), min(after - start, count)
        course = list(zip(leg.path.seconds[since:until], leg.path.points[since:until], strict=True))
        course = (_edge(leg.path, since, since - 1, ignored) if since else []) + course
        course += _edge(leg.path, until - 1, until, ignored) if until < count else []
        path = Path(*map(np.array, zip(*course, strict=True)))
        if path.duration_s >= 1:
            share = min(_length_m(path) / max(_length_m(leg.path), 1), 1)
            yield leg if until - since == count else leg._replace(path=path, stated_m=share * leg.stated_m)


def _edge(path: Path, outside: int, inside: int, ignored: Ignored) -> list[tuple[float, Floats]]:
    """Where a step enters a circle. It is turned towards the centre, or long steps would point at the place."""
    circle = int(_depths(path.points[[inside]], ignored).argmax())
    centre, axes = ignored.centres[circle], np.concatenate(local_axes(ignored.centres[[circle]]))
    outward = axes @ (path.points[outside] - centre)
    point = centre + (ignored.radii_m[circle] + 1) * outward / np.linalg.norm(outward) @ axes
    share = min(distances(path.points[outside], point) / distances(path.points[outside], path.points[inside]), 1)
    seconds = share * (path.seconds[inside] - path.seconds[outside])
    usable = abs(seconds) >= 1 and _depths(point[None], ignored).max() <= 0
    return [(path.seconds[outside] + seconds, point)] * bool(usable)


def _is_detour(path: Path) -> bool:
    return _length_m(path.outline(_HALT_M)) > _DETOUR * path.net_m


def _length_m(path: Path) -> float:
    return float(distances(path.points[1:], path.points[:-1]).sum())


def _depths(points: Floats, ignored: Ignored) -> Floats:
    """How far each point lies within each circle."""
    return ignored.radii_m - _between(points, ignored.centres)


def _between(points: Floats, others: Floats) -> Floats:
    return distances(points[:, None], others[None])


def _points(spots: Sequence[Sequence[float]]) -> Floats:
    return to_points(*zip(*spots, strict=True))


def _random(*secrets: float) -> np.random.Generator:
    """The same data gives the same trips, and only what is hidden tells which numbers were drawn."""
    return np.random.default_rng(int(key_of(*secrets), 16))
