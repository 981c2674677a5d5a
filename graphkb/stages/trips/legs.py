"""Cutting a trip into legs. People walk or wait between two vehicles, so that is where one leg ends."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from graphkb.core.arrays import runs_of
from graphkb.core.sphere import distances
from graphkb.stages.trips.modes import WALK_M_S, mode_of
from graphkb.stages.trips.paths import Path
from graphkb.stages.trips.ways import Ways

_RIDE_M, _RIDE_S = 250.0, 60.0
_CHANGE_M, _CHANGE_S = 100.0, 180.0
_JAM_S, _STATION_S = 300.0, 420.0
_LEAST_S = 60.0
_BRISK_M_S = 1.9


class Leg(NamedTuple):
    """A part of a trip in one mode."""

    path: Path
    mode: str
    stated: bool = False
    stated_m: float = 0.0
    unseen: bool = False


class Stated(NamedTuple):
    """A leg as an export gives it, with its times in seconds."""

    start: float
    end: float
    mode: str
    distance_m: float | None


def legs_of(path: Path, step_s: float, ways: Ways, stated: Sequence[Stated] = ()) -> list[Leg]:
    """Return legs that cover a stretch of travel. Those that are `stated`, in order of their start, come first."""
    legs: list[Leg] = []
    reached, end = float(path.seconds[0]), float(path.seconds[-1])
    for each in stated:
        since, until = max(each.start, reached), min(each.end, end)
        if until - since < min(_LEAST_S, path.duration_s / 2):
            continue
        if since - reached >= _LEAST_S:
            legs += _inferred(path.between(reached, since), step_s, ways)
        else:
            since = reached
        reached = until if end - until >= _LEAST_S else end
        whole = until - since >= 0.8 * (each.end - each.start)
        legs.append(Leg(path.between(since, reached), each.mode, True, whole * (each.distance_m or 0.0)))
    if reached < end:
        legs += _inferred(path.between(reached, end) if legs else path, step_s, ways)
    return _joined(path, legs, step_s, ways)


def _inferred(path: Path, step_s: float, ways: Ways) -> Iterator[Leg]:
    riding = path.speeds > WALK_M_S
    for first, after in runs_of(~riding):
        seconds, metres = _extent(path, first, after)
        changes = seconds >= _CHANGE_S
        # A halt at a light or a stop belongs to the ride.
        halts = not changes and first > 0 and after < len(riding)
        # So does a slow stretch that is still too brisk for walking, or a pace near the limit would be cut to pieces.
        riding[first:after] = halts or (after - first < len(riding) and metres > _BRISK_M_S * seconds)
    for first, after in runs_of(riding):
        fast_s = path.steps_s[first:after][path.speeds[first:after] > WALK_M_S].sum()
        riding[first:after] = _extent(path, first, after)[1] >= _RIDE_M and fast_s >= min(_RIDE_S, path.duration_s)
    for first, after in runs_of(~riding):
        # A few seconds of getting going, or of drawing up, are no walk.
        riding[first:after] = _extent(path, first, after)[0] < min(_LEAST_S, path.duration_s)
    for first, after in sorted(runs_of(riding) + runs_of(~riding)):
        part = Path(path.seconds[first : after + 1], path.points[first : after + 1])
        on_foot = not riding[first] and part.net_m <= _CHANGE_M + WALK_M_S * part.duration_s
        yield Leg(part, "walk" if on_foot else mode_of(part, step_s, ways))


def _joined(path: Path, legs: list[Leg], step_s: float, ways: Ways) -> list[Leg]:
    """Make one leg of neighbours in the same mode, also across a traffic jam or a long halt at a station."""
    joined: list[Leg] = []
    for leg in legs:
        if len(joined) > 1 and joined[-1][1:3] == ("walk", False):
            before, pause = joined[-2], joined[-1].path
            at_a_station = pause.net_m < _CHANGE_M and pause.duration_s < _STATION_S
            if at_a_station and {before[1:3], leg[1:3]} == {("road", False), ("rail", False)}:
                whole = path.between(before.path.seconds[0], leg.path.seconds[-1])
                if mode_of(whole, step_s, ways) == "rail":
                    joined[-2], leg = before._replace(mode="rail"), leg._replace(mode="rail")
            if joined[-2].mode == leg.mode and (at_a_station or pause.duration_s < _JAM_S):
                joined.pop()
        if joined and joined[-1].mode == leg.mode:
            before = joined.pop()
            both = path.between(before.path.seconds[0], leg.path.seconds[-1])
            leg = Leg(both, leg.mode, before.stated or leg.stated, before.stated_m + leg.stated_m)
        joined.append(leg)
    return joined


def _extent(path: Path, first: int, after: int) -> tuple[float, float]:
    """How long some steps take, and how far they lead from their start."""
    reach = np.max(distances(path.points[first : after + 1], path.points[first]))
    return float(path.seconds[after] - path.seconds[first]), float(reach)
