"""A user's posts with the local time and the place at which each was written."""

from collections import Counter
from collections.abc import Sequence
from datetime import timedelta

import polars as pl

from graphkb.core.zones import offset_in, zone_at, zone_offset
from graphkb.read.viewer import POST_LABELS
from graphkb.store.fixes import read_fixes
from graphkb.store.frames import Schema, to_frame
from graphkb.store.store import Store
from graphkb_loaders.batches import TIME

NEAR_IN_TIME = timedelta(days=3)
"""A fix further from a post than this counts for less than the zone that was set for its author."""
_POSITIONS: Schema = {"time": TIME, "utc_offset_min": pl.Int64, "lat": pl.Float64, "lon": pl.Float64}
_POSTS: Schema = {
    **{"key": pl.String, **_POSITIONS, "text": pl.String, **dict.fromkeys(POST_LABELS, pl.Boolean)},
    "language": pl.String,
}
_VISITS: Schema = {
    "visit": pl.String,
    "start": TIME,
    "end": TIME,
    "place": pl.String,
    "name": pl.String,
    "role": pl.String,
    "kind": pl.String,
}


def posts_of(store: Store, user: str) -> pl.DataFrame:
    """In order of time, with a flag for each of `POST_LABELS`. `language` is null until the topics stage has run."""
    (row,) = store.graph.read("read/context/posts", user=user)
    return to_frame(row["posts"], _POSTS, "row")


def having(labels: Sequence[str]) -> pl.Expr:
    """Whether a row of `posts_of` has all of these labels."""
    return pl.all_horizontal(pl.col("key").is_not_null(), *labels)


def with_places(store: Store, user: str, posts: pl.DataFrame) -> pl.DataFrame:
    """Add the `visit` in progress, and its `place`, `name`, `role` and `kind`. The places stage must be current."""
    visits = to_frame(store.graph.read("read/context/visits", user=user), _VISITS)
    during = pl.when(pl.col("time") <= pl.col("end")).then(pl.col("visit", "place", "name", "role", "kind"))
    return posts.join_asof(visits, left_on="time", right_on="start").with_columns(during).drop("start", "end")


def with_hours(store: Store, user: str, posts: pl.DataFrame) -> pl.DataFrame:
    """Add `local`, the time on the author's clock, its `hour`, and whether that is `known` or only UTC.

    The offset is the post's own; else that of its own position, or of a fix or check-in of those days; else that of
    the zone that was set for the user, or in which they have spent most days.
    """
    (about,) = store.graph.read("read/context/zone", user=user)
    fixes = read_fixes(store.home, user, list(_POSITIONS)).cast({"utc_offset_min": pl.Int64})
    positions = pl.concat([fixes, to_frame(about["checkins"], _POSITIONS, "row")]).sort("time")
    usual = None if about["timezone"] else _usual_zone(positions)
    nearest = posts.select("time").join_asof(positions.with_columns(seen="time"), on="time", strategy="nearest")
    offsets: list[int | None] = []
    for (time, stated, lat, lon), (_, fix_offset, fix_lat, fix_lon, seen) in zip(
        posts.select(*_POSITIONS).iter_rows(), nearest.iter_rows(), strict=True
    ):
        near = seen is not None and abs(seen - time) <= NEAR_IN_TIME
        if stated is not None:
            offsets.append(stated)
        elif lat is not None:
            offsets.append(zone_offset(lat, lon, time))
        elif near and fix_offset is not None:
            offsets.append(fix_offset)
        elif near and fix_lat is not None:
            offsets.append(zone_offset(fix_lat, fix_lon, time))
        else:
            offsets.append(offset_in(zone, time) if (zone := about["timezone"] or usual) else None)
    offset = pl.lit(pl.Series(offsets, dtype=pl.Int64))
    local = pl.col("time").dt.replace_time_zone(None) + pl.duration(minutes=offset.fill_null(0))
    return posts.with_columns(local=local, hour=local.dt.hour().cast(pl.Int64), known=offset.is_not_null())


def _usual_zone(positions: pl.DataFrame) -> str | None:
    """A last trip abroad must not set the clock for all the years after it."""
    days = positions.drop_nulls("lat").filter(pl.col("time").dt.date().is_first_distinct())
    zones = Counter(zone_at(lat, lon) for lat, lon in days.select("lat", "lon").iter_rows())
    return next((zone for zone, count in zones.most_common(1) if count > len(days) / 2), None)


def note_utc_hours(store: Store, user: str, posts: pl.DataFrame) -> None:
    """Tell the user how many of these posts have no known local time."""
    if unknown := len(posts) - int(posts["known"].sum()):
        store.reporter.note(
            f"Hours are UTC for {unknown:,} posts by {user!r}, whose local time is unknown; `users timezone` sets it."
        )
