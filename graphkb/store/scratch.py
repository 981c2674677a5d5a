"""Working files of the command that holds the home's write lock."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from graphkb.store.home import Home


@contextmanager
def scratch(home: Home, name: str) -> Iterator[Path]:
    """An empty folder inside the home, since what goes there may be personal. What a crash left is removed first."""
    shutil.rmtree(home.path / "scratch" / name, ignore_errors=True)
    folder = home.folder("scratch", name)
    try:
        yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)
