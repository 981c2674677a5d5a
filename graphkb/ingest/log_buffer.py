"""Fixes and activity on their way to disk. They are held across files, since a logger may write thousands."""

from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np
import polars as pl

from graphkb.core.results import Loaded
from graphkb.ingest.register import Register
from graphkb.store.fingerprints import unsettle
from graphkb.store.frames import by_user
from graphkb.store.loads import Load
from graphkb.store.logs import LOGS
from graphkb.store.records import RecordKind
from graphkb.store.store import Store

_STORE_AT = 750_000


class LogBuffer:
    """Stores one kind's rows once there are many, while the next are read. `flush` stores the rest."""

    def __init__(self, store: Store, register: Register, kind: RecordKind) -> None:
        self._store, self._register, self._kind = store, register, kind
        self._parts: list[tuple[pl.DataFrame, Load]] = []
        self._reports: dict[str, Loaded] = {}
        self._size = 0
        self._pool = ThreadPoolExecutor(2)
        self._storing: Iterable[dict[str, int]] = ()

    def add(self, rows: pl.DataFrame, load: Load, report: Loaded) -> None:
        """Take a load's rows. `report` gets the number that are new, once they are stored."""
        if len(rows):
            self._parts.append((rows, load))
            self._reports.setdefault(load.id, report)
            self._size += len(rows)
        if self._size >= _STORE_AT:
            self._begin_storing()

    def flush(self) -> None:
        """Store the rows that are held."""
        self._begin_storing()
        self._finish_storing()

    def close(self) -> None:
        """Wait until nothing is being written, also after an error."""
        self._pool.shutdown(cancel_futures=True)

    def _begin_storing(self) -> None:
        if not self._parts:
            return
        frames, loads = zip(*self._parts, strict=True)
        self._parts, self._size = [], 0
        part = pl.Series(np.repeat(np.arange(len(frames)), list(map(len, frames))))
        ids = pl.Series([load.id for load in loads])
        rows = pl.concat(frames, rechunk=len(frames) > 20).with_columns(load=ids[part])
        owners: dict[Load, set[str]] = {load: set() for load in loads}
        for frame, load in zip(frames, loads, strict=True):
            owners[load].update(frame["user"].unique().to_list())
        self._register.claim(owners)
        own = by_user(rows)
        self._store.graph.transaction(partial(unsettle, kind=self._kind, users=list(own)))
        self._finish_storing()
        self._storing = self._pool.map(partial(LOGS[self._kind].add, self._store.home), own, own.values())

    def _finish_storing(self) -> None:
        for added in self._storing:
            for load, count in added.items():
                self._reports[load].added += count
