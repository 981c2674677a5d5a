"""The loops over fixes in which each step needs the one before, so that NumPy cannot do them.

Numba compiles them at their first use. They only read and write single numbers, in arrays that the caller made, since
anything more takes it seconds to compile.
"""

import math

import numpy as np
from numba import njit
from numpy.typing import NDArray

from graphkb.core.arrays import Floats, Indices

_compiled = njit(cache=True, nogil=True, error_model="numpy")


@_compiled
def apart(points: Floats, one: int, others: Floats, other: int) -> float:
    """Return the metres between a row of `points` and a row of `others`."""
    x, y, z = points[one, 0] - others[other, 0], points[one, 1] - others[other, 1], points[one, 2] - others[other, 2]
    return math.sqrt(x * x + y * y + z * z)


@_compiled
def group(points: Floats, radius_m: float, starts: NDArray[np.bool_], centres: Floats) -> None:
    """Add to `starts` each fix that is far from the mean of its run so far. `centres` gets the runs' means."""
    run, size = -1, 0
    for fix in range(len(points)):
        if starts[fix] or apart(points, fix, centres, run) > radius_m:
            starts[fix], run, size = True, run + 1, 0
        size += 1
        for axis in range(3):
            centres[run, axis] += (points[fix, axis] - centres[run, axis]) / size


@_compiled
def anchor(seconds: Floats, points: Floats, distance_m: float, time_s: float, moves: NDArray[np.bool_]) -> None:
    """Keep in `moves` only the fixes that are far, in space and in time, from the last one kept, or from the first."""
    last = 0
    for fix in range(len(seconds)):
        if moves[fix] and apart(points, last, points, fix) > distance_m and seconds[fix] - seconds[last] > time_s:
            last = fix
        else:
            moves[fix] = False


@_compiled
def walk_away(points: Floats, centres: Floats, distance_m: float, limits: Indices, fixes: Indices) -> None:
    """Move each of `fixes` towards its limit, until it is that far from its centre."""
    for row in range(len(fixes)):
        while fixes[row] != limits[row] and apart(points, fixes[row], centres, row) < distance_m:
            fixes[row] += 1 if limits[row] > fixes[row] else -1
