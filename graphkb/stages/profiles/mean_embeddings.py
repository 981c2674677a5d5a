"""The mean embeddings of a user's own public posts and of their interests, kept in their folder."""

import numpy as np
import polars as pl

from graphkb.core.paths import replacing
from graphkb.core.settings import TopicSettings
from graphkb.stages.links.linker import wiki_language
from graphkb.store.embeddings import kept_in
from graphkb.store.files import MEAN_EMBEDDING, POST_EMBEDDINGS, WORD_EMBEDDINGS
from graphkb.store.status import current_wiki
from graphkb.store.store import Store
from graphkb.text.embedding import Vectors, unit
from graphkb.text.encoder import EmbedWith, Encoder


class MeanEmbeddings:
    """Works them out. The posts have been embedded for their labels already."""

    def __init__(self, store: Store, settings: TopicSettings) -> None:
        self._store, self._encoder = store, Encoder(settings, store.reporter)
        self._language = wiki_language(store, current_wiki(store))

    def of(self, user: str, posts: pl.DataFrame, interests: pl.DataFrame) -> Vectors:
        """Return a row for the posts and one for the titles of the interests, each of length 1, or 0 if there are none.

        Both tables have a `weight`.
        """
        encoder = self._encoder
        posts = posts.group_by("cleaned", "language", maintain_order=True).agg(pl.sum("weight"))

        def mean(texts: list[str], languages: list[str], weights: pl.Series, embed_with: EmbedWith) -> Vectors:
            rows = encoder.readable(texts, languages)
            vectors = encoder.embed([texts[row] for row in rows], [languages[row] for row in rows], embed_with)
            return unit(weights.to_numpy()[rows].astype(np.float32) @ vectors)

        theirs, shared = kept_in(self._store, POST_EMBEDDINGS, user), kept_in(self._store, WORD_EMBEDDINGS)
        return np.array(
            [
                mean(posts["cleaned"].to_list(), posts["language"].to_list(), posts["weight"], theirs),
                mean(
                    interests["term"].to_list(), [self._language] * len(interests), interests["weight"].sqrt(), shared
                ),
            ]
        )


def keep(store: Store, user: str, vector: Vectors) -> None:
    """Store a user's mean embeddings."""
    with replacing(store.home.new_file(MEAN_EMBEDDING, user=user)) as partial, partial.open("wb") as file:
        np.save(file, vector)


def kept(store: Store, user: str) -> Vectors:
    """Return a user's stored mean embeddings."""
    return np.asarray(np.load(store.home.file(MEAN_EMBEDDING, user=user)))
