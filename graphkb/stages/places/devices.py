"""Which of a person's devices was with them."""

import numpy as np
from numpy.typing import NDArray

from graphkb.core.arrays import Floats, Indices
from graphkb.core.sphere import distances
from graphkb.stages.places import loops

_MOVE_M = 300.0
_ELSEWHERE_M = 400.0
_HEAD_START_S = 3600.0
"""Where two devices travel apart, the one that travels most is the person's."""
_LONGEST_GAP_S = 48 * 3600.0
_REPORTING_S = 150.0


def carried(seconds: Floats, points: Floats, devices: Indices) -> NDArray[np.bool_]:
    """Which fixes to keep. Of two devices that are apart, the one that moved last is the one being carried."""
    by_device = [np.flatnonzero(devices == device) for device in np.unique(devices)]
    moved, travels = np.empty(len(seconds)), []
    for own in by_device:
        moves = np.ones(len(own), np.bool_)
        loops.anchor(seconds[own], points[own], _MOVE_M, -1.0, moves)
        moved[own] = np.maximum.accumulate(np.where(moves, seconds[own], -np.inf))
        travels.append(moves.sum())
    moved[by_device[np.argmax(travels)]] += _HEAD_START_S

    keep = np.ones(len(seconds), np.bool_)
    for own in by_device:
        # Each fix that lies between two of a device that moved later.
        fixes, before, after = (
            np.arange(own[0], own[-1]),
            *(np.repeat(each, np.diff(own)) for each in (own[:-1], own[1:])),
        )
        # A device that has been silent for long, or that turns up here next, says nothing against a fix.
        doubted = (moved[before] > moved[fixes]) & (seconds[after] - seconds[before] <= _LONGEST_GAP_S)
        fixes, before, after = fixes[doubted], before[doubted], after[doubted]
        nearest = np.minimum(distances(points[fixes], points[before]), distances(points[fixes], points[after]))
        keep[fixes[nearest > _ELSEWHERE_M]] = False
    return keep


def one_at_a_time(seconds: Floats, devices: Indices) -> NDArray[np.bool_]:
    """Which fixes to keep. While the device with the most fixes is reporting, the others add only their errors."""
    keep, better = np.ones(len(seconds), np.bool_), np.array([-np.inf, np.inf])
    for device in np.argsort(-np.bincount(devices), kind="stable"):
        own = np.flatnonzero(devices == device)
        after = np.searchsorted(better, seconds[own])
        keep[own] = better[after] - better[after - 1] > _REPORTING_S
        better = np.union1d(better, seconds[own[keep[own]]])
    return keep
