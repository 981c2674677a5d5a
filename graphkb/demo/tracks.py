"""A simulator: from a diary of known stays to the fixes that a logger would record."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import polars as pl

from graphkb.core.arrays import Floats
from graphkb.core.sphere import distances, local_axes, to_degrees, to_points
from graphkb_loaders.batches import TIME

Position = tuple[float, float]
"""A latitude and a longitude."""


@dataclass(frozen=True)
class Stop:
    """Times are seconds since 1970. Between two stops the person moves at an even speed."""

    place: str
    lat: float
    lon: float
    start: float
    end: float
    way: tuple[Position, ...] = ()
    """The corners on the way here. With none, it is a straight line."""


@dataclass(frozen=True)
class Logger:
    """How an invented phone records its position."""

    interval_s: float = 30
    noise_m: float = 10
    silent_indoors: bool = False
    """Records nothing from a minute into each stop of 20 minutes or more until just after it."""
    jump_share: float = 0
    """Of fixes that land kilometres away."""
    moving_s: float | None = None
    """The time between fixes on a journey, if that is shorter."""


def offset(lat: float, lon: float, east_m: float, north_m: float) -> Position:
    """Return the latitude and longitude that lie so many metres east and north of a position."""
    origin = to_points(lat, lon)
    east, north = local_axes(origin)
    lats, lons = to_degrees(origin + east_m * east + north_m * north)
    return float(lats[0]), float(lons[0])


def travel_s(one: Position, other: Position) -> float:
    """On foot up to a kilometre, and faster the further it is."""
    metres = float(distances(to_points(*one), to_points(*other))[0])
    return metres / 1.4 if metres <= 1000 else 700 + (metres - 1000) / (8 if metres < 20_000 else 35)


def metres_along(line: Sequence[Position]) -> Floats:
    """Return how far along a line each of its positions is."""
    points = to_points(*np.array(line).T)
    return np.append(0, distances(points[1:], points[:-1]).cumsum())


def _course(stops: Sequence[Stop]) -> Iterator[tuple[float, float, float]]:
    """The time, latitude and longitude of each arrival, departure and corner."""
    for last, stop in pairwise([stops[0], *stops]):
        if stop.way:
            metres = metres_along([(last.lat, last.lon), *stop.way, (stop.lat, stop.lon)])
            moments = last.end + (stop.start - last.end) * metres[1:-1] / metres[-1]
            yield from ((moment, *corner) for moment, corner in zip(moments, stop.way, strict=True))
        yield from ((moment, stop.lat, stop.lon) for moment in (stop.start, stop.end))


def record(stops: Sequence[Stop], logger: Logger, random: np.random.Generator) -> pl.DataFrame:
    """Columns: time, lat, lon, accuracy_m."""
    moments, lats, lons = np.array(list(_course(stops))).T
    corners = to_points(lats, lons)
    seconds = np.arange(moments[0], moments[-1], logger.interval_s)
    seconds = np.round(seconds + random.uniform(0, 0.2, len(seconds)) * logger.interval_s)
    if logger.moving_s:
        moving = [np.arange(last.end, stop.start, logger.moving_s) for last, stop in pairwise(stops)]
        seconds = np.union1d(seconds, np.concatenate(moving).round())
    if logger.silent_indoors:
        for stop in stops:
            if stop.end - stop.start >= 1200:
                seconds = seconds[(seconds < stop.start + 60) | (seconds > stop.end + 30)]
    points = np.column_stack([np.interp(seconds, moments, corners[:, axis]) for axis in range(3)])
    errors = random.normal(0, logger.noise_m, (len(seconds), 2))
    jumps = random.random(len(seconds)) < logger.jump_share
    errors[jumps] = random.choice([-1, 1], (jumps.sum(), 2)) * random.uniform(1000, 5000, (jumps.sum(), 2))
    east, north = local_axes(points)
    lat, lon = to_degrees(points + errors[:, :1] * east + errors[:, 1:] * north)
    return pl.DataFrame(
        {
            "time": pl.Series((seconds * 1e6).astype(np.int64)).cast(TIME),
            "lat": lat.round(7),
            "lon": lon.round(7),
            "accuracy_m": np.round(logger.noise_m * random.uniform(1, 2, len(seconds))),
        }
    )
