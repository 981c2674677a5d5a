"""Which stored embedding is each post's, so that a search reads no text from the graph.

It does not say who may see a post. The graph does, so an index that is out of date gives nothing away.
"""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import polars as pl

from graphkb.core.paths import replacing
from graphkb.store.embeddings import _records, embedding_file, kept_in, stored_embeddings, text_keys
from graphkb.store.files import POST_EMBEDDINGS, POST_INDEX
from graphkb.store.home import Home
from graphkb.store.store import Store
from graphkb.text.clean import for_embedding
from graphkb.text.embedding import MULTILINGUAL_DIMENSIONS, MULTILINGUAL_MODEL, Vectors, pinned_version
from graphkb.text.encoder import Encoder
from graphkb.text.language import ENGLISH


def write_index(store: Store, encoder: Encoder, user: str, posts: Sequence[tuple[str, str, str | None]]) -> None:
    """Make posts searchable, each given as its key, text and language. Most have been embedded for their labels."""
    texts, languages = [for_embedding(text) for _, text, _ in posts], [language or ENGLISH for *_, language in posts]
    rows = encoder.readable(texts, languages)
    texts, languages = [texts[row] for row in rows], [languages[row] for row in rows]
    encoder.embed(texts, languages, kept_in(store, POST_EMBEDDINGS, user))
    index = pl.DataFrame(
        {"key": [posts[row][0] for row in rows], "bridged": list(map(encoder.is_bridged, languages))},
        {"key": pl.String, "bridged": pl.Boolean},
    )
    with replacing(store.home.new_file(POST_INDEX, user=user)) as partial:
        index.with_columns(text_key=text_keys(texts)).write_parquet(partial)


def is_indexed(home: Home, user: str, encoder: Encoder) -> bool:
    """Say whether a user has an index, however old, and this model's embedding of every post in it."""
    if not home.file(POST_INDEX, user=user).exists():
        return False
    posts = _read(home, user)
    return all(
        np.isin(some["text_key"].to_numpy(), _records(*_embeddings(home, user, encoder, bridged))["key"]).all()
        for bridged in (False, True)
        if len(some := posts.filter(bridged=bridged))
    )


def indexed_posts(
    home: Home, user: str, encoder: Encoder, only: pl.Series | None = None
) -> tuple[pl.DataFrame, Vectors]:
    """Return the rows of a user who `is_indexed`, or `only` those with some keys, and their embeddings."""
    posts = _read(home, user)
    if only is not None:
        posts = posts.filter(pl.col("key").is_in(only.implode()))
    keys, bridged = posts["text_key"].to_numpy(), posts["bridged"].to_numpy()
    vectors = np.empty((len(posts), encoder.main.dimensions), np.float32)
    vectors[~bridged] = stored_embeddings(*_embeddings(home, user, encoder, False), keys[~bridged])
    if bridged.any():
        second = stored_embeddings(*_embeddings(home, user, encoder, True), keys[bridged])
        vectors[bridged] = encoder.across(second.astype(np.float32))
    return posts, vectors


def _read(home: Home, user: str) -> pl.DataFrame:
    return pl.read_parquet(home.file(POST_INDEX, user=user), columns=["key", "bridged", "text_key"], glob=False)


def _embeddings(home: Home, user: str, encoder: Encoder, bridged: bool) -> tuple[Path, int]:
    """The file of one of the two models, and the length of its vectors."""
    version = pinned_version(MULTILINGUAL_MODEL) if bridged else encoder.main.version
    dimensions = MULTILINGUAL_DIMENSIONS if bridged else encoder.main.dimensions
    return embedding_file(home, POST_EMBEDDINGS, version, user), dimensions
