"""The columns of the tables, which `columns.toml` declares."""

import tomllib
from collections.abc import Sequence
from functools import cache
from importlib import resources
from typing import NamedTuple

import polars as pl

from graphkb.store.frames import Schema
from graphkb_loaders.batches import TIME

MODES = ("walk", "bike", "road", "rail", "air", "other")
_LABEL = pl.Struct({"topic": pl.String, "score": pl.Float64, "evidence": pl.String, "words": pl.List(pl.String)})
DTYPES: dict[str, pl.DataType] = {
    **{"text": pl.String(), "integer": pl.Int64(), "small integer": pl.Int16(), "number": pl.Float64()},
    **{"flag": pl.Boolean(), "date": pl.Date(), "time": TIME, "texts": pl.List(pl.String), "labels": pl.List(_LABEL)},
}


class Column(NamedTuple):
    """One column of a table."""

    name: str
    type: str
    unit: str
    meaning: str


@cache
def declared() -> dict[str, list[Column]]:
    """Return each table's columns, with NAME and MODE as they stand."""
    tables = tomllib.loads(resources.files("graphkb.store").joinpath("columns.toml").read_text(encoding="utf-8"))
    return {table: [Column(name, *about) for name, about in each.items()] for table, each in tables.items()}


def columns_of(table: str, topics: Sequence[str] = ()) -> list[Column]:
    """Return a table's columns, with one for each of these topics where it has such."""
    columns = []
    for column in declared()[table]:
        word, values = (
            ("NAME", topics) if "NAME" in column.name else ("MODE", MODES if "MODE" in column.name else ["MODE"])
        )
        columns += [
            column._replace(name=column.name.replace(word, value), meaning=column.meaning.replace(word, value))
            for value in values
        ]
    return columns


def schema_of(table: str, topics: Sequence[str] = ()) -> Schema:
    """Return the names and types of a table's columns."""
    return {column.name: DTYPES[column.type] for column in columns_of(table, topics)}
