"""From one person's fixes and check-ins to visits, by any method. Nothing here touches the graph."""

import dataclasses
import math
from collections.abc import Sequence
from datetime import tzinfo
from typing import NamedTuple

import numpy as np
import polars as pl

from graphkb.core.settings import PlaceSettings
from graphkb.core.sphere import to_points
from graphkb.core.zones import clock_at, offset_on
from graphkb.stages.places import thesis
from graphkb.stages.places.assumed import assumed_in
from graphkb.stages.places.checkins import with_checkins
from graphkb.stages.places.footprints import visits_of
from graphkb.stages.places.stays import STILL_S, find_stays
from graphkb.stages.places.track import Track
from graphkb.store.chapters import Chapter, Chapters, between
from graphkb.store.files import CLOSED_VISITS
from graphkb.store.stages import PLACES

CHAPTERS = Chapters(CLOSED_VISITS, days=45, margin_s=7 * 86_400, method=f"{PLACES.version}")
"""The margin is longer than any silence that counts as a stay."""
_OFFSETS = dict.fromkeys(["utc_offset_min", "end_offset_min"], pl.Int64)


class Movements(NamedTuple):
    """All that is needed to find one person's visits."""

    fixes: pl.DataFrame
    checkins: pl.DataFrame
    settings: PlaceSettings
    earlier: Sequence[pl.DataFrame] = ()
    """The visits of the chapters that are done."""
    chapters: Sequence[Chapter] = (Chapter(),)
    """The others. The thesis's methods take their thresholds from the whole log, and have no chapters."""


def resumes_at(earlier: Sequence[pl.DataFrame]) -> float:
    """Return the time in seconds up to which these visits tell all."""
    return float(earlier[-1]["told_until"][-1]) if earlier else -math.inf


def find_visits(movements: Movements) -> pl.DataFrame:
    """Columns as `footprints.VISITS`, with the offsets, `assumed` and `chapter`, and with `cell` for method G."""
    fixes, checkins, settings, earlier, chapters = movements
    if settings.method != "default":
        visits = _with_offsets(_by_thesis(track := Track.of(fixes), settings), fixes, checkins)
        return _with_assumed(visits, track, checkins.clear()).with_columns(chapter=pl.lit(None, pl.String))
    found = list(earlier)
    for chapter in chapters:
        # A chapter with no visit leaves its time to the next.
        if len(visits := _of_chapter(fixes, checkins, found, chapter)) or chapter.key is None:
            found.append(visits)
    return pl.concat(found, rechunk=True)


def _of_chapter(
    fixes: pl.DataFrame, checkins: pl.DataFrame, earlier: Sequence[pl.DataFrame], chapter: Chapter
) -> pl.DataFrame:
    """The visits that end in a chapter. It hands over to the next halfway between two stays, so that none is cut."""
    since = resumes_at(earlier)
    fixes = between(fixes, since - CHAPTERS.margin_s, chapter.until + CHAPTERS.margin_s)
    track, visited = Track.of(fixes), [to_points(each["lat"], each["lon"]) for each in earlier]
    stays = find_stays(track, np.concatenate([np.empty((0, 3)), *visited]))
    stays = dataclasses.replace(stays, start=np.maximum(stays.start, since))
    stays = stays.only(stays.end - stays.start >= STILL_S)
    own, until = stays.only(stays.end <= chapter.until), chapter.until
    if len(own) < len(stays):
        until = (own.end[-1] + stays.start[len(own)]) / 2 if len(own) else min(stays.start[0], until)
    checkins = between(checkins, since, until)
    visits = _with_offsets(with_checkins(visits_of(own), checkins, track), fixes, checkins)
    visits = _with_assumed(visits, stays.track, checkins)
    return visits.with_columns(chapter=pl.lit(chapter.key, pl.String), told_until=pl.lit(until, pl.Float64))


def _by_thesis(track: Track, settings: PlaceSettings) -> pl.DataFrame:
    if settings.method == "G":
        stays, cells = thesis.grid_stays(track, settings.size_m)
        return visits_of(stays).with_columns(cell=cells)
    visits = visits_of(thesis.threshold_stays(track, "V" if settings.method == "AIF" else settings.method))
    if settings.method == "AIF" and len(visits):
        west, south, east, north = np.array(visits["bounds_m"].to_list()).T
        return visits.filter(thesis.aif_filter(np.hypot(east - west, north - south), visits["fixes"].to_numpy()))
    return visits


def _with_offsets(visits: pl.DataFrame, fixes: pl.DataFrame, checkins: pl.DataFrame) -> pl.DataFrame:
    """Local time as a file states it at the start of a visit, else by the zone at its position."""
    stated = pl.concat(
        [
            frame.drop_nulls("utc_offset_min").select("time", pl.col("utc_offset_min").cast(pl.Int64))
            for frame in (fixes, checkins)
        ]
    ).sort("time", maintain_order=True)
    visits = visits.sort("start", "end", maintain_order=True).join_asof(
        stated, left_on="start", right_on="time", strategy="nearest", tolerance="5m"
    )
    timed = visits.select("lat", "lon", pl.col("start", "end").dt.epoch("s"), "utc_offset_min")
    offsets = [offsets_of(clock_at(lat, lon, start, said), start, end) for lat, lon, start, end, said in timed.rows()]
    return visits.drop("time", "utc_offset_min").hstack(pl.DataFrame(offsets, _OFFSETS))


def offsets_of(clock: tzinfo, start: float, end: float) -> dict[str, int]:
    """Return a visit's offsets from UTC. They differ if the clocks change during it."""
    return dict(zip(_OFFSETS, (offset_on(clock, start), offset_on(clock, end)), strict=True))


def _with_assumed(visits: pl.DataFrame, track: Track, checkins: pl.DataFrame) -> pl.DataFrame:
    reported = checkins.drop_nulls("end").select(pl.col("time", "end").dt.epoch("ms") / 1000).to_numpy()
    assumed = [
        assumed_in(start, end, track.seconds, reported[(reported[:, 0] < end) & (reported[:, 1] > start)].tolist())
        for start, end in visits.select(pl.col("start", "end").dt.epoch("ms") / 1000).iter_rows()
    ]
    return visits.with_columns(assumed=pl.Series(assumed, dtype=pl.List(pl.Int64)))
