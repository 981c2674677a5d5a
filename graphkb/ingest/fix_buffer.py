"""Fixes on their way to disk. They gather across files, since a logger may write thousands of small ones."""

import uuid
from concurrent.futures import ThreadPoolExecutor

import polars as pl

from graphkb.core.results import Loaded
from graphkb.store.fixes import add_fixes, summarise
from graphkb.store.store import Store

_FLUSH_AT = 1_500_000


class FixBuffer:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._parts: list[tuple[pl.DataFrame, Loaded]] = []
        self._size = 0

    def add(self, rows: pl.DataFrame, report: Loaded) -> None:
        self._parts.append((rows.with_columns(part=pl.lit(len(self._parts), pl.UInt32)), report))
        self._size += len(rows)
        if self._size >= _FLUSH_AT:
            self.flush()

    def flush(self) -> None:
        if not self._parts:
            return
        home, graph = self._store.home, self._store.graph
        parts, self._parts, self._size = self._parts, [], 0
        by_user = pl.concat(rows for rows, _ in parts).partition_by("user", as_dict=True, include_key=False)
        users = [str(user) for (user,) in by_user]
        # Should the command die among the files, this digest makes every earlier analysis stale.
        graph.write("ingest/load/fixes", rows=[{"user": user, "digest": uuid.uuid4().hex} for user in users])

        def store(user: str) -> tuple[pl.DataFrame, dict[str, object]]:
            return add_fixes(home, user, by_user[user,])["part"].value_counts(), summarise(home, user)

        with ThreadPoolExecutor(2) as pool:
            results = list(pool.map(store, users))
        graph.write("ingest/load/fixes", rows=[summary for _, summary in results])
        for counts, _ in results:
            for part, count in counts.iter_rows():
                parts[part][1].added += count
