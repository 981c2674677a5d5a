"""Embeddings kept in files, so that each text is embedded once."""

import os
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from graphkb.core.hashing import key_of
from graphkb.core.progress import Advance
from graphkb.core.workers import Workers
from graphkb.store.files import HomeFile
from graphkb.store.home import Home
from graphkb.text.embedding import Embedder, Vectors, embed_texts

# So many texts are lost at most when a command is killed.
_CHUNK = 1024


def embedding_file(home: Home, kind: HomeFile, embedder: Embedder, user: str | None = None) -> Path:
    """Return the file of this kind for a model's embeddings."""
    return home.new_file(kind, f"embeddings-{key_of(embedder.version)[:16]}.f16", user)


def cached_embeddings(
    file: Path | None, embedder: Embedder, texts: Sequence[str], workers: Workers, advance: Advance = lambda _: None
) -> Vectors:
    """One row for each text. Without a file, nothing is kept."""
    if file is None or not texts:
        parts = [embedder.embed([])]
        for vectors in workers.map(partial(embed_texts, embedder.model), _chunks(texts)):
            parts.append(vectors)
            advance(len(vectors))
        return np.vstack(parts)
    fill([(file, texts)], embedder, workers, advance)
    records = _records(file, embedder)
    rows = {key: row for row, key in enumerate(records["key"].tolist())}
    return np.array(records["vector"][[rows[_key(text)] for text in texts]], np.float32)


def fill(files: Iterable[tuple[Path, Sequence[str]]], embedder: Embedder, workers: Workers, advance: Advance) -> None:
    """Embed the texts that each file lacks. A file only grows, by records of a text's hash and its float16 vector."""
    waiting: deque[tuple[Path, Sequence[str]]] = deque()

    def jobs() -> Iterator[Sequence[str]]:
        for file, texts in files:
            stored = set(_records(file, embedder)["key"].tolist())
            missing = [text for text in dict.fromkeys(texts) if _key(text) not in stored]
            advance(len(texts) - len(missing))
            for chunk in _chunks(missing):
                waiting.append((file, chunk))
                yield chunk

    for vectors in workers.map(partial(embed_texts, embedder.model), jobs()):
        file, chunk = waiting.popleft()
        records = np.empty(len(chunk), _record(embedder))
        records["key"], records["vector"] = list(map(_key, chunk)), vectors
        file.touch(mode=0o600)
        with file.open("rb+") as output:
            # This also overwrites half a record that a crash left.
            output.seek(file.stat().st_size // records.itemsize * records.itemsize)
            output.write(records.tobytes())
            output.flush()
            os.fsync(output.fileno())
        advance(len(chunk))


def _chunks(texts: Sequence[str]) -> Iterator[Sequence[str]]:
    return (texts[start : start + _CHUNK] for start in range(0, len(texts), _CHUNK))


def _key(text: str) -> int:
    return int(key_of(text)[:16], 16)


def _record(embedder: Embedder) -> np.dtype[np.void]:
    return np.dtype([("key", "<u8"), ("vector", "<f2", embedder.dimensions)])


def _records(file: Path, embedder: Embedder) -> NDArray[np.void]:
    record = _record(embedder)
    count = file.stat().st_size // record.itemsize if file.exists() else 0
    return np.memmap(file, record, "r", shape=count) if count else np.empty(0, record)
