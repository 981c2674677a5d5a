"""Stored data as data frames."""

import json
from collections.abc import Collection, Sequence

import polars as pl

from graphkb.store.fixes import COLUMNS, read_fixes
from graphkb.store.frames import Schema, to_frame
from graphkb.store.loads import count_records, read_loads
from graphkb.store.store import Store
from graphkb_loaders.batches import TIME

_TEXT, _WHOLE, _REAL, _FLAG = pl.String, pl.Int64, pl.Float64, pl.Boolean
_TOPICS = pl.List(pl.Struct({"topic": _TEXT, "score": _REAL, "evidence": _TEXT, "words": pl.List(_TEXT)}))
POSTS: Schema = {
    **{"id": _TEXT, "user": _TEXT, "time": TIME, "utc_offset_min": _WHOLE, "text": _TEXT, "repost": _FLAG},
    **{"topics": _TOPICS, "public": _FLAG, "language": _TEXT, "source": _TEXT, "lat": _REAL, "lon": _REAL},
    "audience_unknown": _FLAG,
}
LOADS: Schema = {
    **{"load": _TEXT, "time": TIME, "path": _TEXT, "format": _TEXT, "kind": _TEXT, "records": _WHOLE},
    **{"users": pl.List(_TEXT), "options": _TEXT, "sha256": _TEXT},
}
VISITS: Schema = {
    **{"user": _TEXT, "start": TIME, "end": TIME, "lat": _REAL, "lon": _REAL, "place": _TEXT, "name": _TEXT},
    **{"role": _TEXT, "utc_offset_min": _WHOLE, "fixes": _WHOLE, "source": _TEXT},
}
PLACES: Schema = {
    **{"user": _TEXT, "place": _TEXT, "name": _TEXT, "role": _TEXT, "lat": _REAL, "lon": _REAL, "area_m": _REAL},
    **{"intensity_s": _WHOLE, "frequency": _WHOLE, "important": _FLAG, "importance": _REAL, "fixes": _WHOLE},
    **dict.fromkeys(
        ["role_since", "role_until", "kind", "locality", "country", "country_code", "named_by", "osm"], _TEXT
    ),
}
TRIPS: Schema = {
    **{"user": _TEXT, "trip": _TEXT, "start": TIME, "end": TIME, "mode": _TEXT, "distance_m": _WHOLE},
    **dict.fromkeys(["origin", "destination", "origin_name", "destination_name"], _TEXT),
    **{"stated": _FLAG, "line": pl.List(pl.List(_REAL))},
}


def posts(store: Store, users: Sequence[str], unlabelled: Collection[str]) -> pl.DataFrame:
    """`topics` is null for the users in `unlabelled`, and an empty list for a post that has no topic."""
    frames = [to_frame(store.graph.read("read/posts", user=user), POSTS) for user in users]
    frame = pl.concat([to_frame([], POSTS), *frames])
    return frame.with_columns(topics=pl.when(~pl.col("user").is_in(list(unlabelled))).then("topics"))


def loads(store: Store, user: str | None) -> pl.DataFrame:
    """Return the loads, the oldest first: all, or those of one user with that user's records counted."""
    counts = count_records(store, store.users(user))
    rows = [
        vars(load)
        | {"load": load.id, "records": load.records or counts[load.id], "users": sorted(load.users)}
        | {"options": json.dumps(load.options, sort_keys=True) if load.options else None}
        for load in read_loads(store.graph)
        if user is None or user in load.users
    ]
    return to_frame(({name: row[name] for name in LOADS} for row in rows), LOADS)


def fixes(store: Store, users: Sequence[str]) -> pl.DataFrame:
    """Return the users' fixes, each one's in order of time."""
    frames = [read_fixes(store.home, user).select(pl.lit(user).alias("user"), pl.all()) for user in users]
    return pl.concat([pl.DataFrame(schema={"user": _TEXT, **COLUMNS}), *frames])


def visits(store: Store, users: Sequence[str]) -> pl.DataFrame:
    """Return the users' stored visits."""
    return to_frame(store.graph.read("read/visits", users=users), VISITS)


def places(store: Store, users: Sequence[str]) -> pl.DataFrame:
    """Return the users' stored places."""
    return to_frame(store.graph.read("read/places", users=users), PLACES)


def trips(store: Store, users: Sequence[str], lines: bool = False) -> pl.DataFrame:
    """Return the legs of the users' stored trips, with their `line` if that is asked for."""
    legs = to_frame(store.graph.read("read/trips", users=users, lines=lines), TRIPS)
    return legs if lines else legs.drop("line")
