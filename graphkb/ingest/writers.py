"""From the tables that loaders give to stored records."""

from collections.abc import Iterator

import polars as pl

from graphkb.core.types import Row
from graphkb.ingest.handles import handle_accounts
from graphkb.ingest.register import Register
from graphkb.ingest.rules import deletion_key, is_unique
from graphkb.ingest.versions import Records
from graphkb.store.frames import to_rows
from graphkb.store.graph import Graph, Run
from graphkb.store.loads import Load
from graphkb.store.records import ACCOUNTS, CHECKINS, DELETIONS, FROM_LOADS, LEGS, NEWS, POSTS, RecordKind

# A transaction holds at most this many rows, and about this much text.
_ROWS, _CHARS = 10_000, 8_000_000
_LOCATION = pl.when(pl.col("lat").is_not_null()).then(pl.concat_list("lat", "lon")).alias("location")
_COLUMNS = {
    POSTS: [
        _LOCATION,
        pl.col("text").fill_null(""),
        pl.col("public").fill_null(True),
        pl.col("repost").fill_null(False),
        pl.when("audience_unknown").then(True).alias("audience_unknown"),
    ],
    CHECKINS: [_LOCATION, pl.col("time").alias("start")],
    LEGS: [pl.col("time").alias("start")],
    NEWS: [pl.col("time").dt.to_string("%Y%m%d").alias("day")],
}
"""The stored columns that a loader's table does not have as they stand."""


def transaction_batches(rows: pl.DataFrame) -> list[pl.DataFrame]:
    """Cut a table into parts that each fit one transaction."""
    chars = rows.get_column("text", default=pl.repeat("", len(rows), eager=True)).str.len_bytes().cast(pl.Int64)
    parts = rows.with_columns(part=(chars.fill_null(0) + _CHARS // _ROWS).cum_sum() // _CHARS)
    return parts.partition_by("part", include_key=False)


class Writer:
    """Writes the records of one command."""

    def __init__(self, graph: Graph, register: Register) -> None:
        self._graph, self._register = graph, register
        self._records = {kind: Records(graph, kind, register.dates) for kind in FROM_LOADS}
        self._handles: dict[str, dict[str, str]] = {}
        self._any_deleted: bool = graph.read("ingest/load/deletions", keys=[])[0]["any"]

    def write(self, kind: RecordKind, rows: pl.DataFrame, load: Load) -> tuple[int, int]:
        """Store a loader's table, and return how many records are new and how many have changed."""
        if kind is DELETIONS:
            return 0, self._withdraw(rows, load)
        if kind is POSTS:
            rows = self._not_withdrawn(rows)
        added = updated = 0
        if len(rows):
            self._register.claim({load: rows["user"].unique().to_list() if kind.personal else []})
        for each, records in self._parts(kind, rows, load):
            counts = self._records[each].add(records, load.id)
            if each is kind:
                added, updated = added + counts[0], updated + counts[1]
        return added, updated

    def _parts(self, kind: RecordKind, rows: pl.DataFrame, load: Load) -> Iterator[tuple[RecordKind, list[Row]]]:
        if "account" in rows.columns and len(named := rows.drop_nulls("account")):
            latest = pl.col("user", "source", "account_id", "handle").drop_nulls().last()
            accounts = named.sort("time", maintain_order=True).group_by("account", maintain_order=True).agg(latest)
            yield ACCOUNTS, accounts.select("user", "source", "handle", id="account_id").to_dicts()
        if kind is POSTS and (by_handle := handle_accounts(self._graph, rows, self._handles.setdefault(load.id, {}))):
            yield ACCOUNTS, by_handle
        rows = rows.with_columns(_COLUMNS.get(kind, []))
        for part in transaction_batches(rows.select(*kind.content, *["user"] * kind.personal)):
            yield kind, to_rows(part)

    def _withdraw(self, rows: pl.DataFrame, load: Load) -> int:
        """Delete the posts that their authors have withdrawn, and remember that. Returns how many were stored."""
        if rows.is_empty():
            return 0
        posts = [[id, None if is_unique(id) else source] for id, source in rows.select("id", "source").rows() if id]
        accounts = rows.select(pl.format("{}:{}", "source", "account_id")).to_series().drop_nulls().to_list()
        (found,) = self._graph.read("ingest/load/withdrawn_posts", posts=posts, accounts=accounts)
        self._register.claim({load: found["users"]})
        self._any_deleted = True

        def delete(run: Run) -> None:
            self._records[POSTS].delete(run, found["elements"], found["users"])

        self._graph.transaction(delete)
        self._records[DELETIONS].add(rows.to_dicts(), load.id)
        return len(found["elements"])

    def _not_withdrawn(self, posts: pl.DataFrame) -> pl.DataFrame:
        if not self._any_deleted:
            return posts
        # A post goes by either of its ids, and with its account.
        keys = [
            [deletion_key(post | {"id": id}) for id in {post["id"], post["other_id"], None} if id or post["account_id"]]
            for post in posts.select("id", "other_id", "source", "account_id").iter_rows(named=True)
        ]
        deleted = set(self._graph.read("ingest/load/deletions", keys=list(set().union(*keys)))[0]["keys"])
        return posts.filter(pl.Series(map(deleted.isdisjoint, keys), dtype=pl.Boolean))
