"""The mean embeddings of a user's own public posts and of their interests, kept in their folder."""

import numpy as np
import polars as pl

from graphkb.core.paths import replacing
from graphkb.store.embeddings import cached_embeddings, embedding_file
from graphkb.store.files import MEAN_EMBEDDING, POST_EMBEDDINGS
from graphkb.store.store import Store
from graphkb.text.clean import for_embedding
from graphkb.text.embedding import Vectors, load_embedder, unit
from graphkb.text.language import readable_rows


def mean_embeddings(store: Store, user: str, posts: pl.DataFrame, interests: pl.DataFrame, model: str) -> Vectors:
    """Return a row for the posts and one for the titles of the interests, each of length 1, or 0 if there are none.

    Both tables have a `weight`. The posts have been embedded for their labels already.
    """
    embedder = load_embedder(model, store.reporter)
    texts = [for_embedding(text) for text in posts["text"]]
    rows = readable_rows(texts, posts["language"].to_list(), embedder.multilingual)
    file = embedding_file(store.home, POST_EMBEDDINGS, embedder, user)
    vectors = cached_embeddings(file, embedder, [*(texts[row] for row in rows), *interests["term"]], store.workers)
    of_posts = posts["weight"].to_numpy()[rows] @ vectors[: len(rows)]
    return unit(np.array([of_posts, interests["weight"].sqrt().to_numpy() @ vectors[len(rows) :]]))


def keep(store: Store, user: str, vector: Vectors) -> None:
    """Store a user's mean embeddings."""
    with replacing(store.home.new_file(MEAN_EMBEDDING, user=user)) as partial, partial.open("wb") as file:
        np.save(file, vector)


def kept(store: Store, user: str) -> Vectors:
    """Return a user's stored mean embeddings."""
    return np.asarray(np.load(store.home.file(MEAN_EMBEDDING, user=user)))
