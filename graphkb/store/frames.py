"""Between data frames and the rows that queries take and give. Times travel as milliseconds since 1970."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from typing import TYPE_CHECKING, Any, Literal

import polars as pl
import polars.selectors as cs

from graphkb_loaders.batches import TIME

if TYPE_CHECKING:
    from polars._typing import PolarsDataType

Schema = Mapping[str, "PolarsDataType"]


def to_rows(frame: pl.DataFrame) -> list[dict[str, Any]]:
    """Return a frame's rows as a query's parameters, with times in milliseconds since 1970."""
    return frame.with_columns(cs.datetime().dt.epoch("ms")).to_dicts()


def by_user(frame: pl.DataFrame) -> dict[str, pl.DataFrame]:
    """Return each user's rows, without that column. Files mostly keep them together, and then nothing is copied."""
    runs = frame["user"].rle().struct.unnest()
    if runs["value"].is_duplicated().any():
        parts = frame.partition_by("user", as_dict=True, include_key=False)
        return {str(user): rows for (user,), rows in parts.items()}
    rest, starts = frame.drop("user"), runs["len"].cum_sum() - runs["len"]
    return {user: rest.slice(start, size) for (size, user), start in zip(runs.iter_rows(), starts, strict=True)}


def in_parts(records: Iterable[Iterable[Any]], schema: Schema, rows: int) -> Iterator[pl.DataFrame]:
    """Yield records as tables of so many rows. There is at least one."""
    tuples = map(tuple, records)
    while True:
        yield (part := pl.DataFrame(list(islice(tuples, rows)), schema, orient="row"))
        if len(part) < rows:
            return


def to_frame(rows: Iterable[Any], schema: Schema, orient: Literal["row"] | None = None) -> pl.DataFrame:
    """Rows are dictionaries, or with `orient` lists in the order of the schema."""
    times = [name for name, dtype in schema.items() if dtype == TIME]
    frame = pl.DataFrame(list(rows), schema={**schema, **dict.fromkeys(times, pl.Int64)}, orient=orient)
    return frame.with_columns((pl.col(times) * 1000).cast(TIME))
