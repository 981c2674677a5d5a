"""The thesis's stay detectors (7.3.1 to 7.3.3), with the repairs that `docs/places.md` lists."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from graphkb.core.arrays import Floats, Indices
from graphkb.core.sphere import EARTH_RADIUS_M, distances, to_degrees
from graphkb.stages.places import loops
from graphkb.stages.places.track import Stays, Track

DISTANCE_M = 50.0
TIME_S = 50.0
ACCURACY_M = 30.0
AREA_M = 3000.0
_SPEED_ACCURACY_M = 10.0
_TOLERANCE = 0.1
# Table 7.3: what must exceed its threshold, beside the distance, for a stay to end.
VARIANTS = {
    "S": (),
    "T": ("time",),
    "V": ("time", "speed"),
    "A": ("time", "speed", "acceleration"),
    "H": ("time", "speed", "heading"),
    "AH": ("time", "speed", "acceleration", "heading"),
}


@dataclass(frozen=True)
class Motion:
    """For each fix, measured over the step that led to it: metres a second, their change a second, and radians."""

    speed: Floats
    acceleration: Floats
    heading: Floats

    @classmethod
    def of(cls, track: Track) -> "Motion":
        """Work out the motion between each fix and the next."""
        steps, seconds = np.diff(track.points, axis=0), np.diff(track.seconds)
        speed = distances(steps, np.zeros(3)) / seconds
        # Equation 7.2: an accurate fix's own speed counts for half.
        instant = (track.speed[1:] + track.speed[:-1]) / 2
        speed = np.where((track.accuracy[1:] <= _SPEED_ACCURACY_M) & ~np.isnan(instant), (speed + instant) / 2, speed)
        turn = np.arctan2(np.linalg.norm(np.cross(steps[:-1], steps[1:]), axis=1), (steps[:-1] * steps[1:]).sum(axis=1))
        padded = (
            np.concatenate([np.zeros(len(track.seconds) - len(each)), each])
            for each in (speed, np.abs(np.diff(speed)) / seconds[1:], turn)
        )
        return cls(*padded)


def threshold(values: Floats) -> float:
    """A user's median, of the values that are not zero."""
    moving = values[values > 1e-9]
    return float(np.median(moving)) if len(moving) else 0.0


def usable(track: Track) -> Track:
    """Return the fixes that the thesis accepts, at most one for each moment."""
    track = track.only(~(track.accuracy > ACCURACY_M))
    return track.only(np.diff(track.seconds, prepend=-np.inf) > 0)


def threshold_stays(track: Track, variant: str) -> Stays:
    """Algorithm 2."""
    track = usable(track)
    motion, tests = Motion.of(track), VARIANTS[variant]
    exceeds = {name: values > threshold(values) for name, values in vars(motion).items() if name in tests}
    starts = np.logical_and.reduce([np.ones(len(track.seconds), bool), *exceeds.values()])
    loops.anchor(track.seconds, track.points, DISTANCE_M, TIME_S if "time" in tests else -1.0, starts)
    starts[:1] = True
    # A fix that is passed at speed joins no stay, unless it begins one.
    candidates = starts | ~exceeds.get("speed", np.zeros(len(starts), bool))
    return _runs(track.only(candidates), starts[candidates])


def _runs(track: Track, starts: NDArray[np.bool_]) -> Stays:
    first = np.flatnonzero(starts)
    last = np.append(first[1:], len(starts))[: len(first)] - 1
    sums = np.add.reduceat(track.points, first) if len(first) else track.points
    return Stays(track, first, last, track.seconds[first], track.seconds[last], sums / (last - first + 1)[:, None])


def grid_stays(track: Track, cell_m: float) -> tuple[Stays, Indices]:
    """Method G: a stay is a run of fixes in one cell of a fixed grid. Also returns each stay's cell."""
    track = usable(track)
    lat, lon = np.radians(to_degrees(track.points))
    row = np.floor(lat * EARTH_RADIUS_M / cell_m)
    column = np.floor(lon * EARTH_RADIUS_M * np.cos((row + 0.5) * cell_m / EARTH_RADIUS_M) / cell_m)
    cells = (row * 10**7 + column).astype(np.int64)
    stays = _runs(track, np.diff(cells, prepend=cells[:1] - 1) != 0)
    stays = stays.only(stays.end - stays.start > TIME_S)
    return stays, cells[stays.first]


def max3consec(intensities: Indices) -> int:
    """The highest intensity that three stays in a row share, as those along a steady journey do; else 0."""
    if len(intensities) < 3:
        return 0
    triples = np.lib.stride_tricks.sliding_window_view(intensities, 3)
    highest, lowest = triples.max(axis=1), triples.min(axis=1)
    return int(highest[highest - lowest <= _TOLERANCE * highest].max(initial=0))


def aif_filter(diagonals_m: Floats, intensities: Indices) -> NDArray[np.bool_]:
    """Algorithm 3, lines 9 to 11."""
    return (diagonals_m < AREA_M) & (intensities > max3consec(intensities))
