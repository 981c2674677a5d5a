"""The `profiles` stage: each user's interests, into the graph."""

from collections.abc import Mapping
from functools import partial

from graphkb.settings import Settings
from graphkb.store.graph import Run
from graphkb.store.stamps import Stamp
from graphkb.store.store import Store


def run(store: Store, settings: Settings, users: Mapping[str, Stamp]) -> None:
    with store.reporter.task("Building profiles", len(users)) as advance:
        for user, stamp in users.items():
            store.graph.transaction(partial(_write_user, user, stamp))
            advance(1)


def _write_user(user: str, stamp: Stamp, run: Run) -> None:
    """One transaction, so that a reader sees the old profile or the new one."""
    run("profiles/write_interests", user=user)
    stamp.record(run, user)
