"""The stretches between two visits in which the person travelled. The rest of that time is unknown."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from graphkb.core.arrays import Floats, runs_of
from graphkb.core.sea import at_sea
from graphkb.core.sphere import distances, surface_m, to_degrees
from graphkb.stages.places.absences import quickest_s
from graphkb.stages.places.habits import COLD_START_M
from graphkb.stages.places.stays import LONG_WEEKEND_S
from graphkb.stages.places.track import Track
from graphkb.stages.trips.modes import AFLOAT, FLIGHT_M_S, WALK_M_S
from graphkb.stages.trips.paths import Path
from graphkb.stages.trips.ways import Ways

_BRIEF_S, _STROLL_M_S = 600.0, 0.6
_TUNNEL_S, _TUNNEL_M_S = 2 * 3600.0, WALK_M_S
_FLIGHT_M, _ONLY_BY_AIR_M = 250_000.0, 2_500_000.0
_BY_LAND_M_S, _BY_SEA_M_S = 40.0, 12.0
"""Nobody gets from door to door faster than this without flying."""
_LEAST_S, _LEAST_M, _STALE_M = 30.0, 100.0, 300.0


class Stretch(NamedTuple):
    """Travel with no break."""

    path: Path
    mode: str | None = None
    """Set where no fix saw any of it, so that its time is assumed too."""


def stretches(
    track: Track,
    start: float,
    end: float,
    step_s: float,
    resting: NDArray[np.bool_],
    stated: NDArray[np.bool_],
    ways: Ways,
) -> Iterator[Stretch]:
    """Yield the travel between the end of one visit and the start of the next.

    The time from one fix to the next is travel if it is brief, if the distance needs most of it, or if an export has
    `stated` so. It is not if the person is `resting`. Both say that of each fix of the track.
    """
    first = max(int(np.searchsorted(track.seconds, start, side="right")) - 1, 0)
    after = min(int(np.searchsorted(track.seconds, end)) + 1, len(track.seconds))
    if after - first < 2:
        return
    rows = first + _without_leaps(track.seconds[first:after], track.points[first:after])
    seconds, points = np.clip(track.seconds[rows], start, end), track.points[rows]
    steps_s, metres = np.diff(seconds), distances(points[1:], points[:-1])
    speeds = metres / np.maximum(steps_s, 1)
    keeps_pace = _beside(speeds).min(axis=0) >= speeds / 2
    known = steps_s <= np.where(speeds >= _STROLL_M_S, 3 * _BRIEF_S, np.clip(2.5 * step_s, _BRIEF_S, 3 * _BRIEF_S))
    known |= (speeds >= _TUNNEL_M_S) & (
        (steps_s <= _TUNNEL_S) & (metres < _FLIGHT_M) | keeps_pace & (speeds >= _BY_LAND_M_S / 2)
    )
    possible = ~_leaps(steps_s, metres)
    known = known & possible & ~resting[rows[:-1]] | stated[rows[:-1]]
    unseen = ~known & possible & (metres >= COLD_START_M) & (steps_s <= LONG_WEEKEND_S) & (steps_s > _BRIEF_S)
    for one, last in sorted([*runs_of(known), *((step, step + 1) for step in np.flatnonzero(unseen).tolist())]):
        own = slice(one, last + 1)
        if unseen[one]:
            yield _unseen(Path(seconds[own], points[own]), ways)
        elif seconds[last] - seconds[one] >= _LEAST_S and distances(points[own], points[one]).max() >= _LEAST_M:
            yield Stretch(Path.through(seconds[own], points[own]))


def _unseen(silence: Path, ways: Ways) -> Stretch:
    """A journey that was not logged is put at the start of its silence, and takes as long as such a distance does."""
    metres, way = float(surface_m(np.array(silence.net_m))), silence.samples[1]
    on_the_ground_s = metres * np.where(at_sea(*to_degrees(way)), 1 / _BY_SEA_M_S, 1 / _BY_LAND_M_S).mean()
    by_air_s = 3600 + metres / 220
    if metres >= _ONLY_BY_AIR_M or (metres >= _FLIGHT_M and silence.duration_s < on_the_ground_s):
        mode, takes_s = "air", by_air_s
    elif metres < _FLIGHT_M and ways.on_water(way) >= AFLOAT:
        mode, takes_s = "boat", _BRIEF_S + on_the_ground_s
    else:
        mode, takes_s = "unknown", min(_BRIEF_S + metres / 15, by_air_s)
    return Stretch(Path(silence.seconds[0] + np.array([0, min(takes_s, silence.duration_s)]), silence.points), mode)


def _beside(speeds: Floats) -> Floats:
    padded = np.pad(speeds, 1)
    return np.array([padded[:-2], padded[2:]])


def _leaps(steps_s: Floats, metres: Floats) -> NDArray[np.bool_]:
    """Which steps are far too quick for someone who is not at speed before or after them."""
    speeds = metres / np.maximum(steps_s, 1)
    at_speed = (_beside(speeds).max(axis=0) >= speeds / 2) & (speeds <= FLIGHT_M_S)
    return np.asarray((metres > _STALE_M) & (steps_s < quickest_s(metres) / 2) & ~at_speed)


def _without_leaps(seconds: Floats, points: Floats) -> NDArray[np.int64]:
    """The rows to keep. A position that leaps was stuck before or after, so the ride gets the time of those fixes."""
    keep, metres = np.ones(len(seconds), np.bool_), distances(points[1:], points[:-1])
    for leap in np.flatnonzero(_leaps(np.diff(seconds), metres)).tolist():
        one, other, needs_s = leap, leap + 1, metres[leap] / (_BY_LAND_M_S / 2)
        while one and seconds[other] - seconds[one] < needs_s and distances(points[one - 1], points[leap]) < _STALE_M:
            one -= 1
        while (
            other + 1 < len(seconds)
            and seconds[other] - seconds[one] < needs_s
            and distances(points[other + 1], points[leap + 1]) < _STALE_M
        ):
            other += 1
        keep[one + 1 : other] = False
    return np.flatnonzero(keep)
