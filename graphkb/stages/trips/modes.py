"""The mode of a ride, by what it runs along and by how vehicles move. A fitted model would not hold elsewhere."""

import numpy as np
from numpy.typing import NDArray

from graphkb.core.arrays import Floats
from graphkb.core.sphere import distances
from graphkb.stages.trips.paths import Path
from graphkb.stages.trips.ways import Ways

WALK_M_S, BIKE_M_S, E_BIKE_M_S, BOAT_M_S, ROAD_M_S, RAIL_M_S, FLIGHT_M_S = 2.6, 6.5, 8.5, 22.0, 42.0, 100.0, 400.0
"""The speed that each mode keeps below for nine tenths of its time."""
AFLOAT = _ALONG = 0.7
"""The share of its way that a ride must have on water, or by rails."""
_ALL_ALONG = 0.9
"""The same for one that moves as a bicycle does, since cyclists use streets with trams too."""
_BIKE_TOP_M_S = 10.0
_LEAST_FLIGHT_M = 50_000.0
_TRAIN_M_S, _BETWEEN_STATIONS_M_S, _UNDERGROUND_M_S = 15.0, 22.0, 7.0
_TURNS_SEEN_S = 70.0
_STREETS_M = 2000.0
_BY_RAILS_M, _BY_A_STATION_M = 50.0, 200.0
_CORNER, _CORNERS_A_KM = np.radians(55), 0.2


def mode_of(ride: Path, step_s: float, ways: Ways) -> str:
    """Return walk, bike, road, rail, boat or air. `step_s` is the logger's usual time between fixes on a journey."""
    fast = max(ride.speed(0.9), ride.net_m / ride.duration_s)
    if fast > RAIL_M_S and ride.net_m >= _LEAST_FLIGHT_M:
        return "air"
    if fast <= WALK_M_S:
        return "walk"
    steps, samples = ride.samples
    silent = ride.steps_s > max(90, 3 * step_s)
    seen = np.sum(ride.steps_s[~silent & (ride.speeds > WALK_M_S)]) >= 60
    # A slow bus has bursts of speed, and a quick cyclist keeps a steady pace. A cyclist does not lose the sky.
    steady = ride.speed(0.5) >= 0.62 * fast
    cycles = fast <= (E_BIKE_M_S if steady else BIKE_M_S) and ride.speed(0.98) <= _BIKE_TOP_M_S
    if not seen and silent[steps].mean() >= _ALONG:
        cycles, hidden = False, silent
    else:
        hidden = silent & (ride.speeds >= _UNDERGROUND_M_S)
    if _by_rails(ride, silent, ways) >= (_ALL_ALONG if cycles and steady else _ALONG):
        return "rail"
    if fast <= BOAT_M_S and ways.on_water(samples) >= AFLOAT:
        return "boat"
    if cycles:
        return "bike"
    return "rail" if fast > ROAD_M_S or _moves_as_a_train(ride, fast, step_s, hidden) else "road"


def _by_rails(ride: Path, silent: NDArray[np.bool_], ways: Ways) -> float:
    """The share of the way. Good fixes above a tunnel are a car's. A silent step needs only both its ends by a line."""
    steps, samples = ride.samples
    ends = ways.on_rails(ride.points, _BY_A_STATION_M, tunnels=True)
    along = np.where(silent[steps], ends[steps] & ends[steps + 1], ways.on_rails(samples, _BY_RAILS_M, tunnels=False))
    return float(along.mean())


def _moves_as_a_train(ride: Path, fast: float, step_s: float, hidden: NDArray[np.bool_]) -> bool:
    """A train goes fast, or loses the signal while it covers ground, and it turns no street corner.

    A car on a motorway is as fast and as straight, but it begins and ends in streets, and halts at no stations.
    """
    underground = hidden[ride.samples[0]].mean() >= 0.4
    if step_s > _TURNS_SEEN_S or not (underground or fast >= _TRAIN_M_S):
        return False
    corners, metres = _corners(ride), distances(ride.points[1:], ride.points[:-1])
    if underground:
        # Where a track goes underground, its line is cut short, which looks like a corner.
        mouths = ride.points[np.append(hidden, False) | np.append(False, hidden)]
        corners = corners[distances(corners[:, None], mouths).min(axis=1) > _BY_A_STATION_M]
    from_an_end = np.minimum(distances(corners, ride.points[0]), distances(corners, ride.points[-1]))
    phases = (ride.speeds >= _BETWEEN_STATIONS_M_S).astype(int) - (ride.speeds <= 3)
    departures = (np.diff(phases[phases != 0]) > 0).sum()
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
