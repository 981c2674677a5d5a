"""Dropping the fixes that do not show where the person was."""

import numpy as np
from numba import njit
from numpy.typing import NDArray

from graphkb.core.arrays import Floats, Indices
from graphkb.stages.places.devices import carried
from graphkb.stages.places.track import Track, apart

GOOD_ACCURACY_M = 100.0
USABLE_ACCURACY_M = 200.0
"""A fix between the two is used only where the logger has nothing better for `_LONELY_S` either way."""
_LONELY_S = 600.0
_JUMP_M = 400.0
_IMPOSSIBLE_M_S = 70.0
_BRIEF_S = 1500.0


def clean(track: Track) -> Track:
    """Return a track without its poor fixes, those of devices that were left behind, and its jumps."""
    good = ~(track.accuracy > GOOD_ACCURACY_M)
    fair = np.flatnonzero(~good & (track.accuracy <= USABLE_ACCURACY_M))
    if len(fair):
        times = np.concatenate([[-np.inf], track.seconds[good], [np.inf]])
        after = np.searchsorted(times, track.seconds[fair])
        good[fair] = np.minimum(times[after] - track.seconds[fair], track.seconds[fair] - times[after - 1]) > _LONELY_S
    track = track.only(good)
    if (devices := track.devices) is not None and len(track.seconds):
        steady = np.ones(len(track.seconds), np.bool_)
        for device in np.unique(devices):
            own = np.flatnonzero(devices == device)
            steady[own] = _without_jumps(track.seconds[own], track.points[own])
        track = track.only(steady)
        track = track.only(carried(track.seconds, track.points, devices[steady]))
    # What is left after one pass may show further jumps.
    for _ in range(2):
        before, track = track, track.only(_without_jumps(track.seconds, track.points))
        if track is before:
            break
    return track


@njit(cache=True, nogil=True)
def _without_jumps(seconds: Floats, points: Floats) -> NDArray[np.bool_]:
    """Which fixes to keep.

    The track is cut into runs at every long step. A run after which the track returns to where it was is a detour.
    One detour is dropped if nobody could have made it; a row of them is two devices, or two ideas of the position,
    taking turns. Speed alone condemns no fix, so a train or a flight stays.
    """
    keep = np.ones(len(seconds), np.bool_)
    starts = np.array(
        [i for i in range(len(seconds) + 1) if i == 0 or i == len(seconds) or apart(points, i, points, i - 1) > _JUMP_M]
    )
    run = 1
    while run < len(starts) - 2:
        after = run
        while after < len(starts) - 2 and _is_detour(seconds, points, starts[after], starts[after + 1]):
            after += 1
        if after - run >= 3:
            # The runs at both ends are long ones, or there would be more detours.
            visitor_carried = _is_carried(points, starts, run, after)
            for each in range(run, after):
                if ((each - run) % 2 == 0) != visitor_carried:
                    keep[starts[each] : starts[each + 1]] = False
        elif after > run and _is_impossible(seconds, points, starts[run], starts[run + 1]):
            keep[starts[run] : starts[run + 1]] = False
            after = run + 2
        run = max(after, run + 1)
    return keep


@njit(cache=True, nogil=True)
def _is_detour(seconds: Floats, points: Floats, first: int, after: int) -> bool:
    out, back = apart(points, first - 1, points, first), apart(points, after - 1, points, after)
    returns = apart(points, first - 1, points, after) < 0.5 * min(out, back)
    return bool(returns and seconds[after - 1] - seconds[first] < _BRIEF_S)


@njit(cache=True, nogil=True)
def _is_impossible(seconds: Floats, points: Floats, first: int, after: int) -> bool:
    """Whether a detour is too fast to be real, or is one fix that nothing confirms."""
    out = apart(points, first - 1, points, first) > _IMPOSSIBLE_M_S * (seconds[first] - seconds[first - 1])
    back = apart(points, after - 1, points, after) > _IMPOSSIBLE_M_S * (seconds[after] - seconds[after - 1])
    lone = after - first == 1 and seconds[after] - seconds[first - 1] < _BRIEF_S
    return bool(out or back or lone)


@njit(cache=True, nogil=True)
def _is_carried(points: Floats, starts: Indices, run: int, after: int) -> bool:
    """Of two tracks that take turns, whether the newcomer is the person's: it travels, while the other lies still."""
    reach = np.zeros(2)
    steady = 0
    for each in range(run, after):
        side = (each - run) % 2
        reach[side] = max(reach[side], apart(points, starts[each + 1] - 1, points, starts[run + side]))
        if side == 0 and each + 2 < after:
            steady += 1 if apart(points, starts[each + 1] - 1, points, starts[each + 2]) < _JUMP_M / 2 else -1
    return bool(reach[0] > max(reach[1], _JUMP_M / 2) and steady >= 0)
