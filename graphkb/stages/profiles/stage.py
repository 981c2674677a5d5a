"""The `profiles` stage: each user's interests, into the graph."""

from collections.abc import Mapping
from contextlib import closing
from functools import partial
from itertools import islice, product

import polars as pl

from graphkb.core.background import in_threads
from graphkb.core.settings import Settings
from graphkb.core.types import Row
from graphkb.read.context import having
from graphkb.read.interests import STORED_INTERESTS
from graphkb.read.viewer import OWNER
from graphkb.stages.profiles.mean_embeddings import MeanEmbeddings, keep
from graphkb.store.facts import read_facts
from graphkb.store.graph import Run
from graphkb.store.status import Fingerprint
from graphkb.store.store import Store

STORED_CATEGORIES = 200
_QUERIES = ("user_interests", "user_topics", "user_categories")
_WEIGHTS = {"term": pl.String, "weight": pl.Float64}


def run(store: Store, settings: Settings, users: Mapping[str, Fingerprint]) -> None:
    """Store each user's interests, and the mean embeddings by which they are compared with others."""
    means = MeanEmbeddings(store, settings.topics)

    def ask(question: tuple[str, str]) -> list[Row]:
        return store.graph.read(f"catalogue/{question[1]}", user=question[0], posts=None)

    answers = in_threads(ask, product(users, _QUERIES), len(_QUERIES))
    with store.reporter.task("Building profiles", len(users)) as advance, closing(answers):
        for user, fingerprint in users.items():
            interests, topics, categories = islice(answers, len(_QUERIES))
            posts = read_facts(store.home, user, ["key", "cleaned", "language", *OWNER.counted])
            own = posts.filter(having(OWNER.counted)).with_columns(weight=1.0)
            keep(store, user, means.of(user, own, pl.DataFrame(interests[:STORED_INTERESTS], _WEIGHTS)))
            rows = {
                "interests": interests[:STORED_INTERESTS],
                "topics": topics,
                "categories": categories[:STORED_CATEGORIES],
            }
            store.graph.transaction(partial(_write, user, rows, fingerprint))
            advance(1)


def _write(user: str, rows: Mapping[str, list[Row]], fingerprint: Fingerprint, run: Run) -> None:
    """One transaction, so that a reader sees the old profile or the new one."""
    phrases = {row["term"]: row for row in rows["interests"] if row["kind"] == "phrase"}
    run("stages/profiles/write_interests", user=user, phrases=phrases, **rows)
    fingerprint.record(run, user)
