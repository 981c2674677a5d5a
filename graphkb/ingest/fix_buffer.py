"""Fixes on their way to disk. They are held across files, since a logger may write thousands of small ones."""

from concurrent.futures import ThreadPoolExecutor
from functools import partial

import polars as pl

from graphkb.core.results import Loaded
from graphkb.ingest.register import Register
from graphkb.store.fingerprints import unsettle
from graphkb.store.fixes import add_fixes
from graphkb.store.loads import Load
from graphkb.store.records import FIXES
from graphkb.store.store import Store

_FLUSH_AT = 1_500_000


class FixBuffer:
    """Stores fixes once there are many, or at `flush`."""

    def __init__(self, store: Store, register: Register) -> None:
        self._store, self._register = store, register
        self._parts: list[pl.DataFrame] = []
        self._users: dict[Load, set[str]] = {}
        self._reports: dict[str, Loaded] = {}
        self._size = 0

    def add(self, rows: pl.DataFrame, load: Load, report: Loaded) -> None:
        """Take a load's fixes. `report` gets the number that are new, once they are stored."""
        if len(rows):
            self._parts.append(rows.with_columns(load=pl.lit(load.id)))
            self._users.setdefault(load, set()).update(rows["user"].unique())
            self._reports.setdefault(load.id, report)
            self._size += len(rows)
        if self._size >= _FLUSH_AT:
            self.flush()

    def flush(self) -> None:
        """Store the fixes that are held."""
        if not self._parts:
            return
        by_user = pl.concat(self._parts).partition_by("user", as_dict=True, include_key=False)
        self._register.claim(self._users)
        self._parts, self._users, self._size = [], {}, 0
        users = [str(user) for (user,) in by_user]
        self._store.graph.transaction(partial(unsettle, kind=FIXES, users=users))
        with ThreadPoolExecutor(2) as pool:
            for added in pool.map(partial(add_fixes, self._store.home), users, by_user.values()):
                for load, count in added.items():
                    self._reports[load].added += count
