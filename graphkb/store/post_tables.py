"""Tables about some of a person's posts. A row knows its post by time and text, so it outlasts a rename or a reload."""

from collections.abc import Sequence
from dataclasses import dataclass

import polars as pl

from graphkb.core.hashing import key_of
from graphkb.core.paths import replacing
from graphkb.store.files import ACTIVITY, HomeFile
from graphkb.store.frames import Schema, by_user, to_frame
from graphkb.store.home import Home
from graphkb.store.items import ITEM, with_items
from graphkb.store.parquet import read_tables
from graphkb.store.store import Store

POST = ("user", "digest")
"""The columns that tell which post a row is about."""
IS_ITEM = pl.col("labels").list.contains(ITEM)
_FOUND: Schema = {
    **dict.fromkeys(["user", "digest", "post", "id", "text"], pl.String),
    **{"given": pl.List(pl.String), "labels": pl.List(pl.String)},
}


def digest_of_post(time: int | None, text: str) -> str:
    """Return what a row knows its post by. The text itself is not kept, so it goes when the post does."""
    return key_of(time, text)


@dataclass(frozen=True)
class PostTable:
    """One kind of such table. Each has the topic `set`, and the post's `time` in milliseconds and its `digest`."""

    file: HomeFile
    own: Schema
    """The further columns. One that an older file lacks is empty."""
    identity: Sequence[str]
    """Of two rows on one post and set that agree in these, the later holds."""

    @property
    def schema(self) -> pl.Schema:
        """All of its columns."""
        return pl.Schema({"set": pl.String, "time": pl.Int64, "digest": pl.String, **self.own})

    def read(self, home: Home, user: str) -> pl.DataFrame:
        """Return a user's rows, the oldest first."""
        file = home.file(self.file, user=user)
        return read_tables({file: user} if file.exists() else {}, self.schema).drop("user")

    def of(self, home: Home, users: Sequence[str], topic_set: str, *conditions: pl.Expr) -> pl.DataFrame:
        """Return the rows on one topic set that meet any conditions, each with its `user`."""
        files = {file: user for user in users if (file := home.file(self.file, user=user)).exists()}
        return read_tables(files, self.schema, lambda rows: rows.filter(*conditions, set=topic_set))

    def write(self, home: Home, user: str, rows: pl.DataFrame) -> None:
        """Replace a user's rows. Hold the home's lock `marks`."""
        rows = pl.concat([self.schema.to_frame(), rows], how="diagonal_relaxed").select(list(self.schema))
        with replacing(home.new_file(self.file, user=user)) as partial:
            latest = rows.cast(self.schema).unique(["set", "digest", *self.identity], keep="last", maintain_order=True)
            latest.write_parquet(partial)


def with_posts(store: Store, rows: pl.DataFrame, codebook: str | None = None) -> pl.DataFrame:
    """Keep the rows whose post is stored. Add its key as `post`, its `id`, `text`, `labels` and `given` topics.

    A row may also be about an action, with the text of its item. `IS_ITEM` tells those, and none has topics here.
    """
    found = [
        post | {"user": user, "digest": digest_of_post(post["time"], post["text"])}
        for user, own in by_user(rows.select("user", "time")).items()
        for post in store.graph.read("store/marked_posts", user=user, times=own["time"].to_list(), codebook=codebook)
    ]
    for user, own in by_user(rows.select("user", "time")).items():
        if store.home.file(ACTIVITY, user=user).exists():
            actions = with_items(store, user).drop_nulls("key").with_columns(pl.col("time").dt.epoch("ms"))
            actions = actions.join(own, on="time", how="semi", nulls_equal=True).select("key", "time", "text")
            found[:0] = (
                {"user": user, "digest": digest_of_post(time, text), "post": key, "text": text, "labels": [ITEM]}
                | {"id": f"a{digest_of_post(time, text)[:12]}", "given": []}
                for key, time, text in actions.iter_rows()
            )
    posts = to_frame(found, _FOUND).unique(POST, keep="last", maintain_order=True)
    return rows.join(posts, on=POST, maintain_order="left")
