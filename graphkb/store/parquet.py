"""Reading Parquet files that a writer may replace at any moment.

Polars opens a path twice, and so could read one version's data by another's index. A file that is open stays as it is.
"""

from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import IO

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
        paths, users = zip(*named[start : start + _OPEN_AT_ONCE], strict=True)
        with ExitStack() as stack:
            opened = [stack.enter_context(path.open("rb")) for path in paths]
            rows = pl.scan_parquet(opened, schema=dict(schema), missing_columns="insert", extra_columns="ignore")
            parts.append(query(_with_users(rows, opened, users)).collect())
    return pl.concat(parts)


def _with_users(rows: pl.LazyFrame, files: Sequence[IO[bytes]], users: Sequence[str]) -> pl.LazyFrame:
    """One scan of all files is five times as fast as a scan of each, but does not say where each ends."""
    if len(set(users)) == 1:
        return rows.with_columns(user=pl.lit(users[0]))
    ends = pl.concat(pl.collect_all(pl.scan_parquet(file).select(pl.len()) for file in files))["len"].cum_sum()
    file = pl.lit(ends).search_sorted(pl.int_range(pl.len()).cast(ends.dtype), side="right")
    return rows.with_columns(user=pl.lit(pl.Series(users)).gather(file))
