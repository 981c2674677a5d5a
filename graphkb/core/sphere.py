"""Positions as points in space, in metres from the Earth's centre.

Means and short distances of such points are right everywhere, also at longitude 180 and the poles.
"""

import numpy as np
from numpy.typing import ArrayLike

from graphkb.core.arrays import Floats

EARTH_RADIUS_M = 6_371_000.0


def to_points(lat: ArrayLike, lon: ArrayLike) -> Floats:
    """Degrees to an array of shape (n, 3)."""
    phi, lam = np.radians(np.atleast_1d(np.asarray(lat, float))), np.radians(np.atleast_1d(np.asarray(lon, float)))
    across, points = EARTH_RADIUS_M * np.cos(phi), np.empty((len(phi), 3))
    np.multiply(across, np.cos(lam), points[:, 0])
    np.multiply(across, np.sin(lam), points[:, 1])
    np.multiply(EARTH_RADIUS_M, np.sin(phi), points[:, 2])
    return points


def to_degrees(points: Floats) -> tuple[Floats, Floats]:
    """Return the latitudes and longitudes of points, shaped (n, 3)."""
    x, y, z = points.T
    return np.degrees(np.arctan2(z, np.hypot(x, y))), np.degrees(np.arctan2(y, x))


def local_axes(origins: Floats) -> tuple[Floats, Floats]:
    """The directions east and north at each origin."""
    phi, lam = np.radians(to_degrees(origins))
    east = np.column_stack([-np.sin(lam), np.cos(lam), np.zeros(len(lam))])
    north = np.column_stack([-np.sin(phi) * np.cos(lam), -np.sin(phi) * np.sin(lam), np.cos(phi)])
    return east, north


def surface_m(chords: Floats) -> Floats:
    """Return the distances over the ground that go with straight ones."""
    return np.asarray(2 * EARTH_RADIUS_M * np.arcsin(np.minimum(chords / (2 * EARTH_RADIUS_M), 1)))


def distances(one: Floats, other: Floats) -> Floats:
    """Return the straight-line distances between points, in metres."""
    between = one - other
    return np.asarray(np.sqrt(np.einsum("...x,...x->...", between, between)))
