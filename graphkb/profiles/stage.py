"""The `profiles` stage: each user's interests, and the visit in progress at each post, into the graph."""

from collections.abc import Mapping
from functools import partial

from graphkb.profiles import meaning
from graphkb.settings import Settings
from graphkb.store.graph import Run
from graphkb.store.selection import Selection
from graphkb.store.situations import posts_of, with_places
from graphkb.store.stamps import Stamp
from graphkb.store.store import Store

STORED_CATEGORIES = 200


def run(store: Store, settings: Settings, users: Mapping[str, Stamp]) -> None:
    with store.reporter.task("Building profiles", len(users)) as advance:
        for user, stamp in users.items():
            posts = with_places(store, user, posts_of(store, user))
            if len(posts):
                own = posts.filter(Selection().shown).with_columns(weight=1.0)
                meaning.keep(store, user, meaning.mean_embedding(store, user, own, settings.topics.model))
            during = dict(posts.drop_nulls("visit").group_by("visit").agg("key").iter_rows())
            store.graph.transaction(partial(_write_user, user, during, stamp))
            advance(1)


def _write_user(user: str, during: dict[str, list[str]], stamp: Stamp, run: Run) -> None:
    """One transaction, so that a reader sees the old profile or the new one."""
    topics = run("catalogue/user_topics", user=user, posts=None)
    categories = run("catalogue/user_categories", user=user, posts=None)[:STORED_CATEGORIES]
    run("profiles/write_interests", user=user, topics=topics, categories=categories)
    run("profiles/write_during", user=user, during=during)
    stamp.record(run, user)
