"""The ground that each stay covers."""

import numpy as np
import polars as pl
import shapely

from graphkb.core.sphere import local_axes, to_degrees
from graphkb.stages.places.track import Stays
from graphkb_loaders.batches import TIME

MIN_SIDE_M = 10.0
"""A third of all rectangles would otherwise have no area, and overlap nothing."""
_SAMPLE = 64
_PRECISE_WITHIN_M = 20.0

VISITS: dict[str, pl.DataType] = {
    "start": TIME,
    "end": TIME,
    "lat": pl.Float64(),
    "lon": pl.Float64(),
    "fixes": pl.Int64(),
    "bounds_m": pl.List(pl.Float64),
    "radius_m": pl.Float64(),
    "precise": pl.Boolean(),
    "source": pl.String(),
    "venue": pl.String(),
    "category": pl.String(),
}
"""`bounds_m` is west, south, east and north of the centre; `radius_m` is that of the smallest circle around the fixes;
a `precise` visit has fixes throughout, close together."""


def visits_of(stays: Stays) -> pl.DataFrame:
    """Return a row for each stay, with its times, centre and extent."""
    if not len(stays):
        return pl.DataFrame(schema=VISITS)
    # Fixes spread evenly over each stay, in metres east and north of its centre.
    moments = np.linspace(stays.start, stays.end, _SAMPLE, axis=1)
    chosen = np.searchsorted(stays.track.seconds, moments, side="right") - 1
    chosen = np.clip(chosen, stays.first[:, None], stays.last[:, None])
    chosen[:, 0], chosen[:, -1] = stays.first, stays.last
    offsets = stays.track.points[chosen] - stays.centres[:, None]
    plane = np.stack([np.einsum("sfx,sx->sf", offsets, axis) for axis in local_axes(stays.centres)], axis=-1)

    hulls = shapely.convex_hull(shapely.linestrings(plane))
    core = shapely.box(-MIN_SIDE_M / 2, -MIN_SIDE_M / 2, MIN_SIDE_M / 2, MIN_SIDE_M / 2)
    footprints = shapely.convex_hull(shapely.geometrycollections(np.column_stack([hulls, np.full(len(hulls), core)])))
    distinct = (np.diff(chosen, axis=1) > 0).sum(axis=1) + 1
    close = np.quantile(np.linalg.norm(plane, axis=-1), 0.75, axis=1) <= _PRECISE_WITHIN_M
    lat, lon = to_degrees(stays.centres)
    return pl.DataFrame(
        {
            "start": pl.Series(np.round(stays.start).astype(np.int64) * 1_000_000).cast(TIME),
            "end": pl.Series(np.round(stays.end).astype(np.int64) * 1_000_000).cast(TIME),
            "lat": lat.round(7),
            "lon": lon.round(7),
            "fixes": stays.last - stays.first + 1,
            "bounds_m": shapely.bounds(footprints).round(1).tolist(),
            "radius_m": shapely.minimum_bounding_radius(footprints).round(1),
            "precise": close & (distinct >= 8),
        }
    ).select(pl.all(), source=pl.lit("fixes"), venue=pl.lit(None, pl.String), category=pl.lit(None, pl.String))
