"""Marks on the topics of posts. A mark knows its post by time and text, so it outlasts a rename or a reload."""

import polars as pl

from graphkb.core.hashing import key_of
from graphkb.core.paths import replacing
from graphkb.core.topic_sets import TopicSet
from graphkb.store.files import MARKS
from graphkb.store.frames import Schema, to_frame
from graphkb.store.home import Home
from graphkb.store.store import Store
from graphkb_loaders.batches import TIME

RIGHT, WRONG, NONE = "right", "wrong", "none"
_STORED: Schema = {"set": pl.String, "time": pl.Int64, "digest": pl.String, "topic": pl.String, "verdict": pl.String}
"""`time` is the post's, in milliseconds. The verdict `none` has no topic."""
_FOUND: Schema = {
    **{"post": pl.String, "user": pl.String, "time": TIME, "text": pl.String},
    **{"topic": pl.String, "verdict": pl.String, "given": pl.List(pl.String)},
}


def digest_of_post(time: int, text: str) -> str:
    """Return what a mark knows its post by. The text itself is not kept, so it goes when the post does."""
    return key_of(time, text)


def read_marks(home: Home, user: str) -> pl.DataFrame:
    """Return a user's marks, the oldest first."""
    file = home.file(MARKS, user=user)
    return pl.read_parquet(file, glob=False) if file.exists() else pl.DataFrame(schema=_STORED)


def write_marks(home: Home, user: str, marks: pl.DataFrame) -> None:
    """Replace a user's marks. Of two on one topic of a post, the later holds."""
    with replacing(home.new_file(MARKS, user=user)) as partial:
        marks.unique(["set", "digest", "topic"], keep="last", maintain_order=True).write_parquet(partial)


def marked_posts(store: Store, topic_set: TopicSet, users: list[str]) -> pl.DataFrame:
    """Return the marks on a topic set, each with its post's key, time and text, and its `given` topics."""
    rows = []
    for user in (user for user in users if store.home.file(MARKS, user=user).exists()):
        known = pl.col("topic").is_null() | pl.col("topic").is_in(topic_set.names)
        marks = read_marks(store.home, user).filter(known, set=topic_set.name)
        found = store.graph.read("store/marked_posts", user=user, times=marks["time"].to_list())
        posts = {digest_of_post(post["time"], post["text"]): post | {"user": user} for post in found}
        rows += [
            posts[mark["digest"]] | {"topic": mark["topic"], "verdict": mark["verdict"]}
            for mark in marks.iter_rows(named=True)
            if mark["digest"] in posts
        ]
    return to_frame(rows, _FOUND)


def by_post(marks: pl.DataFrame) -> pl.DataFrame:
    """Return a row for each marked post, with the topics that are `right`, `wrong` and still `unjudged`."""
    topics = {verdict: pl.col("topic").filter(pl.col("verdict") == verdict) for verdict in (RIGHT, WRONG)}
    posts = marks.group_by("post", maintain_order=True).agg(
        pl.col("user", "time", "text", "given").first(), none=(pl.col("verdict") == NONE).any(), **topics
    )
    left = pl.col("given").list.set_difference(pl.concat_list(RIGHT, WRONG))
    return posts.with_columns(unjudged=pl.when("none").then(left.list.head(0)).otherwise(left))
