"""Which stored embedding is each post's, so that a search reads no text from the graph.

It does not say who may see a post. The graph does, so an index that is out of date gives nothing away.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from graphkb.core.background import in_threads
from graphkb.core.batching import in_batches
from graphkb.store.embeddings import embedding_file, stored_rows
from graphkb.store.facts import has_facts, read_cohort_facts
from graphkb.store.files import POST_EMBEDDINGS
from graphkb.store.frames import Schema, by_user
from graphkb.store.home import Home
from graphkb.text.embedding import MULTILINGUAL_DIMENSIONS, MULTILINGUAL_MODEL, Vectors, half_products, pinned_version
from graphkb.text.encoder import Encoder

_FACTS: Schema = {"key": pl.String, "text_key": pl.UInt64, "language": pl.String}
_PEOPLE_A_JOB, _THREADS = 20, 2


class _Part(NamedTuple):
    """One person's posts that one of the two models has read."""

    bridged: bool
    chosen: NDArray[np.bool_]
    """Which of the person's posts those are."""
    stored: NDArray[np.float16]
    rows: NDArray[np.intp]
    """Each one's row of `stored`."""


class PostIndex:
    """The posts of some users that an encoder can read. Tables have their `key`, and whether each is `bridged`."""

    def __init__(self, home: Home, users: Sequence[str], encoder: Encoder) -> None:
        self._home, self._encoder = home, encoder
        self._users = [user for user in users if has_facts(home, user)]
        posts = read_cohort_facts(home, self._users, _FACTS).drop_nulls()
        bridged = list(filter(encoder.is_bridged, posts["language"].unique()))
        posts = posts.select("user", "key", "text_key", bridged=pl.col("language").is_in(bridged))
        self._nothing = posts.clear().drop("user")
        self._posts = dict.fromkeys(self._users, self._nothing) | by_user(posts)

    def covered(self) -> list[str]:
        """Return the users who have facts, however old, and this model's embedding of every post."""
        return [user for user in self._users if self._parts(user) is not None]

    def embeddings(self, user: str, keys: pl.Series) -> tuple[pl.DataFrame, Vectors]:
        """Return those posts of a `covered` user that have some keys, and their embeddings."""
        posts = self._posts[user]
        wanted = posts["key"].is_in(keys.implode())
        vectors = np.zeros((len(posts), self._encoder.main.dimensions), np.float32)
        for part in self._parts(user) or ():
            vectors[part.chosen] = self._vectors(part)
        return posts.filter(wanted), vectors[wanted.to_numpy()]

    def cosines(self, asked: Vectors) -> tuple[pl.DataFrame, list[str]]:
        """Return the posts of the `covered` users, each with its `cosine` to an embedding, and those users."""

        def job(users: list[str]) -> dict[str, Vectors]:
            return {user: found for user in users if (found := self._cosines(user, asked)) is not None}

        jobs = in_threads(job, in_batches(self._users, _PEOPLE_A_JOB), _THREADS)
        found = {user: cosines for some in jobs for user, cosines in some.items()}
        posts = pl.concat([self._nothing, *(self._posts[user] for user in found)])
        return posts.with_columns(cosine=np.concatenate([np.empty(0, np.float32), *found.values()])), list(found)

    def _cosines(self, user: str, asked: Vectors) -> Vectors | None:
        if (parts := self._parts(user)) is None:
            return None
        cosines = np.empty(len(self._posts[user]), np.float32)
        for part in parts:
            cosines[part.chosen] = (
                self._vectors(part) @ asked if part.bridged else half_products(part.stored, asked)[part.rows]
            )
        return cosines

    def _vectors(self, part: _Part) -> Vectors:
        vectors = part.stored[part.rows].astype(np.float32)
        return self._encoder.across(vectors) if part.bridged else vectors

    def _parts(self, user: str) -> list[_Part] | None:
        """None if an embedding is missing. They are not kept, since each holds a file open."""
        posts, main, parts = self._posts[user], self._encoder.main, []
        keys, is_bridged = posts["text_key"].to_numpy(), posts["bridged"].to_numpy()
        for bridged, version, dimensions in (
            (False, main.version, main.dimensions),
            (True, pinned_version(MULTILINGUAL_MODEL), MULTILINGUAL_DIMENSIONS),
        ):
            if (chosen := is_bridged == bridged).any():
                file = embedding_file(self._home, POST_EMBEDDINGS, version, user)
                if (found := stored_rows(file, dimensions, keys[chosen])) is None:
                    return None
                parts.append(_Part(bridged, chosen, *found))
        return parts
