"""A stretch of travel as times and points, and what can be measured of it in spite of noise."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import shapely

from graphkb.core.arrays import Floats, Indices
from graphkb.core.sphere import distances, local_axes

_STEP_S = 10.0
_PACE_S = 30.0
_FAST_M_S = 5.0
_LEAST_NOISE_M = 4.0
_SAMPLES = 50


@dataclass(frozen=True)
class Path:
    """At least two points, in order of time. Step i leads from point i to the next."""

    seconds: Floats
    points: Floats

    @classmethod
    def through(cls, seconds: Floats, points: Floats) -> "Path":
        """Return the path through some fixes. Those within ten seconds are averaged, which evens out their errors."""
        slot = np.floor((seconds - seconds[0]) / _STEP_S)
        slot[0], slot[-1] = -1, np.inf
        first = np.flatnonzero(np.diff(slot, prepend=-2))
        counts = np.diff(first, append=len(slot))
        times, means = np.add.reduceat(seconds, first) / counts, np.add.reduceat(points, first) / counts[:, None]
        distinct = np.diff(times, prepend=-np.inf) > 0
        return cls(times[distinct], means[distinct])

    def at(self, moments: Floats) -> Floats:
        """Return the positions at these times."""
        return np.column_stack([np.interp(moments, self.seconds, axis) for axis in self.points.T])

    def between(self, start: float, end: float) -> "Path":
        """Return the part from one time to a later one."""
        inside = (self.seconds > start) & (self.seconds < end)
        moments = np.concatenate([[start], self.seconds[inside], [end]])
        return Path(moments, self.at(moments))

    @property
    def duration_s(self) -> float:
        """The time from the start to the end."""
        return float(self.seconds[-1] - self.seconds[0])

    @cached_property
    def steps_s(self) -> Floats:
        """The length of each step."""
        return np.diff(self.seconds)

    @cached_property
    def noise_m(self) -> float:
        """How far a point typically lies off the line between its neighbours, where those are close in time."""
        span = self.steps_s[:-1] + self.steps_s[1:]
        share = (self.steps_s[:-1] / np.maximum(span, 1e-3))[:, None]
        off = distances(self.points[1:-1], self.points[:-2] * (1 - share) + self.points[2:] * share)[span <= 150]
        return max(float(np.quantile(off, 0.3)), _LEAST_NOISE_M) if len(off) else _LEAST_NOISE_M

    @cached_property
    def speeds(self) -> Floats:
        """The speed in each step, in metres a second, over enough time around it that noise counts for little."""
        speeds = self._speeds_over(_PACE_S)
        if (longer_s := min(2.5 * self.noise_m, 4 * _PACE_S)) <= _PACE_S:
            return speeds
        # At speed, what looks like noise is braking and turning, which a longer time would hide.
        steadier = self._speeds_over(longer_s)
        return np.where(steadier > _FAST_M_S, speeds, steadier)

    def _speeds_over(self, seconds: float) -> Floats:
        middle, half = self.seconds[:-1] + self.steps_s / 2, np.maximum(self.steps_s, seconds) / 2
        start, end = np.maximum(middle - half, self.seconds[0]), np.minimum(middle + half, self.seconds[-1])
        return np.asarray(distances(self.at(start), self.at(end)) / np.maximum(end - start, 1e-3))

    def speed(self, quantile: float) -> float:
        """Return the speed that this share of the time is below."""
        order = np.argsort(self.speeds)
        return float(self.speeds[order[np.searchsorted(np.cumsum(self.steps_s[order]), quantile * self.duration_s)]])

    @cached_property
    def samples(self) -> tuple[Indices, Floats]:
        """Points that are evenly spread along the way, and the step in which each lies."""
        along = np.append(0, np.cumsum(distances(self.points[1:], self.points[:-1])))
        marks = (np.arange(_SAMPLES) + 0.5) / _SAMPLES * along[-1]
        steps = np.clip(np.searchsorted(along, marks) - 1, 0, len(along) - 2)
        return steps, np.column_stack([np.interp(marks, along, axis) for axis in self.points.T])

    @cached_property
    def net_m(self) -> float:
        """The straight distance from the start to the end."""
        return float(distances(self.points[0], self.points[-1]))

    def outline(self, tolerance_m: float) -> "Path":
        """Return the path without the points that lie within a tolerance of it (Douglas and Peucker, 1973)."""
        east, north = local_axes(self.points[len(self.points) // 2][None])
        rows = np.arange(len(self.points))
        line = shapely.linestrings(self.points @ east[0], self.points @ north[0], rows)
        kept = shapely.get_coordinates(shapely.simplify(line, tolerance_m, preserve_topology=False), include_z=True)
        rows = np.unique(np.concatenate([[0, rows[-1]], kept[:, 2].astype(np.int64)]))
        return Path(self.seconds[rows], self.points[rows])

    @cached_property
    def line(self) -> "Path":
        """The course that was travelled, without the zigzag of noise."""
        return self.outline(min(4 * self.noise_m, 100))
