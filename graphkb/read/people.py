"""`users`: a row for each person, fit for statistics. What is not known is null, never 0."""

from collections.abc import Collection

import polars as pl

from graphkb.core.topic_sets import TopicSet
from graphkb.read.viewer import Viewer
from graphkb.store.columns import schema_of
from graphkb.store.fixes import read_fixes
from graphkb.store.frames import Schema, to_frame
from graphkb.store.store import Store

_COUNTS, _PLACES = (
    {name: schema_of("users")[name] for name in names.split()}
    for names in (
        "user posts fixes checkins reposts non_public first_post last_post",
        "user visits places important_places visit_hours home_hours",
    )
)
_TOPICS: Schema = {"user": pl.String, "topic": pl.String, "posts": pl.Int64, "own": pl.Int64}


def people(
    store: Store, viewer: Viewer, topic_set: TopicSet, unlabelled: Collection[str], unplaced: Collection[str]
) -> pl.DataFrame:
    """`unlabelled` and `unplaced` are the users whose topics, or places, are not current."""
    graph, topics = store.graph, topic_set.names
    table = to_frame(graph.read("read/users"), _COUNTS)
    days = [
        read_fixes(store.home, user, ["time"])["time"].dt.date().n_unique() if fixes else None
        for user, fixes in table.select("user", "fixes").iter_rows()
    ]
    tracked = ((pl.col("fixes") > 0) | (pl.col("checkins") > 0)) & ~pl.col("user").is_in(list(unplaced))
    table = (
        table.with_columns(days_tracked=pl.Series(days, dtype=pl.Int64))
        .join(to_frame(graph.read("read/place_totals"), _PLACES), on="user", how="left", maintain_order="left")
        .with_columns(
            pl.when(tracked).then(pl.col("visits", "places", "important_places").fill_null(0)),
            # Check-ins have no length, so they say nothing about time.
            pl.when(tracked & (pl.col("visit_hours") > 0)).then(pl.col("visit_hours", "home_hours")),
        )
        .with_columns(home_share=(pl.col("home_hours") / pl.col("visit_hours")).round(4))
    )
    counts = to_frame(graph.read("read/topic_counts", codebook=store.home.codebook_name(topic_set)), _TOPICS)
    columns = {"unlabelled_share": None} | {f"topic_{name}": name for name in topics}
    shares = (
        counts.filter(~pl.col("user").is_in(list(unlabelled)))
        .group_by("user")
        .agg(
            (pl.col("posts").filter(pl.col("topic").eq_missing(topic)).sum() / pl.col("own").first())
            .round(4)
            .alias(column)
            for column, topic in columns.items()
        )
    )
    table = table.join(shares, on="user", how="left", maintain_order="left").select(*schema_of("users", topics))
    return viewer.with_attributes(store, viewer.table("users", table, topics))
