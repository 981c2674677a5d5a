"""Embeddings kept in files, so that each text is embedded once."""

import os
from collections.abc import Iterator, Sequence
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
    file: Path | None, embedder: Embedder, texts: Sequence[str], workers: Workers, advance: Advance = lambda _: None
) -> Vectors:
    """One row for each text. The file, if any, only grows, by records of a text's hash and its float16 vector."""

    def embedded(some: Sequence[str]) -> Iterator[Vectors]:
        chunks = (some[start : start + _CHUNK] for start in range(0, len(some), _CHUNK))
        for vectors in workers.map(partial(embed_texts, embedder.model), chunks):
            yield vectors
            advance(len(vectors))

    if file is None or not texts:
        return np.vstack([embedder.embed([]), *embedded(texts)])
    record = np.dtype([("key", "<u8"), ("vector", "<f2", embedder.dimensions)])
    keys = [int(key_of(text)[:16], 16) for text in texts]
    if not file.exists():
        file.touch(mode=0o600)
    count = file.stat().st_size // record.itemsize
    stored = np.memmap(file, record, "r", shape=count)["key"].tolist() if count else []
    rows = {key: row for row, key in enumerate(stored)}
    missing = {key: text for key, text in zip(keys, texts, strict=True) if key not in rows}
    rows.update((key, row) for row, key in enumerate(missing, count))
    advance(len(texts) - len(missing))
    new_keys = iter(missing)
    for vectors in embedded(list(missing.values())):
        records = np.empty(len(vectors), record)
        records["key"] = np.fromiter(new_keys, np.uint64, len(vectors))
        records["vector"] = vectors
        with file.open("rb+") as output:
            # This also overwrites half a record that a crash left.
            output.seek(count * record.itemsize)
            output.write(records.tobytes())
            output.flush()
            os.fsync(output.fileno())
        count += len(vectors)
    return np.array(np.memmap(file, record, "r", shape=count)["vector"][[rows[key] for key in keys]], np.float32)
