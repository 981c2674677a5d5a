"""The `profiles` stage: each user's interests, and the visit in progress at each post, into the graph."""

from collections.abc import Mapping
from functools import partial

from graphkb.core.settings import Settings
from graphkb.core.types import Row
from graphkb.read.context import having, posts_of, with_places
from graphkb.read.viewer import OWNER
from graphkb.stages.profiles.kinds import INTERESTS, STORED_INTERESTS, terms
from graphkb.stages.profiles.mean_embeddings import keep, mean_embeddings
from graphkb.store.graph import Run
from graphkb.store.status import Fingerprint
from graphkb.store.store import Store

STORED_CATEGORIES = 200


def run(store: Store, settings: Settings, users: Mapping[str, Fingerprint]) -> None:
    """Store each user's interests, and then everyone's most similar people."""
    with store.reporter.task("Building profiles", len(users)) as advance:
        for user, fingerprint in users.items():
            posts = with_places(store, user, posts_of(store, user))
            interests = terms(store, user, INTERESTS).head(STORED_INTERESTS)
            if len(posts):
                own = posts.filter(having(OWNER.counted)).with_columns(weight=1.0)
                keep(store, user, mean_embeddings(store, user, own, interests, settings.topics))
            during = dict(posts.drop_nulls("visit").group_by("visit").agg("key").iter_rows())
            store.graph.transaction(partial(_write_user, user, interests.to_dicts(), during, fingerprint))
            advance(1)


def _write_user(
    user: str, interests: list[Row], during: dict[str, list[str]], fingerprint: Fingerprint, run: Run
) -> None:
    """One transaction, so that a reader sees the old profile or the new one."""
    topics = run("catalogue/user_topics", user=user, posts=None)
    categories = run("catalogue/user_categories", user=user, posts=None)[:STORED_CATEGORIES]
    run("stages/profiles/write_interests", user=user, topics=topics, categories=categories, interests=interests)
    run("stages/profiles/write_during", user=user, during=during)
    fingerprint.record(run, user)
