"""The `actions` stage: each action with its item and its local time, into a file."""

from collections.abc import Mapping
from functools import partial

import polars as pl

from graphkb.core.batching import in_batches
from graphkb.core.settings import Settings
from graphkb.stages.clock.stage import offsets_at
from graphkb.store.files import ACTIONS
from graphkb.store.items import keep, with_items
from graphkb.store.status import Fingerprint, record_all
from graphkb.store.store import Store

_PEOPLE_A_QUERY = 50
_STEP_MS = 900_000
"""Clocks change only at a quarter of an hour."""


def run(store: Store, settings: Settings, users: Mapping[str, Fingerprint]) -> None:
    """An action's offset from UTC is the one that its file states, or else is found as a post's is."""
    for some in in_batches(users, _PEOPLE_A_QUERY):
        for person in store.graph.read("stages/clock/zones", users=some):
            rows = with_items(store, person["user"]).with_columns(pl.col("time").dt.epoch("ms"))
            step = pl.col("time") // _STEP_MS * _STEP_MS
            times = rows.filter(pl.col("utc_offset_min").is_null()).select(step.drop_nulls().unique().sort())["time"]
            found = step.replace_strict(
                times, offsets_at(store.home, person, times), default=None, return_dtype=pl.Int64
            )
            offset = pl.coalesce(pl.col("utc_offset_min").cast(pl.Int64), found)
            columns = ("key", "time", "action", "title", "creator", "voice", "duration_s")
            keep(store.home, ACTIONS, person["user"], rows.select(*columns, offset_min=offset))
        store.graph.transaction(partial(record_all, fingerprints={user: users[user] for user in some}))
