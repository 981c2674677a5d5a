"""Which stored embedding is each post's, so that a search reads no text from the graph.

It does not say who may see a post. The graph does, so an index that is out of date gives nothing away.
"""

from pathlib import Path

import numpy as np
import polars as pl

from graphkb.store.embeddings import embedding_file, stored_embeddings, stored_keys
from graphkb.store.facts import has_facts, read_facts
from graphkb.store.files import POST_EMBEDDINGS
from graphkb.store.home import Home
from graphkb.text.embedding import MULTILINGUAL_DIMENSIONS, MULTILINGUAL_MODEL, Vectors, pinned_version
from graphkb.text.encoder import Encoder


def is_indexed(home: Home, user: str, encoder: Encoder) -> bool:
    """Say whether a user has facts, however old, and this model's embedding of every post that it can read."""
    if not has_facts(home, user):
        return False
    posts = _read(home, user, encoder)
    return all(
        np.isin(some["text_key"].to_numpy(), stored_keys(*_embeddings(home, user, encoder, bridged))).all()
        for bridged in (False, True)
        if len(some := posts.filter(bridged=bridged))
    )


def indexed_posts(
    home: Home, user: str, encoder: Encoder, only: pl.Series | None = None
) -> tuple[pl.DataFrame, Vectors]:
    """Return the rows of a user who `is_indexed`, or `only` those with some keys, and their embeddings."""
    posts = _read(home, user, encoder)
    if only is not None:
        posts = posts.filter(pl.col("key").is_in(only.implode()))
    keys, bridged = posts["text_key"].to_numpy(), posts["bridged"].to_numpy()
    vectors = np.empty((len(posts), encoder.main.dimensions), np.float32)
    vectors[~bridged] = stored_embeddings(*_embeddings(home, user, encoder, False), keys[~bridged])
    if bridged.any():
        second = stored_embeddings(*_embeddings(home, user, encoder, True), keys[bridged])
        vectors[bridged] = encoder.across(second.astype(np.float32))
    return posts, vectors


def _read(home: Home, user: str, encoder: Encoder) -> pl.DataFrame:
    posts = read_facts(home, user, ["key", "text_key", "language"]).drop_nulls()
    bridged = list(filter(encoder.is_bridged, posts["language"].unique()))
    return posts.select("key", "text_key", bridged=pl.col("language").is_in(bridged))


def _embeddings(home: Home, user: str, encoder: Encoder, bridged: bool) -> tuple[Path, int]:
    """The file of one of the two models, and the length of its vectors."""
    version = pinned_version(MULTILINGUAL_MODEL) if bridged else encoder.main.version
    dimensions = MULTILINGUAL_DIMENSIONS if bridged else encoder.main.dimensions
    return embedding_file(home, POST_EMBEDDINGS, version, user), dimensions
