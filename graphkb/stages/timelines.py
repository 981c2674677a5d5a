"""Some people's posts with their facts, as one table that the stages read and fill in."""

from collections.abc import Sequence

import polars as pl

from graphkb.core.batching import in_batches
from graphkb.core.steps import last_step
from graphkb.read.viewer import POST_LABELS, PUBLIC
from graphkb.stages.post import COLUMNS, Post, column_of, posts_in
from graphkb.store.facts import has_facts, read_facts, write_facts
from graphkb.store.frames import Schema, by_user
from graphkb.store.store import Store

VOICE = ("user", PUBLIC)
"""Posts are read in the context of those that share these. So public ones never depend on the others."""
_CONTENT: Schema = {
    **{"key": pl.String, "time": pl.Int64, "utc_offset_min": pl.Int64, "lat": pl.Float64, "lon": pl.Float64},
    **{"text": pl.String, "stated": pl.String},
}
_STORED: Schema = {"user": pl.String, "key": pl.String, "digest": pl.Int64, "flags": pl.Int64}
_POSTS_A_QUERY = 20_000


class Timelines:
    """Only the posts that are new or have changed are read from the graph. The others come from the people's files."""

    def __init__(self, store: Store, users: Sequence[str]) -> None:
        self._home, self._posts = store.home, dict[int, Post]()
        stored, written = _stored(store, users)
        kept = [
            read_facts(store.home, user).with_columns(user=pl.lit(user))
            for user in users
            if has_facts(store.home, user)
        ]
        known = pl.concat([pl.DataFrame(schema={**COLUMNS, **_CONTENT, "digest": pl.Int64}), *kept], how="diagonal")
        identity = ["user", "key", "digest"]
        changed = stored.join(known, on=identity, how="anti").select(identity)
        fresh = changed.join(_content(store, changed["key"]), on="key")
        table = pl.concat([known, fresh], how="diagonal")
        table = table.join(stored.with_row_index("stored"), on=identity).sort("user", "time", "key")
        flags = {label: pl.col("flags") // 2**bit % 2 == 1 for bit, label in enumerate(POST_LABELS)}
        self.written: list[list[int]] = [written[row] for row in table["stored"]]
        """For each row, the digests of the results that the graph holds."""
        table = table.with_columns(**flags).drop("flags", "stored")
        steps = table.select(pl.len().over(VOICE)).to_series()
        steps = steps.replace_strict({count: last_step(count) for count in steps.unique()}, return_dtype=pl.Int64)
        self.table = table.with_columns(context=pl.int_range(pl.len()).over(VOICE) < steps)
        """In order of user and time. `context` says whether a row is part of its author's context."""

    def posts(self, rows: Sequence[int]) -> list[Post]:
        """Return some rows as posts."""
        if new := [row for row in rows if row not in self._posts]:
            self._posts.update(zip(new, posts_in(self.table[new]), strict=True))
        return [self._posts[row] for row in rows]

    def fill(self, rows: Sequence[int], fields: Sequence[str]) -> None:
        """Put some fields of these rows' posts into the table."""
        posts = self.posts(rows)
        self.put(rows, [column_of(posts, name) for name in fields])

    def put(self, rows: Sequence[int], columns: Sequence[pl.Series]) -> None:
        """Put values into these rows of some columns, which may be new, and need be no fields of a post."""
        size = len(self.table)
        # Each row takes its value from the old column, or from the new values after it.
        sources = pl.int_range(size, eager=True).scatter(
            pl.Series(rows, dtype=pl.UInt32), pl.int_range(len(rows), eager=True) + size
        )
        self.table = self.table.with_columns(
            pl.concat([self.table.get_column(new.name, default=new.clear(size)), new]).gather(sources)
            for new in columns
        )

    def save(self) -> None:
        """Write each person's file."""
        for user, facts in by_user(self.table).items():
            write_facts(self._home, user, facts)


def _stored(store: Store, users: Sequence[str]) -> tuple[pl.DataFrame, list[list[int]]]:
    rows = store.graph.read("stages/posts/digests", users=list(users))
    columns = {"user": [row["user"] for row in rows for _ in row["keys"]]} | {
        name: [value for row in rows for value in row[field]]
        for name, field in (("key", "keys"), ("digest", "digests"), ("flags", "flags"))
    }
    return pl.DataFrame(columns, _STORED), [each for row in rows for each in row["written"]]


def _content(store: Store, keys: pl.Series) -> pl.DataFrame:
    parts = in_batches(keys, _POSTS_A_QUERY)
    rows = [post for some in parts for post in store.graph.read("stages/posts/content", keys=some)[0]["posts"]]
    return pl.DataFrame(rows, _CONTENT, orient="row")
