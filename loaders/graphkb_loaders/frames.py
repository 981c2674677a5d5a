"""A polars or pandas data frame as a file, so that it is read by the same rules as any table."""

import io
import time
from pathlib import PurePath
from typing import Any

import polars as pl

from graphkb_loaders.sources import Source
from graphkb_loaders.tables.records import LIST_SEPARATOR


def frame_source(frame: Any) -> Source:
    """Return a data frame as CSV. A pandas index counts as columns if it has names."""
    if isinstance(frame, pl.DataFrame | pl.LazyFrame):
        rows = frame.lazy().collect()
        lists = [name for name, dtype in rows.schema.items() if dtype == pl.List(pl.String)]
        rows = rows.with_columns(pl.col(lists).list.join(LIST_SEPARATOR))
        plain = (
            name
            for name, dtype in rows.schema.items()
            if not dtype.is_nested() and dtype not in (pl.Object, pl.Binary, pl.Duration)
        )
        text = rows.select(plain).write_csv()
    elif hasattr(frame, "to_csv"):
        text = frame.to_csv(index=any(frame.index.names), lineterminator="\n")
    else:
        raise TypeError(f"expected a path or a data frame, not {type(frame).__name__}")
    data = text.encode(errors="replace")
    return Source(PurePath("data frame"), len(data), time.time(), lambda: io.BufferedReader(io.BytesIO(data)))
