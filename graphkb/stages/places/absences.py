"""Positions that nobody could have reached or left in time: false absences from a stay, and stale fixes."""

import numpy as np
from numpy.typing import NDArray
from scipy.spatial import KDTree

from graphkb.core.arrays import Floats, Indices
from graphkb.core.sphere import distances
from graphkb.stages.places.track import Track

_SAME_SPOT_M = 150.0
_RESTING_S = 330.0
_STRAY_FIXES = 2
_STRAY_M = 1000.0
"""How far a position from a neighbour's Wi-Fi or a mast is commonly off."""
_REPEAT_M = 2.0
_SLOW_RIDE_M_S, _LONGEST_RIDE_S = 5.0, 3600.0


def quickest_s(metres: Floats) -> Floats:
    """Return the least time that anyone needs from rest to rest: through a town, by fast train, or by air."""
    return np.minimum(30 + np.minimum(metres, 5000) / 20 + np.maximum(metres - 5000, 0) / 70, 1200 + metres / 300)


def real_fixes(track: Track, first: Indices, last: Indices, centres: Floats, step_s: float) -> NDArray[np.bool_]:
    """Which fixes to keep, given the runs of fixes at one spot and the logger's usual step on a journey."""
    keep = np.ones(len(track.seconds), np.bool_)
    lasts = np.diff(track.seconds[first], append=track.seconds[-1:])
    resting = np.flatnonzero((lasts[:-2] >= _RESTING_S) | (lasts[2:] >= _RESTING_S)) + 1
    runs = resting[distances(centres[resting - 1], centres[resting + 1]) <= _SAME_SPOT_M]
    metres = distances(centres[runs], centres[runs - 1])
    runs, metres = runs[metres > _SAME_SPOT_M], metres[metres > _SAME_SPOT_M]

    out = track.seconds[first[runs]] - track.seconds[last[runs - 1]] < quickest_s(metres)
    back = track.seconds[first[runs + 1]] - track.seconds[last[runs]] < quickest_s(metres)
    # One impossible step may be a stale fix before a real visit, unless the same spot has shown itself to be false.
    leapt = out & back & (metres > 2 * _SAME_SPOT_M)
    fixes = last[runs] - first[runs] + 1
    on_the_way = (np.minimum(metres, _STRAY_M) / 1.4 + metres / 10) / step_s
    stray = (fixes <= _STRAY_FIXES) & ((on_the_way >= 3) | ((fixes == 1) & (metres <= _STRAY_M)))
    between_rests = np.minimum(lasts[runs - 1], lasts[runs + 1]) >= _RESTING_S
    detours = runs[between_rests | out | back]
    if len(known := _far_side(runs[leapt], detours, lasts)):
        leapt |= (out | back) & (KDTree(centres[known]).query(centres[runs])[0] <= _SAME_SPOT_M)
    for run in _far_side(runs[leapt | stray & between_rests], detours, lasts):
        keep[first[run] : last[run] + 1] = False
    return keep


def _far_side(suspects: Indices, detours: Indices, lasts: Floats) -> Indices:
    """Where two spots take turns, each looks like an absence from the other. The one reached by a journey is true."""
    false = []
    for turns in np.split(detours, np.flatnonzero(np.diff(detours) > 1) + 1) if len(suspects) else ():
        before, after = turns[0] - 1, turns[-1] + 1
        if before > 0 or after < len(lasts) - 1:
            true_side = before if before > 0 else after
        else:
            true_side = int(lasts[1::2].sum() > lasts[::2].sum())
        false += [run for run in turns if (run - true_side) % 2]
    return np.intersect1d(suspects, np.array(false, np.int64))


def without_stale(track: Track) -> Track:
    """A phone with no signal repeats its last position, and then leaps to where it has got to. Drop those repeats."""
    keep, metres = np.ones(len(track.seconds), np.bool_), distances(track.points[1:], track.points[:-1])
    far = np.flatnonzero(metres > _STRAY_M)
    for leap in far[track.seconds[far + 1] - track.seconds[far] < quickest_s(metres[far])].tolist():
        set_off = track.seconds[leap + 1] - min(metres[leap] / _SLOW_RIDE_M_S, _LONGEST_RIDE_S)
        while leap and metres[leap - 1] < _REPEAT_M and track.seconds[leap] > set_off:
            keep[leap], leap = False, leap - 1
    return track.only(keep)
