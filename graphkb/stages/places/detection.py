"""From one person's fixes and check-ins to visits, by any method. Nothing here touches the graph."""

from typing import NamedTuple

import numpy as np
import polars as pl

from graphkb.core.settings import PlaceSettings
from graphkb.core.zones import zone_offset
from graphkb.stages.places import thesis
from graphkb.stages.places.checkins import with_checkins
from graphkb.stages.places.footprints import visits_of
from graphkb.stages.places.stays import find_stays
from graphkb.stages.places.track import Track


class Movements(NamedTuple):
    """All that is needed to find one person's visits."""

    fixes: pl.DataFrame
    checkins: pl.DataFrame
    settings: PlaceSettings


def find_visits(movements: Movements) -> pl.DataFrame:
    """Columns as `footprints.VISITS`, with `utc_offset_min`, and with `cell` for method G."""
    fixes, checkins, settings = movements
    track = Track.of(fixes)
    if settings.method == "default":
        visits = with_checkins(visits_of(find_stays(track)), checkins, track)
    elif settings.method == "G":
        stays, cells = thesis.grid_stays(track, settings.size_m)
        visits = visits_of(stays).with_columns(cell=cells)
    else:
        visits = visits_of(thesis.threshold_stays(track, "V" if settings.method == "AIF" else settings.method))
        if settings.method == "AIF" and len(visits):
            west, south, east, north = np.array(visits["bounds_m"].to_list()).T
            visits = visits.filter(thesis.aif_filter(np.hypot(east - west, north - south), visits["fixes"].to_numpy()))
    return _with_offsets(visits, fixes, checkins)


def _with_offsets(visits: pl.DataFrame, fixes: pl.DataFrame, checkins: pl.DataFrame) -> pl.DataFrame:
    """Local time as a file states it at the start of a visit, else by the zone at its position."""
    stated = pl.concat(
        [
            frame.drop_nulls("utc_offset_min").select("time", pl.col("utc_offset_min").cast(pl.Int64))
            for frame in (fixes, checkins)
        ]
    ).sort("time")
    visits = visits.sort("start", "end").join_asof(
        stated, left_on="start", right_on="time", strategy="nearest", tolerance="5m"
    )
    offsets = [
        zone_offset(lat, lon, start) if offset is None else offset
        for lat, lon, start, offset in visits.select("lat", "lon", "start", "utc_offset_min").iter_rows()
    ]
    return visits.drop("time").with_columns(utc_offset_min=pl.Series(offsets, dtype=pl.Int64))
