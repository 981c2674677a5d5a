"""The mode of a ride, by limits that follow from how vehicles move. No model is fitted, since none holds elsewhere."""

import numpy as np

from graphkb.core.arrays import Floats
from graphkb.core.sphere import distances
from graphkb.stages.trips.paths import Path

WALK_M_S, BIKE_M_S, E_BIKE_M_S, ROAD_M_S, RAIL_M_S = 2.6, 6.5, 8.5, 42.0, 100.0
"""The speed that each mode keeps below for nine tenths of its time."""
_BIKE_TOP_M_S = 10.0
_LEAST_FLIGHT_M = 50_000.0
_TRAIN_M_S, _BETWEEN_STATIONS_M_S, _UNDERGROUND_M_S = 15.0, 22.0, 7.0
_TURNS_SEEN_S = 70.0
_STREETS_M = 2000.0
_CORNER, _CORNERS_A_KM = np.radians(55), 0.2


def mode_of(ride: Path, step_s: float) -> str:
    """Return walk, bike, road, rail or air. `step_s` is the logger's usual time between fixes on a journey."""
    fast = ride.speed(0.9)
    if fast > RAIL_M_S and ride.net_m >= _LEAST_FLIGHT_M:
        return "air"
    if fast <= WALK_M_S:
        return "walk"
    # A slow bus has bursts of speed, and a quick cyclist keeps a steady pace.
    steady = ride.speed(0.5) >= 0.62 * fast
    if fast <= (E_BIKE_M_S if steady else BIKE_M_S) and ride.speed(0.98) <= _BIKE_TOP_M_S:
        return "bike"
    return "rail" if fast > ROAD_M_S or _runs_on_rails(ride, fast, step_s) else "road"


def _runs_on_rails(ride: Path, fast: float, step_s: float) -> bool:
    """A train goes fast, or loses the signal while it covers ground, and it turns no street corner.

    A car on a motorway is as fast and as straight, but it begins and ends in streets, and halts at no stations.
    """
    metres = distances(ride.points[1:], ride.points[:-1])
    hidden = (ride.steps_s > max(90, 3 * step_s)) & (ride.speeds >= _UNDERGROUND_M_S)
    underground = int(metres[hidden].sum() >= 0.4 * metres.sum())
    if step_s > _TURNS_SEEN_S or not (underground or fast >= _TRAIN_M_S):
        return False
    corners = _corners(ride)
    from_an_end = np.minimum(distances(corners, ride.points[0]), distances(corners, ride.points[-1]))
    phases = (ride.speeds >= _BETWEEN_STATIONS_M_S).astype(int) - (ride.speeds <= 3)
    departures = (np.diff(phases[phases != 0]) > 0).sum()
    # Where a track goes underground, its line is cut short, which may look like one corner.
    straight = len(corners) <= _CORNERS_A_KM * metres.sum() / 1000 + underground
    return bool(straight and ((from_an_end <= _STREETS_M).sum() <= underground or departures >= 3))


def _corners(ride: Path) -> Floats:
    """The points where the course turns sharply between two straight stretches. Turning right back is noise."""
    points = ride.outline(50).points
    sides = np.diff(points, axis=0)
    lengths = np.linalg.norm(sides, axis=1)
    cosines = (sides[1:] * sides[:-1]).sum(axis=1) / np.maximum(lengths[1:] * lengths[:-1], 1)
    sharp = (cosines < np.cos(_CORNER)) & (cosines > -0.8) & (np.minimum(lengths[1:], lengths[:-1]) >= 80)
    return np.asarray(points[1:-1][sharp])
