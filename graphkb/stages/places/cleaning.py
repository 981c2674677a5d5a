"""Dropping the fixes that do not show where the person was."""

import numpy as np
from numpy.typing import NDArray

from graphkb.core.arrays import Floats, Indices, runs_of
from graphkb.core.sphere import distances
from graphkb.stages.places.devices import carried, one_at_a_time
from graphkb.stages.places.track import Track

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
        track, devices = track.only(steady), devices[steady]
        with_them = carried(track.seconds, track.points, devices)
        track = track.only(with_them)
        track = track.only(one_at_a_time(track.seconds, devices[with_them]))
    # What is left after one pass may show further jumps.
    for _ in range(2):
        before, track = track, track.only(_without_jumps(track.seconds, track.points))
        if track is before:
            break
    return track


def _without_jumps(seconds: Floats, points: Floats) -> NDArray[np.bool_]:
    """Which fixes to keep.

    The track is cut into runs at every long step. A run after which the track returns to where it was is a detour.
    One detour is dropped if nobody could have made it; a row of them is two devices, or two ideas of the position,
    taking turns. Speed alone condemns no fix, so a train or a flight stays.
    """
    keep = np.ones(len(seconds), np.bool_)
    steps_m = distances(points[1:], points[:-1])
    starts = np.flatnonzero(steps_m > _JUMP_M) + 1
    first, after = starts[:-1], starts[1:]
    out_m, back_m = steps_m[first - 1], steps_m[after - 1]
    returns = distances(points[first - 1], points[after]) < 0.5 * np.minimum(out_m, back_m)
    # Too fast to be real, or one fix that nothing confirms.
    impossible = out_m > _IMPOSSIBLE_M_S * (seconds[first] - seconds[first - 1])
    impossible |= back_m > _IMPOSSIBLE_M_S * (seconds[after] - seconds[after - 1])
    impossible |= (after - first == 1) & (seconds[after] - seconds[first - 1] < _BRIEF_S)
    for run, end in runs_of(returns & (seconds[after - 1] - seconds[first] < _BRIEF_S)):
        if end - run >= 3:
            # The runs at both ends are long ones, or there would be more detours.
            for each in range(run + _is_carried(points, first[run:end], after[run:end] - 1), end, 2):
                keep[first[each] : after[each]] = False
        elif impossible[run]:
            keep[first[run] : after[run]] = False
    return keep


def _is_carried(points: Floats, first: Indices, last: Indices) -> bool:
    """Of two tracks that take turns, whether the newcomer is the person's: it travels, while the other lies still."""
    newcomer, other = (distances(points[last[side::2]], points[first[side]]).max() for side in (0, 1))
    steady = distances(points[last[:-2:2]], points[first[2::2]]) < _JUMP_M / 2
    return bool(newcomer > max(other, _JUMP_M / 2) and steady.mean() >= 0.5)
