"""The kinds of record that are too many for the graph, and lie in each person's files."""

from collections.abc import Callable
from dataclasses import dataclass

import polars as pl

from graphkb.core.types import Row
from graphkb.store import activity, files, fixes
from graphkb.store.home import Home
from graphkb.store.records import ACTIVITY, FIXES, RecordKind


@dataclass(frozen=True)
class Log:
    """How one kind is kept. Each function takes the home and a user. A stored row has the `load` that brought it."""

    file: files.HomeFile
    read: Callable[[Home, str], pl.DataFrame]
    add: Callable[[Home, str, pl.DataFrame], dict[str, int]]
    drop: Callable[[Home, str, pl.Expr], int]
    by_load: Callable[[Home, str], dict[str, int]]
    summarise: Callable[[Home, str], Row]


LOGS: dict[RecordKind, Log] = {
    FIXES: Log(files.FIXES, fixes.read_fixes, fixes.add_fixes, fixes.drop_fixes, fixes.fixes_by_load, fixes.summarise),
    ACTIVITY: Log(
        files.ACTIVITY,
        activity.read_activity,
        activity.add_activity,
        activity.drop_activity,
        activity.activity_by_load,
        activity.summarise,
    ),
}
"""Loading, unloading, consent windows, merging people and fingerprints follow these."""
