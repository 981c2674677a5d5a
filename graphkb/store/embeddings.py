"""Embeddings kept in files, so that each text is embedded once."""

import hashlib
import os
import threading
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import compress
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from graphkb.core.errors import GraphkbError
from graphkb.core.hashing import key_of
from graphkb.core.paths import replacing
from graphkb.core.progress import Advance
from graphkb.core.workers import Workers
from graphkb.store.files import HomeFile
from graphkb.store.home import Home
from graphkb.store.store import Store
from graphkb.text.embedding import Embedder, Vectors, embed_texts
from graphkb.text.encoder import EmbedWith

# So many texts are lost at most when a command is killed.
_CHUNK = 1024
_APPENDING = threading.Lock()


def embedding_file(home: Home, kind: HomeFile, version: str, user: str | None = None) -> Path:
    """Return the file of this kind for the embeddings of a model's version."""
    return home.new_file(kind, embedding_name(version), user)


def embedding_name(version: str) -> str:
    """Return the name that every file of a version's embeddings has."""
    return f"embeddings-{key_of(version)[:16]}.f16"


def kept_in(
    store: Store, kind: HomeFile | None, user: str | None = None, advance: Advance = lambda _: None
) -> EmbedWith:
    """Return a way of running models that keeps their embeddings in files of this kind, or nowhere."""

    def embed_with(embedder: Embedder, texts: Sequence[str]) -> Vectors:
        file = None if kind is None else embedding_file(store.home, kind, embedder.version, user)
        return _cached_embeddings(file, embedder, texts, store.workers, advance)

    return embed_with


def kept_in_memory(store: Store) -> EmbedWith:
    """Return a way of running models that embeds each text once for as long as it lives, and writes no file."""
    known: dict[tuple[str, str], Vectors] = {}

    def embed_with(embedder: Embedder, texts: Sequence[str]) -> Vectors:
        new = [text for text in dict.fromkeys(texts) if (embedder.version, text) not in known]
        vectors = kept_in(store, None)(embedder, new).astype(np.float16)
        known.update(zip(((embedder.version, text) for text in new), vectors, strict=True))
        return np.array([known[embedder.version, text] for text in texts], np.float32).reshape(-1, embedder.dimensions)

    return embed_with


def stored_embeddings(file: Path, dimensions: int, keys: NDArray[np.uint64]) -> NDArray[np.float16]:
    """Return a row for each of these `text_keys`, all of which the file holds."""
    if (found := stored_rows(file, dimensions, keys)) is None:
        raise GraphkbError("stored embeddings were deleted while they were in use; run the command again")
    return found[0][found[1]]


def stored_rows(
    file: Path, dimensions: int, keys: NDArray[np.uint64]
) -> tuple[NDArray[np.float16], NDArray[np.intp]] | None:
    """Return a file's vectors, unread, and the row of each of these `text_keys`; or None if it lacks one."""
    records = np.asarray(_records(file, dimensions))
    stored = np.array(records["key"])
    if len(keys) and not len(stored):
        return None
    order = stored.argsort()
    rows = order.take(np.searchsorted(stored[order], keys), mode="clip")
    return (records["vector"], rows) if np.array_equal(stored[rows], keys) else None


def keep_only(file: Path, dimensions: int, texts: Sequence[str]) -> None:
    """Take every other text's embedding out of a file."""
    records = np.array(_records(file, dimensions))
    if not (kept := np.isin(records["key"], text_keys(texts))).all():
        with replacing(file) as rewritten:
            rewritten.write_bytes(records[kept].tobytes())


def text_keys(texts: Sequence[str]) -> NDArray[np.uint64]:
    """Return the hashes by which texts are found in a file."""
    return np.frombuffer(b"".join([hashlib.blake2b(text.encode(), digest_size=16).digest() for text in texts]), ">u8")[
        ::2
    ].astype(np.uint64)


def _cached_embeddings(
    file: Path | None, embedder: Embedder, texts: Sequence[str], workers: Workers, advance: Advance
) -> Vectors:
    """One row for each text. Without a file, nothing is kept."""
    if file is None or not texts:
        parts = [embedder.embed([])]
        for vectors in workers.map(partial(embed_texts, embedder.model), _chunks(texts)):
            parts.append(vectors)
            advance(len(vectors))
        return np.vstack(parts)
    keys = text_keys(texts)
    if (missing := ~np.isin(keys, stored_keys(file, embedder.dimensions))).any():
        fill([(file, list(compress(texts, missing)))], embedder, workers, advance)
    advance(len(texts) - int(missing.sum()))
    return stored_embeddings(file, embedder.dimensions, keys).astype(np.float32)


def fill(files: Iterable[tuple[Path, Sequence[str]]], embedder: Embedder, workers: Workers, advance: Advance) -> None:
    """Embed the texts that each file lacks. A file only grows, by records of a text's hash and its float16 vector."""
    waiting: deque[tuple[Path, Sequence[str]]] = deque()

    def jobs() -> Iterator[Sequence[str]]:
        for file, texts in files:
            distinct = list(dict.fromkeys(texts))
            stored = np.isin(text_keys(distinct), stored_keys(file, embedder.dimensions))
            missing = [distinct[row] for row in np.flatnonzero(~stored)]
            advance(len(texts) - len(missing))
            for chunk in _chunks(missing):
                waiting.append((file, chunk))
                yield chunk

    for vectors in workers.map(partial(embed_texts, embedder.model), jobs()):
        file, chunk = waiting.popleft()
        append(file, text_keys(chunk), vectors)
        advance(len(chunk))


def append(file: Path, keys: NDArray[np.uint64], vectors: Vectors) -> None:
    """Add embeddings to a file."""
    records = np.empty(len(keys), _record(vectors.shape[1]))
    records["key"], records["vector"] = keys, vectors
    file.touch(mode=0o600)
    with _APPENDING, file.open("rb+") as output:
        # This also overwrites half a record that a crash left.
        output.seek(file.stat().st_size // records.itemsize * records.itemsize)
        output.write(records.tobytes())
        output.flush()
        os.fsync(output.fileno())


def _chunks(texts: Sequence[str]) -> Iterator[Sequence[str]]:
    return (texts[start : start + _CHUNK] for start in range(0, len(texts), _CHUNK))


def _record(dimensions: int) -> np.dtype[np.void]:
    return np.dtype([("key", "<u8"), ("vector", "<f2", dimensions)])


def stored_keys(file: Path, dimensions: int) -> NDArray[np.uint64]:
    """Return the `text_keys` that a file holds."""
    return np.array(_records(file, dimensions)["key"])


def _records(file: Path, dimensions: int) -> NDArray[np.void]:
    record = _record(dimensions)
    count = file.stat().st_size // record.itemsize if file.exists() else 0
    return np.memmap(file, record, "r", shape=count) if count else np.empty(0, record)
