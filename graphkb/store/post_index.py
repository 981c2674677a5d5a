"""Which stored embedding is each post's, so that a search reads no text from the graph."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import polars as pl

from graphkb.core.paths import replacing
from graphkb.store.embeddings import embedding_file, stored_embeddings, text_keys
from graphkb.store.files import POST_EMBEDDINGS, POST_INDEX
from graphkb.store.frames import Schema
from graphkb.store.home import Home
from graphkb.text.embedding import MULTILINGUAL_DIMENSIONS, MULTILINGUAL_MODEL, Vectors, pinned_version
from graphkb.text.encoder import Encoder

_COLUMNS: Schema = {"key": pl.String, "public": pl.Boolean, "repost": pl.Boolean, "bridged": pl.Boolean}


def write_index(home: Home, user: str, posts: Mapping[str, Sequence[Any]], texts: Sequence[str]) -> None:
    """Store the columns `key`, `public`, `repost` and `bridged` of the posts whose `texts` have been embedded."""
    with replacing(home.new_file(POST_INDEX, user=user)) as partial:
        pl.DataFrame(posts, _COLUMNS).with_columns(text_key=text_keys(texts)).write_parquet(partial)


def indexed_posts(home: Home, user: str, encoder: Encoder, chosen: pl.Expr) -> tuple[pl.DataFrame, Vectors]:
    """Return the `chosen` rows of a user's index, and their embeddings. Neither model is run."""
    posts = pl.read_parquet(home.file(POST_INDEX, user=user), glob=False).filter(chosen)
    keys, bridged = posts["text_key"].to_numpy(), posts["bridged"].to_numpy()
    vectors = np.empty((len(posts), encoder.main.dimensions), np.float32)
    file = embedding_file(home, POST_EMBEDDINGS, encoder.main.version, user)
    vectors[~bridged] = stored_embeddings(file, encoder.main.dimensions, keys[~bridged])
    if bridged.any():
        file = embedding_file(home, POST_EMBEDDINGS, pinned_version(MULTILINGUAL_MODEL), user)
        vectors[bridged] = encoder.across(
            stored_embeddings(file, MULTILINGUAL_DIMENSIONS, keys[bridged]).astype(np.float32)
        )
    return posts, vectors
