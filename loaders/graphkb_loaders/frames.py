"""A data frame, some rows or some bytes as a file, so that they are read by the same rules as any other."""

import io
import json
import time
from collections.abc import Mapping
from pathlib import PurePath
from typing import Any

import polars as pl

from graphkb_loaders.sources import Source
from graphkb_loaders.tables.containers import as_csv


def frame_source(frame: Any) -> Source:
    """Return a data frame as CSV, or a list of dictionaries as JSON Lines. A pandas index counts if it has names."""
    if isinstance(frame, list | tuple) and all(isinstance(row, Mapping) for row in frame):
        return bytes_source("rows", "".join(json.dumps(dict(row), default=str) + "\n" for row in frame).encode())
    if isinstance(frame, pl.DataFrame | pl.LazyFrame):
        data = as_csv(frame.lazy().collect())
    elif hasattr(frame, "to_csv"):
        data = frame.to_csv(index=any(frame.index.names), lineterminator="\n").encode(errors="replace")
    else:
        raise TypeError(f"expected a path, a data frame or a list of dictionaries, not {type(frame).__name__}")
    return bytes_source("data frame", data)


def bytes_source(name: str, data: bytes) -> Source:
    """Return bytes as a file that was saved just now."""
    return Source(PurePath(name), len(data), time.time(), lambda: io.BufferedReader(io.BytesIO(data)))
