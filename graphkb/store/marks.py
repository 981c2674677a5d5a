"""Marks on the topics of posts, and what they come to. What nobody has judged is neither right nor wrong."""

import polars as pl

from graphkb.core.topic_sets import TopicSet
from graphkb.store.files import MARKS
from graphkb.store.home import Home
from graphkb.store.post_tables import POST, PostTable

RIGHT, WRONG, NONE = "right", "wrong", "none"
DROPPED = "dropped"
"""The verdict for a model's answer that was of no use. It is kept, so that the model is not asked again."""
ME, ADJUDICATOR = "me", "adjudicator"
"""The coder where none is named, and the one whose marks settle the others' disputes."""
MARKED = PostTable(
    MARKS,
    {
        # The verdicts `none` and `dropped` have no topic.
        **dict.fromkeys(["topic", "verdict", "coder"], pl.String),
        # The sample that it was coded in. For a model, the key of the codebook that it read.
        "sample": pl.String,
        "by_model": pl.Boolean,
        # Where a post was coded whole: the topics to choose from. Those that are not marked right are wrong.
        "among": pl.List(pl.String),
    },
    ("topic", "coder", "sample"),
)
_CODING = (*POST, "time", "coder", "sample", "by_model")


def with_defaults(marks: pl.DataFrame) -> pl.DataFrame:
    """Fill in the coder of marks that name none."""
    return marks.with_columns(pl.col("coder").fill_null(ME), pl.col("by_model").fill_null(False))


def marks_on(home: Home, users: list[str], topic_set: TopicSet) -> pl.DataFrame:
    """Return the marks on those topics that a set has now, each person's oldest first."""
    marks = with_defaults(MARKED.of(home, users, topic_set.name))
    return marks.filter(pl.col("topic").is_null() | pl.col("topic").is_in(topic_set.names) | _is_whole())


def judgements(marks: pl.DataFrame, topic_set: TopicSet) -> pl.DataFrame:
    """Return a row for each post, coder and `topic` that they have judged, and whether the post `has` it.

    Of one coder's judgements of the same thing, the last holds.
    """
    marks, names = marks.filter(pl.col("verdict") != DROPPED).with_row_index("order"), topic_set.names
    among = pl.coalesce("among", pl.lit(names, pl.List(pl.String)))
    others = marks.filter(_is_whole()).group_by(_CODING).agg(pl.min("order"), topic=among.last()).explode("topic")
    named = marks.select(*_CODING, "order", "topic", has=pl.col("verdict") == RIGHT)
    rows = pl.concat([others.with_columns(has=False), named]).filter(pl.col("topic").is_in(names))
    latest = rows.sort("order", maintain_order=True).unique([*POST, "coder", "topic"], keep="last", maintain_order=True)
    return latest.drop("order")


def consensus(judged: pl.DataFrame) -> pl.DataFrame:
    """Return a row for each post and `topic`, with the `share` of its coders who say that it has that topic.

    The adjudicator overrules the other people, and any person overrules the models, on the whole post.
    """
    settled = pl.col("coder") == ADJUDICATOR
    judged = judged.filter(~pl.col("by_model") | pl.col("by_model").all().over(POST))
    judged = judged.filter(settled | ~settled.any().over(*POST, "topic"))
    return judged.group_by(*POST, "topic", maintain_order=True).agg(
        pl.col("time", "by_model").first(), share=pl.col("has").mean()
    )


def by_post(shares: pl.DataFrame) -> pl.DataFrame:
    """Return a row for each post of a `consensus`, with the topics that are `right`, and all that are `judged`.

    A topic on which the coders are split evenly is not judged.
    """
    decided = shares.filter(pl.col("share") != 0.5)
    return decided.group_by(POST, maintain_order=True).agg(
        pl.col("time", "by_model").first(), right=pl.col("topic").filter(pl.col("share") > 0.5), judged="topic"
    )


def _is_whole() -> pl.Expr:
    return pl.col("among").is_not_null() | (pl.col("verdict") == NONE)
