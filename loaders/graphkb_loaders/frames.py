"""A polars or pandas data frame as a file, so that it is read by the same rules as any table."""

import io
import time
from pathlib import PurePath
from typing import Any

import polars as pl

from graphkb_loaders.sources import Source
from graphkb_loaders.tables.containers import as_csv


def frame_source(frame: Any) -> Source:
    """Return a data frame as CSV. A pandas index counts as columns if it has names."""
    if isinstance(frame, pl.DataFrame | pl.LazyFrame):
        data = as_csv(frame.lazy().collect())
    elif hasattr(frame, "to_csv"):
        data = frame.to_csv(index=any(frame.index.names), lineterminator="\n").encode(errors="replace")
    else:
        raise TypeError(f"expected a path or a data frame, not {type(frame).__name__}")
    return Source(PurePath("data frame"), len(data), time.time(), lambda: io.BufferedReader(io.BytesIO(data)))
