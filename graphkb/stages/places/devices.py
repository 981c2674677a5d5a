"""Which of a person's devices was with them."""

import numpy as np
from numba import njit
from numpy.typing import NDArray

from graphkb.core.arrays import Floats, Indices
from graphkb.stages.places.track import apart

_MOVE_M = 300.0
_ELSEWHERE_M = 400.0
_HEAD_START_S = 3600.0
"""Where two devices travel apart, the one that travels most is the person's."""
_LONGEST_GAP_S = 48 * 3600.0


@njit(cache=True, nogil=True)
def carried(seconds: Floats, points: Floats, devices: Indices) -> NDArray[np.bool_]:
    """Which fixes to keep. Of two devices that are apart, the one that moved last is the one being carried."""
    count = devices.max() + 1
    moved, following, moves = np.full(len(seconds), -np.inf), np.full(len(seconds), -1), np.zeros(count)
    latest, resting = np.full(count, -1), np.full(count, -1)
    for fix in range(len(seconds)):
        device = devices[fix]
        if latest[device] < 0:
            resting[device] = fix
        else:
            following[latest[device]], moved[fix] = fix, moved[latest[device]]
        if apart(points, fix, points, resting[device]) > _MOVE_M:
            resting[device], moved[fix] = fix, seconds[fix]
            moves[device] += 1
        latest[device] = fix
    moved[devices == moves.argmax()] += _HEAD_START_S

    keep = np.ones(len(seconds), np.bool_)
    latest[:] = -1
    for fix in range(len(seconds)):
        latest[devices[fix]] = fix
        for before in latest:
            after = following[before]
            if before >= 0 and after >= 0 and moved[before] > moved[fix]:
                nearest = min(apart(points, fix, points, before), apart(points, fix, points, after))
                # A device that has been silent for long, or that turns up here next, says nothing against this fix.
                if nearest > _ELSEWHERE_M and seconds[after] - seconds[before] <= _LONGEST_GAP_S:
                    keep[fix] = False
    return keep
