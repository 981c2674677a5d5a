"""The mean embedding of a user's own public posts, kept in their folder."""

import numpy as np
import polars as pl

from graphkb.core.paths import replacing
from graphkb.store.embeddings import cached_embeddings, embedding_file
from graphkb.store.files import MEAN_EMBEDDING, POST_EMBEDDINGS
from graphkb.store.store import Store
from graphkb.text.clean import for_embedding
from graphkb.text.embedding import Vectors, load_embedder, unit
from graphkb.text.language import readable_rows


def mean_embedding(store: Store, user: str, posts: pl.DataFrame, model: str) -> Vectors:
    """Of length 1, or 0 if the model can read none of the posts. They have been embedded for their labels already."""
    embedder = load_embedder(model, store.reporter)
    texts = [for_embedding(text) for text in posts["text"]]
    rows = readable_rows(texts, posts["language"].to_list(), embedder.multilingual)
    file = embedding_file(store.home, POST_EMBEDDINGS, embedder, user)
    vectors = cached_embeddings(file, embedder, [texts[row] for row in rows], store.workers)
    return unit(posts["weight"].to_numpy()[rows] @ vectors)


def keep(store: Store, user: str, vector: Vectors) -> None:
    """Store a user's mean embedding."""
    with replacing(store.home.new_file(MEAN_EMBEDDING, user=user)) as partial, partial.open("wb") as file:
        np.save(file, vector)


def kept(store: Store, user: str) -> Vectors:
    """Return a user's stored mean embedding."""
    return np.asarray(np.load(store.home.file(MEAN_EMBEDDING, user=user)))
