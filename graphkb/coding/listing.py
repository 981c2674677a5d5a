"""The stored codebooks and marks, as rows."""

import polars as pl

from graphkb.core.results import Rows
from graphkb.core.topic_sets import TopicSet
from graphkb.store.marks import DROPPED, marks_on
from graphkb.store.post_tables import POST, with_posts
from graphkb.store.store import Store
from graphkb_loaders.batches import TIME


def codebooks(store: Store) -> Rows:
    """Return a row for each codebook."""
    rows = []
    for name, topic_set in store.home.codebooks().items():
        marks = marks_on(store.home, store.users(), topic_set).remove(verdict=DROPPED)
        rows.append({"name": name, "topics": len(topic_set.topics), "marks": marks.n_unique([*POST, "coder"])})
    return Rows(["name", "topics", "marks"], rows)


def marks(store: Store, topic_set: TopicSet, users: list[str]) -> Rows:
    """Return a row for each mark whose post is stored."""
    rows = with_posts(store, marks_on(store.home, users, topic_set).remove(verdict=DROPPED)).select(
        *("post", "user", (pl.col("time") * 1000).cast(TIME), "text", "topic", "verdict", "coder", "by_model"),
        sample=pl.when(~pl.col("by_model")).then("sample"),
    )
    return Rows(rows.columns, rows.to_dicts())
