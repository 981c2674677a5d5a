"""Stored data as data frames, as far as a viewer sees them."""

import json
from collections.abc import Collection, Sequence

import polars as pl

from graphkb.core.progress import counted
from graphkb.read.period import ALWAYS, Period
from graphkb.read.selection import Selection
from graphkb.read.viewer import OWNER, Viewer
from graphkb.store.columns import Sensitivity, schema_of
from graphkb.store.fixes import read_fixes
from graphkb.store.frames import to_frame
from graphkb.store.items import described
from graphkb.store.loads import count_records, read_loads
from graphkb.store.store import Store

POSTS, LOADS, VISITS, PLACES = map(schema_of, ("posts", "loads", "visits", "places"))


def posts(
    store: Store,
    viewer: Viewer,
    users: Sequence[str],
    unlabelled: Collection[str],
    codebook: str | None,
    period: Period = ALWAYS,
) -> pl.DataFrame:
    """`topics` is null for the users in `unlabelled`, and an empty list for a post that has no topic."""
    frames = [to_frame([], POSTS)]
    for user in users:
        keys = None if period == ALWAYS else Selection(*period, viewer=viewer).posts(store, user)["key"].to_list()
        rows = store.graph.read("read/posts", user=user, readable=viewer.readable, codebook=codebook, keys=keys)
        frames.append(to_frame(rows, POSTS))
    frame = pl.concat(frames)
    labelled = ~pl.col("user").is_in(list(unlabelled))
    return viewer.table("posts", frame.with_columns(topics=pl.when(labelled).then("topics")))


def loads(store: Store, viewer: Viewer, user: str | None) -> pl.DataFrame:
    """Return the loads, the oldest first: all, or those of one user with that user's records counted."""
    counts = count_records(store, store.users(user))
    rows = [
        vars(load)
        | {"load": load.id, "records": load.records or counts[load.id], "users": sorted(load.users)}
        | {"options": json.dumps(load.options, sort_keys=True) if load.options else None}
        for load in read_loads(store.graph)
        if user is None or user in load.users
    ]
    return viewer.table("loads", to_frame(({name: row[name] for name in LOADS} for row in rows), LOADS))


def fixes(store: Store, viewer: Viewer, users: Sequence[str], period: Period = ALWAYS) -> pl.DataFrame:
    """Return the users' fixes, each one's in order of time."""
    frames = [
        period.of(read_fixes(store.home, user, since=period.earliest_s)).select(pl.lit(user).alias("user"), pl.all())
        for user in users
    ]
    return viewer.table("fixes", pl.concat([pl.DataFrame(schema=dict(schema_of("fixes"))), *frames]))


def activity(store: Store, viewer: Viewer, users: Sequence[str], period: Period = ALWAYS) -> pl.DataFrame:
    """Return the users' actions, each one's in order of time, and say how many have no text."""
    schema = dict(schema_of("activity"))
    frames = [period.of(described(store, user)).with_columns(user=pl.lit(user)) for user in users]
    rows = pl.concat([pl.DataFrame(schema=schema), *(frame.select(list(schema)) for frame in frames)])
    if bare := len(rows.filter(pl.col("title").is_null(), pl.col("creator").is_null())):
        store.reporter.note(f"Neither a title nor a creator is known for {bare:,} of {counted(len(rows), 'action')}.")
    return viewer.table("activity", rows)


def visits(store: Store, viewer: Viewer, users: Sequence[str], period: Period = ALWAYS) -> pl.DataFrame:
    """Return the users' stored visits that touch a period."""
    return viewer.table("visits", period.of(to_frame(store.graph.read("read/visits", users=users), VISITS)))


def places(store: Store, viewer: Viewer, users: Sequence[str], period: Period = ALWAYS) -> pl.DataFrame:
    """Return the users' stored places. In a period, they have only its time and visits."""
    rows = to_frame(store.graph.read("read/places", users=users), PLACES)
    if period != ALWAYS:
        spans = period.cut(visits(store, OWNER, users, period))
        seconds = (pl.col("end") - pl.col("start")).dt.total_seconds().sum()
        totals = spans.group_by("place").agg(pl.sum("fixes"), intensity_s=seconds, frequency=pl.len().cast(pl.Int64))
        rows = rows.drop(totals.columns[1:]).join(totals, on="place", maintain_order="left").select(rows.columns)
    return viewer.table("places", rows)


def trips(
    store: Store, viewer: Viewer, users: Sequence[str], lines: bool = False, period: Period = ALWAYS
) -> pl.DataFrame:
    """Return the stored legs that touch a period, with their `line` if that is asked for."""
    line = {"line": pl.List(pl.List(pl.Float64))} if lines else {}
    rows = to_frame(store.graph.read("read/trips", users=users, lines=lines), {**schema_of("trips"), **line})
    shown = viewer.table("trips", rows := period.of(rows))
    return shown.with_columns(rows["line"]) if lines and viewer.sees(Sensitivity.EXACT_PLACE) else shown


def ties(store: Store, viewer: Viewer, users: Sequence[str]) -> pl.DataFrame:
    """Return the users' stored ties to others."""
    rows = viewer.table("ties", to_frame(store.graph.read("read/ties", users=users), schema_of("ties")))
    # The order of equal ties would tell the order of real names.
    return rows.sort("user", "other") if viewer.pseudonyms else rows
