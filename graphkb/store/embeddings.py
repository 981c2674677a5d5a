"""Embeddings of a user's texts, kept so that each text is embedded once."""

import os
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import numpy as np

from graphkb.progress import Advance
from graphkb.store.digests import key_of
from graphkb.text.embedding import Embedder, Vectors, embed_texts
from graphkb.workers import Workers

# So many texts are lost at most when a command is killed.
_CHUNK = 1024


def embedding_file(folder: Path, embedder: Embedder) -> Path:
    return folder / f"embeddings-{key_of(embedder.version)[:16]}.f16"


def cached_embeddings(
    file: Path, embedder: Embedder, texts: Sequence[str], workers: Workers, advance: Advance = lambda _: None
) -> Vectors:
    """One row for each text. The file holds fixed-size records, a text's hash and its float16 vector, and only grows."""
    record = np.dtype([("key", "<u8"), ("vector", "<f2", embedder.dimensions)])
    if not texts:
        return np.empty((0, embedder.dimensions), np.float32)
    keys = [int(key_of(text)[:16], 16) for text in texts]
    file.touch(mode=0o600, exist_ok=True)
    count = file.stat().st_size // record.itemsize
    stored = np.memmap(file, record, "r", shape=count)["key"].tolist() if count else []
    rows = {key: row for row, key in enumerate(stored)}
    missing = list({key: text for key, text in zip(keys, texts, strict=True) if key not in rows}.items())
    advance(len(texts) - len(missing))
    chunks = [missing[start : start + _CHUNK] for start in range(0, len(missing), _CHUNK)]
    results = workers.map(partial(embed_texts, embedder.model), ([text for _, text in chunk] for chunk in chunks))
    for chunk, vectors in zip(chunks, results, strict=True):
        records = np.empty(len(chunk), record)
        records["key"] = [key for key, _ in chunk]
        records["vector"] = vectors
        with file.open("rb+") as output:
            # This also overwrites half a record that a crash left.
            output.seek(count * record.itemsize)
            output.write(records.tobytes())
            output.flush()
            os.fsync(output.fileno())
        rows.update((key, count + index) for index, (key, _) in enumerate(chunk))
        count += len(chunk)
        advance(len(chunk))
    return np.array(np.memmap(file, record, "r", shape=count)["vector"][[rows[key] for key in keys]], np.float32)
