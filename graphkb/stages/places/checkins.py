"""Check-ins, and the visits that a service reports: they name visits, and stand in for missing fixes."""

import numpy as np
import polars as pl

from graphkb.core.sphere import distances, to_points
from graphkb.core.types import Row
from graphkb.stages.places.footprints import MIN_SIDE_M, VISITS
from graphkb.stages.places.track import Track
from graphkb.store.frames import Schema, to_frame, to_rows
from graphkb_loaders.batches import TIME

CHECKINS: Schema = {
    **{"time": TIME, "end": TIME, "utc_offset_min": pl.Int64, "lat": pl.Float64, "lon": pl.Float64},
    **{"venue": pl.String, "category": pl.String},
}
_SLACK_MS = 600_000
"""People check in as they walk up, or after they leave."""
_NEAR_M = 300.0
_ELSEWHERE_M = 1000.0
_FEW_FIXES = 4


def with_checkins(visits: pl.DataFrame, checkins: pl.DataFrame, track: Track) -> pl.DataFrame:
    """Return the visits with names from check-ins, and with the visits that only a check-in shows."""
    if checkins.is_empty():
        return visits
    reports, detected = to_rows(checkins), to_rows(visits)
    # A reported visit knows its own span better than a stay pieced together from its few fixes does.
    spans = [report for report in reports if report["end"] and report["lat"] is not None]
    begins, ends = np.array([report["time"] for report in spans]), np.array([report["end"] for report in spans])
    found = [
        visit
        for visit in detected
        if visit["fixes"] > _FEW_FIXES or not ((begins < visit["end"]) & (ends > visit["start"])).any()
    ]
    starts, stops = (np.array([visit[name] for visit in found] + [0] * len(reports)) for name in ("start", "end"))
    for report in sorted(reports, key=lambda report: report["end"] is None):
        begin, end = report["time"], report["end"] or report["time"]
        slack = 0 if report["end"] else _SLACK_MS
        shared = np.minimum(stops, end) - np.maximum(starts, begin)
        overlapping = sorted(np.flatnonzero(shared + slack > 0), key=lambda row: -shared[row])
        host = next((found[row] for row in overlapping if _may_host(found[row], report)), None)
        if host is not None:
            if host["venue"] is None:
                host.update(venue=report["venue"], category=report["category"] or host["category"])
        elif report["lat"] is not None and not _contradicted(report, [found[row] for row in overlapping], track):
            starts[len(found)], stops[len(found)] = begin, end
            found.append(visit_at(report, begin, end))
    return to_frame(found, VISITS)


def _apart_m(one: Row, other: Row) -> float:
    return float(distances(to_points(one["lat"], one["lon"]), to_points(other["lat"], other["lon"]))[0])


def _may_host(visit: Row, report: Row) -> bool:
    if visit["source"] == "checkin" and visit["start"] == visit["end"] and visit["venue"] != report["venue"]:
        return False
    if report["lat"] is None:
        return bool(visit["start"] <= report["time"] <= visit["end"])
    return _apart_m(visit, report) <= _NEAR_M


def _contradicted(report: Row, overlapping: list[Row], track: Track) -> bool:
    """Whether the person was demonstrably elsewhere, as when checking in from the sofa afterwards."""
    middle = (report["time"] + (report["end"] or report["time"])) / 2
    if any(visit["start"] < middle < visit["end"] for visit in overlapping):
        return True
    first, after = np.searchsorted(track.seconds, [(middle - _SLACK_MS) / 1000, (middle + _SLACK_MS) / 1000])
    away = distances(track.points[first:after], to_points(report["lat"], report["lon"]))
    return len(away) > 0 and bool(away.min() > _ELSEWHERE_M)


def visit_at(report: Row, start: int, end: int) -> Row:
    """Return a visit that no fix shows, at a report's position and venue."""
    half = MIN_SIDE_M / 2
    where = {name: report[name] for name in ("lat", "lon", "venue", "category")}
    shape = {"fixes": 0, "bounds_m": [-half, -half, half, half], "radius_m": half, "precise": False}
    return where | shape | {"start": start, "end": end, "source": "checkin"}
