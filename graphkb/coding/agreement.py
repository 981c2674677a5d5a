"""`agreement`: Krippendorff's alpha between coders, and the posts in dispute."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from graphkb.core.arrays import Floats
from graphkb.core.errors import GraphkbError, one_of
from graphkb.core.progress import counted
from graphkb.core.topic_sets import TopicSet
from graphkb.ingest.marks import coder_named
from graphkb.read.viewer import Viewer
from graphkb.store.columns import schema_of
from graphkb.store.frames import to_frame
from graphkb.store.marks import ADJUDICATOR, judgements, marks_on
from graphkb.store.post_tables import IS_ITEM, POST, with_posts
from graphkb.store.store import Store

_RESAMPLES = 2000


def alpha(sums: Floats) -> Floats:
    """Return the nominal alpha (Krippendorff, 2004) from sums of `_units`, which are along the last axis.

    It is not a number where all judgements are the same.
    """
    judged, having, disagreeing = np.moveaxis(sums, -1, 0)
    with np.errstate(invalid="ignore", divide="ignore"):
        return np.asarray(1 - disagreeing * (judged - 1) / (having * (judged - having)))


def _units(judged: pl.DataFrame) -> Floats:
    """For each post: its judgements of a topic, those that are for it, and their pairs that disagree, weighted."""
    coders, having = pl.len(), pl.col("has").sum()
    units = judged.group_by(POST).agg(coders=coders, having=having, apart=having * (coders - having) / (coders - 1))
    return units.drop(POST).cast(pl.Float64).to_numpy()


def agreement(store: Store, topic_set: TopicSet, coders: Sequence[str] | None) -> pl.DataFrame:
    """Return a row for each topic. The interval is from resamples of the posts that several coders have judged."""
    judged, _ = _compared(store, topic_set, coders)
    rows, random = [], np.random.default_rng(0)
    for topic in topic_set.names:
        own = judged.filter(topic=topic)
        row = {"topic": topic, "coders": own["coder"].n_unique(), "posts": len(units := _units(own))}
        if not np.isnan(value := alpha(units.sum(axis=0))):
            kinds, counts = np.unique(units, axis=0, return_counts=True)
            resampled = alpha(random.multinomial(len(units), counts / len(units), _RESAMPLES) @ kinds)
            row |= dict(zip(["alpha", "low", "high"], [value, *np.nanquantile(resampled, [0.025, 0.975])], strict=True))
        rows.append(
            {name: value.item() if isinstance(value, np.generic | np.ndarray) else value for name, value in row.items()}
        )
    if disputed := len(_disputed(*_compared(store, topic_set, coders))):
        store.reporter.note(
            f"In dispute: {counted(disputed, 'post')}. `agreement --disputes` gives them as a sheet, which "
            f"`mark --file SHEET --coder {ADJUDICATOR}` settles."
        )
    return to_frame(rows, schema_of("agreement")).with_columns(pl.col(pl.Float64).round(4))


def disputes(store: Store, viewer: Viewer, topic_set: TopicSet, coders: Sequence[str] | None) -> pl.DataFrame:
    """Return a coding sheet of the posts in dispute that are not settled, with what each coder said."""
    posts = with_posts(store, _disputed(*_compared(store, topic_set, coders)))
    shown = posts.filter(pl.Series(map(viewer.reads, posts["labels"].to_list()), dtype=pl.Boolean))
    if not viewer.activity and (items := len(posts.filter(IS_ITEM))):
        store.reporter.note(f"Left out of the sheet: {counted(items, 'action')}. --activity includes them.")
    if len(shown) < len(posts):
        viewer.note_withheld(store, store.users(), "the sheet")
    return shown.select("sample", "user", "id", "text", labels=pl.lit(None, pl.String), said="said")


def _compared(store: Store, topic_set: TopicSet, coders: Sequence[str] | None) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The judgements of whatever several of the coders have judged, and those of the adjudicator."""
    judged = judgements(marks_on(store.home, store.users(), topic_set), topic_set)
    everyone = judged["coder"].unique().sort().to_list()
    people = judged.remove(pl.col("by_model") | (pl.col("coder") == ADJUDICATOR))["coder"].unique().to_list()
    chosen = [one_of("coder", coder_named(name), everyone) for name in coders] if coders else people
    compared = judged.filter(pl.col("coder").is_in(chosen)).filter(pl.len().over(*POST, "topic") > 1)
    if compared.is_empty():
        raise GraphkbError(
            f"no post has marks of {topic_set.name} by two coders; give each one's sheet to `mark --file` with --coder"
        )
    return compared, judged.filter(coder=ADJUDICATOR)


def _disputed(judged: pl.DataFrame, settled: pl.DataFrame) -> pl.DataFrame:
    split = judged.filter(pl.col("has").n_unique().over(*POST, "topic") > 1)
    posts = judged.join(split.join(settled, on=[*POST, "topic"], how="anti"), on=POST, how="semi")
    topics = pl.col("topic").filter("has").sort().str.join(" + ").replace("", "none")
    said = posts.group_by(*POST, "time", "coder").agg(pl.col("sample").drop_nulls().first(), topics=topics)
    return (
        said.sort("coder")
        .group_by(*POST, "time")
        .agg(pl.col("sample").drop_nulls().first(), said=pl.format("{}: {}", "coder", "topics").str.join(", "))
        .sort("sample", "digest", "user")
    )
