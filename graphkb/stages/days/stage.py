"""The `days` stage: each user's posts, visits and legs by local day, into a file."""

from collections.abc import Mapping
from functools import partial

from graphkb.core.batching import in_batches
from graphkb.core.settings import Settings
from graphkb.read.context import actions_of, having, posts_of
from graphkb.read.viewer import OWNER
from graphkb.stages.days.summary import Leg, Visit, days_of
from graphkb.store.days import write_days
from graphkb.store.status import Fingerprint, record_all
from graphkb.store.store import Store

_PEOPLE_A_QUERY = 10


def run(store: Store, settings: Settings, users: Mapping[str, Fingerprint]) -> None:
    """Work out and store each user's days."""
    codebooks = list(store.home.codebooks())
    with store.reporter.task("Adding up days", len(users)) as advance:
        for some in in_batches(users, _PEOPLE_A_QUERY):
            for row in store.graph.read("stages/days/records", users=some):
                user, posts = row["user"], posts_of(store, row["user"]).with_columns(own=having(OWNER.counted))
                visits, legs = list(map(Visit._make, row["visits"])), list(map(Leg._make, row["legs"]))
                actions = actions_of(store, user, bare=True)
                write_days(store.home, user, days_of(posts, actions, codebooks, row["places"], visits, legs))
                advance(1)
            store.graph.transaction(partial(record_all, fingerprints={user: users[user] for user in some}))
