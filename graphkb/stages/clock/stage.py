"""The `clock` stage: each post's local time."""

from collections import Counter
from collections.abc import Sequence
from datetime import UTC, datetime

import polars as pl

from graphkb.core.progress import Advance
from graphkb.core.types import Row
from graphkb.core.zones import offset_in, zone_at
from graphkb.stages.method import RecordMethod
from graphkb.stages.post import Post
from graphkb.stages.timelines import Timelines
from graphkb.store.fixes import read_fixes
from graphkb.store.frames import Schema, by_user
from graphkb.store.graph import Run
from graphkb.store.home import Home

NEAR_IN_TIME_MS = 3 * 86_400_000
"""A fix further from a post than this counts for less than the zone that was set for its author."""
_POSITIONS: Schema = {"time": pl.Int64, "utc_offset_min": pl.Int64, "lat": pl.Float64, "lon": pl.Float64}


class Clock(RecordMethod):
    """Finds how far each post's clock was ahead of UTC.

    The offset is the post's own; else that of its own position, or of a fix or check-in of those days; else that of
    the zone that was set for its author, or in which they have spent most days.
    """

    fills, shown = ("offset_min",), ("time", "offset_min")

    def inputs(self, timelines: Timelines) -> pl.DataFrame:
        """For each post, whichever of an offset, a position and a zone decides."""
        own = by_user(timelines.table.select("user", *_POSITIONS))
        people = {row["user"]: row for row in self.store.graph.read("stages/clock/zones", users=list(own))}
        zones = {user: row["timezone"] for user, row in people.items()}
        near = []
        for user, posts in own.items():
            if people[user]["fixes"] or people[user]["checkins"]:
                positions = _positions(self.store.home, people[user])
                zones[user] = zones[user] or _usual_zone(positions)
                found = posts.select("time").join_asof(
                    positions, on="time", strategy="nearest", tolerance=NEAR_IN_TIME_MS
                )
                placed = pl.col("utc_offset_min").is_not_null() | pl.col("lat").is_not_null()
                posts = posts.select(
                    pl.when(placed).then(name).otherwise(found[name]).alias(name) for name in _POSITIONS
                )
            near.append(posts)
        inputs = pl.concat([pl.DataFrame(schema=_POSITIONS), *near])
        unstated = pl.col("utc_offset_min").is_null()
        zone = timelines.table["user"].replace_strict(zones, return_dtype=pl.String)
        return inputs.with_columns(
            pl.when(unstated).then(pl.col("lat", "lon")), zone=pl.when(unstated, pl.col("lat").is_null()).then(zone)
        )

    def work(self, timelines: Timelines, rows: list[int], inputs: pl.DataFrame, advance: Advance) -> None:
        """Look the offsets up."""
        for post, (time, offset, lat, lon, zone) in zip(timelines.posts(rows), inputs.iter_rows(), strict=True):
            zone = zone if lat is None else zone_at(lat, lon)
            post.offset_min = offset_in(zone, datetime.fromtimestamp(time / 1000, UTC)) if zone else offset

    def write(self, run: Run, posts: Sequence[Post]) -> None:
        """Link the posts to their hours."""
        rows = [
            [post.key, post.time // 1000 + 60 * (post.offset_min or 0), post.offset_min is not None]
            for post in posts
            if post.time is not None
        ]
        run("stages/clock/write", rows=rows)


def _positions(home: Home, person: Row) -> pl.DataFrame:
    fixes = read_fixes(home, person["user"], list(_POSITIONS)).with_columns(pl.col("time").dt.epoch("ms"))
    checkins = pl.DataFrame(person["checkins"], _POSITIONS, orient="row")
    positions = pl.concat([fixes.cast({"utc_offset_min": pl.Int64}), checkins])
    return positions.sort(positions.columns) if len(checkins) else positions.set_sorted("time")


def _usual_zone(positions: pl.DataFrame) -> str | None:
    """A last trip abroad must not set the clock for all the years after it."""
    day = pl.col("time") // 86_400_000
    days = positions.drop_nulls("lat").filter(day.ne_missing(day.shift()))
    zones = Counter(zone_at(lat, lon) for lat, lon in days.select("lat", "lon").iter_rows())
    return next((zone for zone, count in zones.most_common(1) if count > len(days) / 2), None)
