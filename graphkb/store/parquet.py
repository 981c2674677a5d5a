"""Reading Parquet files that a writer may replace at any moment.

Polars opens a path twice, and so could read one version's data by another's index. A file that is open stays as it is.
"""

from collections.abc import Callable, Mapping
from contextlib import ExitStack
from pathlib import Path

import polars as pl

from graphkb.store.frames import Schema

_OPEN_AT_ONCE = 64


def read_table(file: Path, columns: list[str] | None = None) -> pl.DataFrame:
    """Return one file's rows."""
    with file.open("rb") as opened:
        return pl.read_parquet(opened, columns=columns)


def read_tables(
    files: Mapping[Path, str], schema: Schema, query: Callable[[pl.LazyFrame], pl.LazyFrame] = pl.LazyFrame.lazy
) -> pl.DataFrame:
    """Return some columns of several files, with the `user` that each is mapped to.

    A `query` gets a few whole files at a time, and its answers are joined.
    """
    named, parts = list(files.items()), [query(pl.LazyFrame(schema={**schema, "user": pl.String})).collect()]
    for start in range(0, len(named), _OPEN_AT_ONCE):
        with ExitStack() as stack:
            scans = (
                pl.scan_parquet(
                    stack.enter_context(file.open("rb")),
                    schema=dict(schema),
                    missing_columns="insert",
                    extra_columns="ignore",
                ).with_columns(user=pl.lit(user))
                for file, user in named[start : start + _OPEN_AT_ONCE]
            )
            parts.append(query(pl.concat(scans)).collect())
    return pl.concat(parts)
