"""A simulator: from a diary of known stays to the fixes that a logger would record."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from graphkb.core.sphere import distances, local_axes, to_degrees, to_points
from graphkb_loaders.batches import TIME


@dataclass(frozen=True)
class Stop:
    """Times are seconds since 1970. Between two stops the person moves in a straight line."""

    place: str
    lat: float
    lon: float
    start: float
    end: float


@dataclass(frozen=True)
class Logger:
    """How an invented phone records its position."""

    interval_s: float = 30
    noise_m: float = 10
    silent_indoors: bool = False
    """Records nothing from a minute into each stop of 20 minutes or more until just after it."""
    jump_share: float = 0
    """Of fixes that land kilometres away."""


def offset(lat: float, lon: float, east_m: float, north_m: float) -> tuple[float, float]:
    """Return the latitude and longitude that lie so many metres east and north of a position."""
    origin = to_points(lat, lon)
    east, north = local_axes(origin)
    lats, lons = to_degrees(origin + east_m * east + north_m * north)
    return float(lats[0]), float(lons[0])


def travel_s(one: tuple[float, float], other: tuple[float, float]) -> float:
    """On foot up to a kilometre, and faster the further it is."""
    metres = float(distances(to_points(*one), to_points(*other))[0])
    return metres / 1.4 if metres <= 1000 else 700 + (metres - 1000) / (8 if metres < 20_000 else 35)


def record(stops: Sequence[Stop], logger: Logger, random: np.random.Generator) -> pl.DataFrame:
    """Columns: time, lat, lon, accuracy_m."""
    moments = np.array([moment for stop in stops for moment in (stop.start, stop.end)])
    corners = np.repeat(to_points([stop.lat for stop in stops], [stop.lon for stop in stops]), 2, axis=0)
    seconds = np.arange(moments[0], moments[-1], logger.interval_s)
    seconds = np.round(seconds + random.uniform(0, 0.2, len(seconds)) * logger.interval_s)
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
