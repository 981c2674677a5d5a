"""Files that a command reads whole, such as labels and sheets, where any fault ends the command."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from graphkb.core.errors import GraphkbError
from graphkb.core.types import StrPath
from graphkb_loaders.base import InputError
from graphkb_loaders.sources import Source


@contextmanager
def reading(path: StrPath) -> Iterator[Source]:
    """Yield the file. What goes wrong in reading it becomes an error that names it."""
    try:
        yield Source.of(Path(path))
    except (InputError, OSError) as error:
        raise GraphkbError(f"{path}: {getattr(error, 'strerror', None) or error}") from error
