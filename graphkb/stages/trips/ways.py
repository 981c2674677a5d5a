"""What a ride runs along: the rails, tunnels, ferry routes and waters of a loaded map, and the sea."""

from functools import cached_property

import numpy as np
import polars as pl
import shapely
from numpy.typing import NDArray
from scipy.spatial import KDTree

from graphkb.core.arrays import Floats
from graphkb.core.sea import at_sea
from graphkb.core.sphere import to_degrees, to_points
from graphkb_loaders.maps.openstreetmap import FERRY, RAILS, TUNNEL, WATER

_SPACING_DEGREES = 0.0002
_BY_A_ROUTE_M = 150.0


class Ways:
    """Answers for points of the shape (n, 3). With no map, only the sea is known."""

    def __init__(self, features: pl.DataFrame | None = None) -> None:
        self._features, self._lines = features, dict[str, KDTree]()

    def _shapes(self, kind: str) -> NDArray[np.object_]:
        stored = np.empty(0, object) if self._features is None else self._features.filter(kind=kind)["shape"].to_numpy()
        return np.asarray(shapely.from_wkb(stored))

    def _beside(self, kind: str, points: Floats, most_m: float) -> NDArray[np.bool_]:
        if kind not in self._lines:
            lon, lat = shapely.get_coordinates(shapely.segmentize(self._shapes(kind), _SPACING_DEGREES)).T
            self._lines[kind] = KDTree(to_points(lat, lon), balanced_tree=False)
        return np.asarray(self._lines[kind].query(points, distance_upper_bound=most_m)[0] < np.inf)

    @cached_property
    def _waters(self) -> shapely.STRtree:
        return shapely.STRtree(self._shapes(WATER))

    def on_water(self, points: Floats) -> float:
        """Return the share of points that are afloat. Shores are rough, so some must be well out at sea to count."""
        lat, lon = to_degrees(points)
        afloat = at_sea(lat, lon)
        afloat &= afloat.any() and at_sea(lat, lon, offshore_km=1).mean() >= 0.25
        if self._features is not None:
            afloat |= self._beside(FERRY, points, _BY_A_ROUTE_M)
            afloat[self._waters.query(shapely.points(lon, lat), "within")[0]] = True
        return float(afloat.mean())

    def on_rails(self, points: Floats, within_m: float, tunnels: bool) -> NDArray[np.bool_]:
        """Say of each point whether it is by rails in the open, or also by those in tunnels."""
        if self._features is None:
            return np.zeros(len(points), np.bool_)
        kinds = (RAILS, TUNNEL) if tunnels else (RAILS,)
        return np.asarray(np.any([self._beside(kind, points, within_m) for kind in kinds], axis=0))
