"""Where graphkb keeps things, and writing a file so that it is whole or absent."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import platformdirs

from graphkb.core.errors import GraphkbError
from graphkb.core.types import StrPath

HOME_VARIABLE = "GRAPHKB_HOME"
PARTIAL = ".partial-"
RESERVE_BYTES = 100_000_000
"""No write is begun with less room than this, since Neo4j does not survive a full disk without a restart."""


def default_home(name: str = "home") -> Path:
    """Return a folder in the user's data folder."""
    return platformdirs.user_data_path("graphkb", appauthor=False) / name


def home_path(given: StrPath | None = None) -> Path:
    """Return the home folder: the one given, else that in `GRAPHKB_HOME`, else the default."""
    return Path(given or os.environ.get(HOME_VARIABLE) or default_home()).expanduser().resolve()


def cache_folder() -> Path:
    """Return the folder of the downloads that all homes share. Nothing personal goes there."""
    return Path(os.environ.get("GRAPHKB_CACHE") or platformdirs.user_cache_path("graphkb", appauthor=False))


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a temporary file, readable by its owner only, that takes the place of `path` once it is whole."""
    if not path.parent.is_dir():
        raise GraphkbError(f"cannot write {path}: there is no folder {path.parent}")
    handle, name = tempfile.mkstemp(dir=path.parent, prefix=PARTIAL)
    os.close(handle)
    partial = Path(name)
    try:
        yield partial
        with partial.open("rb+") as file:
            os.fsync(file.fileno())
        partial.chmod(0o600)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def write_text(path: Path, text: str) -> None:
    """Write a file in UTF-8, whole or not at all."""
    if path.exists() and not path.is_file():
        # Such as /dev/stdout, which must not be replaced.
        path.write_bytes(text.encode())
        return
    with replacing(path) as partial:
        partial.write_bytes(text.encode())


def says_disk_full(error: BaseException) -> bool:
    """Say whether an error names a full disk, whichever disk that is."""
    return "No space left" in str(error)


def met_full_disk(folder: Path, error: BaseException) -> bool:
    """Say whether the disk of `folder` caused an error. The library that was writing may have freed a little since."""
    least = RESERVE_BYTES if says_disk_full(error) else 2_000_000
    return folder.exists() and shutil.disk_usage(folder).free < least
