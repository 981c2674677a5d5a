"""Files that a command reads whole, such as labels and sheets, where any fault ends the command."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from graphkb.core.errors import GraphkbError
from graphkb.core.types import StrPath
from graphkb_loaders.base import InputError, NotUnicode
from graphkb_loaders.sources import Source
from graphkb_loaders.tables.containers import tables_in


@contextmanager
def reading(path: StrPath) -> Iterator[Source]:
    """Yield the file. What goes wrong in reading it becomes an error that names it."""
    try:
        source = Source.of(Path(path))
        tables = tables_in(source, partial(io.FileIO, path)) or [source]
        if len(tables) > 1:
            raise InputError(f"it has {len(tables)} sheets; save the one that you mean as a file of its own")
        yield tables[0]
    except NotUnicode as error:
        raise GraphkbError(f'{path}: {error}; save it as a workbook, or as UTF-8 (in Excel: "CSV UTF-8")') from error
    except (InputError, OSError) as error:
        raise GraphkbError(f"{path}: {getattr(error, 'strerror', None) or error}") from error
