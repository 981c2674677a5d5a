"""The `profiles` stage: each user's interests, and the visit in progress at each post, into the graph."""

from collections.abc import Mapping
from functools import partial

from graphkb.core.settings import Settings
from graphkb.read.context import posts_of, with_places
from graphkb.read.selection import Selection
from graphkb.stages.profiles import mean_embeddings
from graphkb.store.graph import Run
from graphkb.store.status import Fingerprint
from graphkb.store.store import Store

STORED_CATEGORIES = STORED_INTERESTS = 200


def run(store: Store, settings: Settings, users: Mapping[str, Fingerprint]) -> None:
    """Store each user's interests, and then everyone's most similar people."""
    with store.reporter.task("Building profiles", len(users)) as advance:
        for user, fingerprint in users.items():
            posts = with_places(store, user, posts_of(store, user))
            if len(posts):
                own = posts.filter(Selection().shown).with_columns(weight=1.0)
                mean_embeddings.keep(
                    store, user, mean_embeddings.mean_embedding(store, user, own, settings.topics.model)
                )
            during = dict(posts.drop_nulls("visit").group_by("visit").agg("key").iter_rows())
            store.graph.transaction(partial(_write_user, user, during, fingerprint))
            advance(1)


def _write_user(user: str, during: dict[str, list[str]], fingerprint: Fingerprint, run: Run) -> None:
    """One transaction, so that a reader sees the old profile or the new one."""
    topics = run("catalogue/user_topics", user=user, posts=None)
    categories = run("catalogue/user_categories", user=user, posts=None)[:STORED_CATEGORIES]
    interests = run("catalogue/user_interests", user=user, posts=None)[:STORED_INTERESTS]
    run("stages/profiles/write_interests", user=user, topics=topics, categories=categories, interests=interests)
    run("stages/profiles/write_during", user=user, during=during)
    fingerprint.record(run, user)
