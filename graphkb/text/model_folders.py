"""Telling when the model in a user's folder has changed. Every command asks, so its weights are seldom read."""

import hashlib
import os
import time
from collections.abc import Iterator
from pathlib import Path

from graphkb.core.hashing import key_of
from graphkb.core.paths import cache_folder, write_text

_PARTS = (".json", ".txt", ".model", ".safetensors", ".bin", ".onnx", ".onnx_data", ".py")
_SETTLED_NS = 2_000_000_000
"""A file that is younger may change again within the same tick of the file system's clock."""


def made_with(folder: Path) -> Path:
    """Return the cache of what was worked out with the model in a user's folder. It is emptied when that changes."""
    return cache_folder() / "models" / f"folder-{key_of(folder)}"


def content_hash(folder: Path) -> str | None:
    """Return a hash of the model in a folder. If the folder is gone, return its last one, so that results stay current.

    The files are read only if their names, sizes or times differ from when they were last read.
    """
    record = made_with(folder) / "content"
    try:
        seen, _, known = record.read_text(encoding="utf-8").partition(" ")
    except OSError:
        seen = known = ""
    if not (folder / "config.json").exists():
        return known or None
    stats = {file.relative_to(folder).as_posix(): file.stat() for file in sorted(_parts(folder))}
    looks = key_of(*((name, each.st_size, each.st_mtime_ns, each.st_ctime_ns) for name, each in stats.items()))
    if looks == seen:
        return known
    settled = all(abs(time.time_ns() - each.st_ctime_ns) > _SETTLED_NS for each in stats.values())
    content = key_of(*((name, _sha256(folder / name)) for name in sorted(stats)))
    record.parent.mkdir(parents=True, exist_ok=True)
    for outdated in record.parent.glob("*.npy") if content != known else ():
        outdated.unlink(missing_ok=True)
    write_text(record, f"{looks if settled else ''} {content}")
    return content


def _parts(folder: Path) -> Iterator[Path]:
    """Not the notes, logs and checkpoints that training leaves beside a model."""
    for parent, folders, names in os.walk(folder, followlinks=True):
        folders[:] = [name for name in folders if not name.startswith((".", "checkpoint-"))]
        files = (Path(parent, name) for name in names if name.endswith(_PARTS) and not name.startswith("."))
        yield from filter(Path.is_file, files)


def _sha256(file: Path) -> str:
    with file.open("rb") as content:
        return hashlib.file_digest(content, "sha256").hexdigest()
