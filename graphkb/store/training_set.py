"""Where the labelled posts that `train` was given are kept. They are source data: fitted models come from them."""

import hashlib
from pathlib import Path
from typing import TYPE_CHECKING

from graphkb.core.hashing import key_of
from graphkb.core.topic_sets import TopicSet
from graphkb.store.files import TRAINING_SET
from graphkb.store.home import Home
from graphkb.store.parquet import read_table

if TYPE_CHECKING:
    import polars as pl


def training_set_file(home: Home, topic_set: TopicSet) -> Path:
    """Return the file for a topic set. It goes by the set's name, so that it outlasts changes to the anchors."""
    return home.file(TRAINING_SET, f"{key_of(topic_set.name)[:16]}.parquet")


def training_version(home: Home, topic_set: TopicSet) -> str | None:
    """Return a fingerprint of a topic set's labelled posts, or None if it has none."""
    file = training_set_file(home, topic_set)
    return hashlib.sha256(file.read_bytes()).hexdigest()[:16] if file.exists() else None


def read_training_set(home: Home, topic_set: TopicSet) -> "pl.DataFrame":
    """Return the stored rows: each `text` with its `labels`, among the topics that were `judged` for it.

    A row may be a copy of a `marked` post, perhaps `by_model`, and may be `held_out` because a check sample has it.
    """
    import polars as pl

    schema = pl.Schema(
        dict.fromkeys(["user", "text", "author"], pl.String())
        | dict.fromkeys(["labels", "judged"], pl.List(pl.String))
        | dict.fromkeys(["marked", "by_model", "held_out"], pl.Boolean())
    )
    file = training_set_file(home, topic_set)
    stored = [read_table(file)] if file.exists() else []
    rows = pl.concat([schema.to_frame(), *stored], how="diagonal_relaxed")
    # Format 2 did not record which topics there were. Those that any of its rows name were among them.
    named = rows["labels"].explode().drop_nulls().unique().sort().to_list() or topic_set.names
    return rows.with_columns(pl.coalesce("judged", pl.lit(named, pl.List(pl.String))))


def learned_from(home: Home, topic_set: TopicSet) -> "pl.DataFrame":
    """Return the rows that the set's classifier learns from, one for each text."""
    import polars as pl

    rows = read_training_set(home, topic_set).remove(pl.col("held_out"))
    return rows.unique("text", keep="last", maintain_order=True)
