"""A person's visits as they have added, deleted and retimed them. Times are in milliseconds."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from graphkb.core.sphere import distances, to_points
from graphkb.core.types import Row
from graphkb.core.zones import clock_at
from graphkb.stages.places.assumed import assumed_in
from graphkb.stages.places.checkins import visit_at
from graphkb.stages.places.detection import offsets_of
from graphkb.stages.places.merging import venue_key
from graphkb.stages.places.stays import STILL_S
from graphkb.stages.places.track import Track
from graphkb.store.frames import to_frame, to_rows

_AT_THE_PLACE_M = 350.0
_AMONG_OTHERS_MS = 7 * 86_400_000


def corrected_visits(visits: pl.DataFrame, corrections: Sequence[Row], track: Track) -> pl.DataFrame:
    """Each correction takes away the visits at its spot in the time that it `was`, and puts one in its own time."""
    rows = found = to_rows(visits)
    for each in corrections:
        there = [row for row in rows if _is_at(row, each)]
        venue = next((row["venue"] for row in there if row["venue"] and each["venue_key"]), None)
        model = visit_at(each | {"venue": venue, "category": None}, each["start"], each["start"])
        model["utc_offset_min"] = each["utc_offset_min"]
        if each["was_start"] is not None:
            taken = [row for row in there if _meets(row, each["was_start"], each["was_end"])]
            model = max(taken, key=lambda row: row["end"] - row["start"], default=model)
            rows = _without(rows, taken, each["was_start"], each["was_end"], track)
        # With no record of those days, the correction waits for them to be loaded again.
        start, end = each["start"], each["end"]
        if start is not None and any(_meets(row, start - _AMONG_OTHERS_MS, end + _AMONG_OTHERS_MS) for row in found):
            rows = _without(rows, [row for row in rows if _meets(row, start, end)], start, end, track)
            rows.append(_during(model, start, end, track) | {"source": "person"})
    return to_frame(sorted(rows, key=lambda row: (row["start"], row["end"])), visits.schema)


def _is_at(visit: Row, correction: Row) -> bool:
    near = distances(*(to_points(each["lat"], each["lon"])[0] for each in (visit, correction))) <= _AT_THE_PLACE_M
    return bool(near) and len({venue_key(visit["venue"]), correction["venue_key"]} - {None}) < 2


def _meets(visit: Row, start: int, end: int) -> bool:
    """A check-in has no length, so it may lie at either end."""
    return bool(start <= visit["start"] <= visit["end"] <= end or (visit["start"] < end and visit["end"] > start))


def _without(visits: list[Row], cut: list[Row], start: int, end: int, track: Track) -> list[Row]:
    """Take a span out of some of the visits."""
    rest = [
        _during(visit, since, until, track)
        for visit in cut
        for since, until in ((visit["start"], start), (end, visit["end"]))
        if until - since >= 1000 * STILL_S
    ]
    return [visit for visit in visits if not any(visit is each for each in cut)] + rest


def _during(visit: Row, start: int, end: int, track: Track) -> Row:
    """A visit with other times, and with what the fixes at its spot bear out of those."""
    own = slice(*np.searchsorted(track.seconds, [start / 1000, end / 1000 + 1]))
    seconds = track.seconds[own][distances(track.points[own], to_points(visit["lat"], visit["lon"])) <= _AT_THE_PLACE_M]
    reported = [(visit["start"] / 1000, visit["end"] / 1000)] * (visit["source"] == "checkin")
    clock = clock_at(visit["lat"], visit["lon"], visit["start"] / 1000, visit["utc_offset_min"])
    assumed = assumed_in(start / 1000, end / 1000, seconds, reported)
    return (
        visit
        | {"start": start, "end": end, "fixes": len(seconds), "assumed": assumed}
        | offsets_of(clock, start / 1000, end / 1000)
    )
