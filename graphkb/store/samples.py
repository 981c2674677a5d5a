"""The samples that were drawn for coding: from which posts, how, and which were drawn."""

import polars as pl

from graphkb.store.files import SAMPLES
from graphkb.store.marks import ADJUDICATOR
from graphkb.store.post_tables import POST, PostTable, with_posts
from graphkb.store.store import Store

CHECK, TRAINING = PURPOSES = ("check", "training")
SAMPLED = PostTable(
    SAMPLES,
    {
        # Its name starts with its purpose. A check sample has a row for each post that it could have drawn.
        "sample": pl.String,
        # The attribute that it was drawn by, and the author's group at that time.
        **dict.fromkeys(["by", "group"], pl.String),
        "seed": pl.Int64,
        # The post's chance of being drawn, if no earlier sample for checking had drawn it.
        "chance": pl.Float64,
        # Its row on the sheet, if it was drawn.
        "position": pl.Int64,
    },
    ("sample",),
)
IS_CHECK = pl.col("sample").str.starts_with(f"{CHECK}-").fill_null(False)


def checking(marks: pl.DataFrame) -> pl.DataFrame:
    """Return the marks that were given in check samples, and any others by which the adjudicator settles those."""
    return marks.filter(IS_CHECK | ((pl.col("coder") == ADJUDICATOR) & IS_CHECK.any().over(POST)))


def drawn(store: Store, topic_set: str) -> pl.DataFrame:
    """Return the rows of the posts that a set's samples have drawn, in the order of their sheets."""
    return SAMPLED.of(store.home, store.users(), topic_set, pl.col("position").is_not_null()).sort("sample", "position")


def held_out(store: Store, topic_set: str) -> pl.Series:
    """Return the texts of the posts in a set's check samples, which nothing may learn from."""
    return with_posts(store, drawn(store, topic_set).filter(IS_CHECK))["text"]
