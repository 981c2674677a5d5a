"""Rows as Parquet. A query's rows have no declared types, so they go through files until all have been seen."""

import tempfile
from collections.abc import Callable
from datetime import UTC, date, datetime
from pathlib import Path
from typing import IO, Any

import polars as pl

from graphkb.core.batching import in_batches
from graphkb.core.results import Rows, RowStream

_ROWS_A_PART = 20_000
_DTYPES: dict[type, pl.DataType] = {
    **{bool: pl.Boolean(), int: pl.Int64(), float: pl.Float64(), str: pl.String(), date: pl.Date()},
    datetime: pl.Datetime("us", "UTC"),
}


def write_parquet(rows: Rows | RowStream | pl.DataFrame, file: IO[bytes], as_text: Callable[[Any], str]) -> None:
    """A column of lists, of maps, or of values of several types is written `as_text`."""
    if isinstance(rows, pl.DataFrame):
        rows.write_parquet(file)
        return
    # Positions stand in for the names, which polars could take for patterns.
    dtypes: list[set[pl.DataType]] = [set() for _ in rows.columns]
    with tempfile.TemporaryDirectory() as folder:
        parts: list[Path] = []
        for some in in_batches(rows.rows, _ROWS_A_PART):
            columns = [_column(str(at), [row[name] for row in some], as_text) for at, name in enumerate(rows.columns)]
            for seen, column in zip(dtypes, columns, strict=True):
                seen.update([column.dtype] if column.count() else [])
            parts.append(Path(folder, f"{len(parts)}.parquet"))
            pl.DataFrame(columns).write_parquet(parts[-1], compression="lz4")
        schema = pl.Schema({str(at): _common(seen) for at, seen in enumerate(dtypes)})
        scans = [pl.LazyFrame(schema=schema), *(pl.scan_parquet(part, glob=False).cast(schema) for part in parts)]
        pl.concat(scans, parallel=False).rename(dict(zip(schema, rows.columns, strict=True))).sink_parquet(file)


def _common(dtypes: set[pl.DataType]) -> pl.DataType:
    return (
        pl.Float64()
        if dtypes == {pl.Int64(), pl.Float64()}
        else next(iter(dtypes))
        if len(dtypes) == 1
        else pl.String()
    )


def _column(name: str, values: list[Any], as_text: Callable[[Any], str]) -> pl.Series:
    dtype = _common({_DTYPES.get(type(value), pl.String()) for value in values if value is not None})
    if dtype == pl.String:
        values = [value if value is None or isinstance(value, str) else as_text(value) for value in values]
    elif dtype == pl.Datetime:
        values = [value and value.replace(tzinfo=value.tzinfo or UTC).astimezone(UTC) for value in values]
    return pl.Series(name, values, dtype, strict=False)
