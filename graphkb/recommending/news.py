"""The embeddings of all loaded news. An item is embedded when a recommendation first needs it, or by `serve`."""

import threading
from pathlib import Path
from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from graphkb.core.background import in_threads
from graphkb.recommending.history import embed_texts
from graphkb.store.embeddings import append, embedding_file, kept_in, stored_embeddings, stored_keys
from graphkb.store.files import EVERY_NEWS_ITEM
from graphkb.store.store import Store
from graphkb.text.embedding import Vectors
from graphkb.text.encoder import Encoder

AT_ONCE = 500


class News(NamedTuple):
    """The items that are embedded, the latest first."""

    keys: pl.Series
    seconds: NDArray[np.int64]
    vectors: Vectors
    lacking: int
    """How many others there are."""


class _Kept:
    """What was last read of one home, since reading 100,000 items takes longer than ranking them."""

    lock = threading.Lock()
    listed: tuple[object, pl.DataFrame] = (None, pl.DataFrame())
    read: tuple[object, News] | None = None


def news_digest(store: Store) -> int | None:
    """Return a number that changes with the news, or None if none is loaded."""
    digest: int | None = store.graph.read("store/home/state")[0]["homes"][0].get("news_digest")
    return digest


def _listed(store: Store) -> tuple[object, pl.DataFrame]:
    version = store.home.path, news_digest(store)
    with _Kept.lock:
        if _Kept.listed[0] != version:
            (found,) = store.graph.read("read/news_digests")
            _Kept.listed = version, pl.DataFrame(found, {"keys": pl.String, "digests": pl.UInt64, "seconds": pl.Int64})
        return _Kept.listed


def _file(store: Store, encoder: Encoder) -> Path:
    return embedding_file(store.home, EVERY_NEWS_ITEM, encoder.main.version)


def _is_stored(store: Store, encoder: Encoder) -> pl.Expr:
    return pl.col("digests").is_in(pl.Series(stored_keys(_file(store, encoder), encoder.main.dimensions)).implode())


def embed_news(store: Store, encoder: Encoder, most: int | None = None) -> int:
    """Embed the items that are not yet, or the `most` latest of those. Returns how many are left."""
    missing = _listed(store)[1].remove(_is_stored(store, encoder))

    def embed(some: pl.DataFrame) -> tuple[pl.Series, Vectors]:
        texts = {row["key"]: row["text"] for row in store.graph.read("read/news_by_key", keys=some["keys"].to_list())}
        some = some.filter(pl.col("keys").is_in(list(texts)))
        return some["digests"], embed_texts(encoder, map(texts.__getitem__, some["keys"]), kept_in(store, None))

    wanted = missing[:most]
    with store.reporter.task("Embedding the news", len(wanted), quiet=len(wanted) <= AT_ONCE) as advance:
        for digests, vectors in in_threads(embed, wanted.iter_slices(AT_ONCE), 2):
            with store.home.lock("news"):
                append(_file(store, encoder), digests.to_numpy(), vectors)
            advance(len(digests))
    return len(missing) - len(wanted)


def embedded_news(store: Store, encoder: Encoder) -> News:
    """Return the items that are embedded so far."""
    (version, items), file = _listed(store), _file(store, encoder)
    with _Kept.lock:
        state = version, file, file.exists() and file.stat().st_size
        if _Kept.read is None or _Kept.read[0] != state:
            _Kept.read, found = None, items.filter(_is_stored(store, encoder))
            vectors = stored_embeddings(file, encoder.main.dimensions, found["digests"].to_numpy()).astype(np.float32)
            _Kept.read = state, News(found["keys"], found["seconds"].to_numpy(), vectors, len(items) - len(found))
        return _Kept.read[1]
