"""`sample`: drawing posts by lot, and remembering each one's chance."""

import numpy as np
import polars as pl

from graphkb.coding.population import population, require_readable
from graphkb.core.errors import GraphkbError, one_of
from graphkb.core.hashing import key_of
from graphkb.core.progress import counted
from graphkb.core.topic_sets import TopicSet
from graphkb.ingest.marks import record_sample
from graphkb.read.comparison import groups_by
from graphkb.read.context import having
from graphkb.read.viewer import Viewer
from graphkb.stages.runner import analyse
from graphkb.store.post_tables import POST, with_posts
from graphkb.store.samples import CHECK, IS_CHECK, PURPOSES, drawn
from graphkb.store.stages import ACTIONS, CLOCK, TEXTS
from graphkb.store.store import Store

MAX_SIZE = 100_000


def sample(
    store: Store, viewer: Viewer, topic_set: TopicSet, size: int, purpose: str, by: str | None, seed: int
) -> pl.DataFrame:
    """Draw posts that no sample of this set has drawn, and return their sheet. The same call gives the same sheet.

    For a viewer of activity, it draws actions instead.
    """
    one_of("purpose", purpose, PURPOSES)
    if not (0 < size <= MAX_SIZE and 0 <= seed < 2**63):
        raise GraphkbError(f"the size is a whole number from 1 to {MAX_SIZE:,}, and the seed one from 0 up")
    with store.writing("sample"):
        analyse(store, [ACTIONS] if viewer.activity else [TEXTS, CLOCK])
        if not viewer.activity:
            require_readable(store, viewer)
        posts = drawable(store, viewer).with_columns(group=pl.lit(None, pl.String))
        if by is not None:
            posts = posts.drop("group").join(groups_by(store, by), on="user", maintain_order="left")
        name = f"{purpose}-{key_of(topic_set.name, size, by, seed, *posts['digest'], *posts['group'])[:6]}"
        earlier = drawn(store, topic_set.name)
        if name in earlier["sample"]:
            store.reporter.note(f"This is the sample {name} again. Another --seed draws further posts.")
        else:
            rows = _draw(posts, earlier, size, name)
            if (got := rows["position"].count()) < size:
                store.reporter.note(f"Only {counted(got, 'post')} were left to draw.")
            rows = rows if purpose == CHECK else rows.drop_nulls("position")
            about = {"set": topic_set.name, "sample": name, "by": by, "seed": seed}
            record_sample(store.home, rows.with_columns(pl.lit(value).alias(key) for key, value in about.items()))
    return sheet_of(store, drawn(store, topic_set.name).filter(sample=name))


def drawable(store: Store, viewer: Viewer) -> pl.DataFrame:
    """Return the posts that have a text for this viewer to judge, in an order that depends on nothing but them."""
    posts = population(store, store.users(), [having(viewer.quoted).alias("quoted")], viewer.activity).filter(
        "has_text", "quoted"
    )
    return posts.unique(POST).sort("digest", "user")


def sheet_of(store: Store, rows: pl.DataFrame) -> pl.DataFrame:
    """Return the rows of a coding sheet for some posts, each of which has its `sample`."""
    return with_posts(store, rows).select("sample", "user", "id", "text", labels=pl.lit(None, pl.String))


def _draw(posts: pl.DataFrame, earlier: pl.DataFrame, size: int, name: str) -> pl.DataFrame:
    """Add each post's `chance`, and its `position` if it is drawn.

    Training samples were drawn by lot too, so their posts had the same chance as the others of being left for this one.
    """
    earlier = earlier.group_by(POST).agg(checked=IS_CHECK.any())
    posts = posts.join(earlier, on=POST, how="left", maintain_order="left")
    free, random = pl.col("checked").is_null(), np.random.default_rng(int(key_of(name), 16))
    groups = posts.group_by("group").agg(free=free.sum()).sort("free", "group")
    quotas, left = [], size
    # Equally from each group. What a small one cannot give goes to the larger ones.
    for later, available in zip(range(len(groups), 0, -1), groups["free"], strict=True):
        quotas.append(min(available, left // later))
        left -= quotas[-1]
    if left == size:
        raise GraphkbError("there is no post left to draw: none of people's own public ones, or all are in samples")
    posts = posts.with_columns(lot=random.permutation(len(posts)), order=random.permutation(len(posts)))
    posts = posts.join(groups.select("group", quota=pl.Series(quotas)), on="group", nulls_equal=True)
    chosen = pl.when(free).then("lot").rank("ordinal").over("group") <= pl.col("quota")
    unchecked = pl.col("checked").ne_missing(True).sum().over("group")
    return posts.select(
        *POST,
        "time",
        "group",
        chance=(pl.col("quota") / unchecked).fill_nan(0),
        position=pl.when(chosen).then("order").rank("ordinal"),
    )
