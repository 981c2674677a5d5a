"""The `whereabouts` stage: the visit in progress at each post (thesis 8.3)."""

from collections.abc import Mapping
from functools import partial

import polars as pl

from graphkb.core.batching import in_batches
from graphkb.core.differences import moves
from graphkb.core.settings import Settings
from graphkb.read.context import with_places
from graphkb.store.facts import read_facts
from graphkb.store.graph import Run
from graphkb.store.status import Fingerprint, record_all
from graphkb.store.store import Store
from graphkb_loaders.batches import TIME

_PEOPLE_A_TRANSACTION = 50


def run(store: Store, settings: Settings, users: Mapping[str, Fingerprint]) -> None:
    """Link each user's posts to their visits, where that has changed."""
    for some in in_batches(users, _PEOPLE_A_TRANSACTION):
        changes = []
        for row in store.graph.read("stages/clock/during", users=some):
            posts = read_facts(store.home, row["user"], ["key", "time"]).drop_nulls()
            posts = with_places(store, row["user"], posts.with_columns((pl.col("time") * 1000).cast(TIME)))
            changed = moves(map(tuple, row["during"]), posts.select("visit", "key").drop_nulls().iter_rows())
            changes += [{"user": row["user"], "visits": changed}] if changed else []
        store.graph.transaction(partial(_write, changes, {user: users[user] for user in some}))


def _write(changes: list[dict[str, object]], users: Mapping[str, Fingerprint], run: Run) -> None:
    if changes:
        run("stages/clock/write_during", people=changes)
    record_all(run, users)
