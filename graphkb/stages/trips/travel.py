"""The stretches between two visits in which the fixes show travel. The rest of that time is unknown."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from graphkb.core.arrays import Floats, runs_of
from graphkb.core.sphere import distances
from graphkb.stages.places.track import Track
from graphkb.stages.trips.paths import Path

_BRIEF_S = 600.0
_TUNNEL_S, _TUNNEL_M_S = 2 * 3600.0, 4.0
_FLIGHT_M, _FLIGHT_M_S = 250_000.0, 40.0
_FASTEST_M_S = 400.0
_LEAST_M = 100.0


def is_flight(seconds: Floats, metres: Floats) -> NDArray[np.bool_]:
    """Say of each silence whether nothing on the ground could have covered its distance."""
    return (metres >= _FLIGHT_M) & (metres >= _FLIGHT_M_S * seconds)


def stretches(
    track: Track, start: float, end: float, step_s: float, resting: NDArray[np.bool_], stated: NDArray[np.bool_]
) -> Iterator[Path]:
    """Yield the travel between the end of one visit and the start of the next.

    The time from one fix to the next is travel if it is brief, if the distance needs most of it, or if an export has
    `stated` so. It is not if the person is `resting`. Both say that of each fix of the track.
    """
    first = max(int(np.searchsorted(track.seconds, start, side="right")) - 1, 0)
    after = min(int(np.searchsorted(track.seconds, end)) + 1, len(track.seconds))
    if after - first < 2:
        return
    seconds, points = np.clip(track.seconds[first:after], start, end), track.points[first:after]
    steps_s, metres = np.diff(seconds), distances(points[1:], points[:-1])
    known = steps_s <= np.clip(2.5 * step_s, _BRIEF_S, 3 * _BRIEF_S)
    known |= (steps_s <= _TUNNEL_S) & (metres >= _TUNNEL_M_S * steps_s) | is_flight(steps_s, metres)
    known &= ~resting[first : after - 1] & (metres <= _FASTEST_M_S * (steps_s + 60))
    for one, last in runs_of(known | stated[first : after - 1]):
        own = slice(one, last + 1)
        if seconds[last] - seconds[one] >= 1 and distances(points[own], points[one]).max() >= _LEAST_M:
            yield Path.through(seconds[own], points[own])
