"""The `clock` stage: each post's local time."""

from collections import Counter
from collections.abc import Sequence
from datetime import UTC, datetime

import numpy as np
import polars as pl

from graphkb.core.progress import Advance
from graphkb.core.times import DAY_MS
from graphkb.core.types import Row
from graphkb.core.zones import offset_in, zone_at
from graphkb.stages.method import RecordMethod
from graphkb.stages.post import Post
from graphkb.stages.timelines import Timelines
from graphkb.store.fixes import logged_days, read_fixes
from graphkb.store.frames import Schema, by_user
from graphkb.store.graph import Run
from graphkb.store.home import Home

NEAR_IN_TIME_MS = 3 * DAY_MS
"""A fix further from a post than this counts for less than the zone that was set for its author."""
_POSITIONS: Schema = {"time": pl.Int64, "utc_offset_min": pl.Int64, "lat": pl.Float64, "lon": pl.Float64}
_UNPLACED = pl.col("utc_offset_min").is_null() & pl.col("lat").is_null()


class Clock(RecordMethod):
    """Finds how far each post's clock was ahead of UTC.

    The offset is the post's own; else that of its own position, or of a fix or check-in of those days; else that of
    the zone that was set for its author, or in which they have spent most days.
    """

    fills, shown = ("offset_min",), ("time", "offset_min")

    def inputs(self, timelines: Timelines) -> pl.DataFrame:
        """For each post, its own offset or position; or else a zone, and a digest of the positions `around` it."""
        own = by_user(timelines.table.select("user", *_POSITIONS))
        parts = [pl.DataFrame(schema={**_POSITIONS, "zone": pl.String, "around": pl.UInt64})]
        for person in self.store.graph.read("stages/clock/zones", users=list(own)):
            posts, zone, around = own[person["user"]], person["timezone"], pl.lit(None, pl.UInt64)
            if person["fixes"] or person["checkins"]:
                days = _days(self.store.home, person)
                zone, around = zone or _usual_zone(days), pl.lit(_around(days, posts["time"])).replace(0, None)
            parts.append(posts.with_columns(zone=pl.lit(zone, pl.String), around=around))
        return pl.concat(parts).with_columns(
            pl.when(pl.col("utc_offset_min").is_null()).then(pl.col("lat", "lon")),
            pl.when(_UNPLACED).then(pl.col("zone", "around")),
        )

    def work(self, timelines: Timelines, rows: list[int], inputs: pl.DataFrame, advance: Advance) -> None:
        """Look the offsets up. Fixes are read only from the earliest post that needs one."""
        known = dict(zip(rows, inputs.select(*_POSITIONS, "zone").iter_rows(), strict=True))
        lacking = inputs.with_columns(user=timelines.table["user"][rows], row=pl.Series(rows)).drop_nulls("around")
        own = by_user(lacking.select("user", "row", "time", "zone")) if len(lacking) else {}
        for person in self.store.graph.read("stages/clock/zones", users=list(own)) if own else ():
            posts = own[person["user"]].sort("time")
            known.update(zip(posts["row"], _near(self.store.home, person, posts).iter_rows(), strict=True))
        for post, found in zip(timelines.posts(rows), known.values(), strict=True):
            post.offset_min = _offset(*found)

    def write(self, run: Run, posts: Sequence[Post]) -> None:
        """Link the posts to their hours."""
        rows = [
            [post.key, post.time // 1000 + 60 * (post.offset_min or 0), post.offset_min is not None]
            for post in posts
            if post.time is not None
        ]
        run("stages/clock/write", rows=rows)


def offsets_at(home: Home, person: Row, times: pl.Series) -> pl.Series:
    """Return the offsets at some sorted times, as for posts with none of their own. `person` is a row of `zones`."""
    zone = person["timezone"] or _usual_zone(_days(home, person))
    rows = (
        _near(home, person, times.to_frame("time").with_columns(zone=pl.lit(zone, pl.String))) if len(times) else None
    )
    return pl.Series([] if rows is None else [_offset(*row) for row in rows.iter_rows()], dtype=pl.Int64)


def _near(home: Home, person: Row, posts: pl.DataFrame) -> pl.DataFrame:
    positions = _positions(home, person, (posts["time"][0] - NEAR_IN_TIME_MS) / 1000)
    found = posts.join_asof(positions, on="time", strategy="nearest", tolerance=NEAR_IN_TIME_MS)
    return found.select(*_POSITIONS, "zone")


def _offset(time: int | None, offset: int | None, lat: float | None, lon: float, zone: str | None) -> int | None:
    if offset is None and time is not None and (zone := zone if lat is None else zone_at(lat, lon)):
        return offset_in(zone, datetime.fromtimestamp(time / 1000, UTC))
    return offset


def _checkins(person: Row) -> pl.DataFrame:
    return pl.DataFrame(person["checkins"], _POSITIONS, orient="row").sort(pl.all())


def _positions(home: Home, person: Row, since: float) -> pl.DataFrame:
    fixes = read_fixes(home, person["user"], list(_POSITIONS), since).with_columns(pl.col("time").dt.epoch("ms"))
    positions = pl.concat([fixes.cast({"utc_offset_min": pl.Int64}), _checkins(person)])
    return positions.sort("time", maintain_order=True)


def _days(home: Home, person: Row) -> pl.DataFrame:
    """The days with fixes and the check-ins in order, each with a position and a digest."""
    logged = logged_days(home, person["user"]).with_columns(pl.col("time") * 1000)
    both = (each.select("time", "lat", "lon", digest=each.hash_rows()) for each in (logged, _checkins(person)))
    return pl.concat(both).sort(pl.all())


def _around(days: pl.DataFrame, times: pl.Series) -> pl.Series:
    """For each time, the sum of the digests that are near enough to count, or 0."""
    sums = np.append(np.uint64(0), np.cumsum(days["digest"].to_numpy()))
    first, after = (
        days["time"].search_sorted(times.fill_null(0) + ms, "right").to_numpy()
        for ms in (-NEAR_IN_TIME_MS - DAY_MS, NEAR_IN_TIME_MS)
    )
    return pl.Series((sums[after] - sums[first]) * times.is_not_null().to_numpy())


def _usual_zone(days: pl.DataFrame) -> str | None:
    """A last trip abroad must not set the clock for all the years after it."""
    days = days.drop_nulls("lat").filter((pl.col("time") // DAY_MS).is_first_distinct())
    zones = Counter(zone_at(lat, lon) for lat, lon in days.select("lat", "lon").iter_rows())
    return next((zone for zone, count in zones.most_common(1) if count > len(days) / 2), None)
