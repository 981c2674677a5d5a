"""The columns of the tables, which `columns.toml` declares."""

import tomllib
from collections.abc import Iterable, Sequence
from enum import StrEnum
from functools import cache
from importlib import resources
from typing import NamedTuple

import polars as pl

from graphkb.core.types import Row
from graphkb.store.frames import Schema
from graphkb_loaders.batches import TIME

MODES = ("walk", "bike", "road", "rail", "air", "boat", "other", "unknown")
_KINDS_OF_TERM = "kinds_of_term"
_LABEL = pl.Struct({"topic": pl.String, "score": pl.Float64, "evidence": pl.String, "words": pl.List(pl.String)})
DTYPES: dict[str, pl.DataType] = {
    **{"text": pl.String(), "integer": pl.Int64(), "small integer": pl.Int16(), "number": pl.Float64()},
    **{"flag": pl.Boolean(), "date": pl.Date(), "time": TIME, "texts": pl.List(pl.String), "labels": pl.List(_LABEL)},
}


class Sensitivity(StrEnum):
    """What a value may give away. `Viewer` says who sees each, and `Pseudonyms` which become hashes."""

    OPEN = "open"
    # Names and ids.
    PERSON = "person"
    POST = "post"
    PLACE = "place"
    TRIP = "trip"
    DEVICE = "device"
    LOAD = "load"
    # A file's own column may hold anything in the place of these, such as the address of the person's site.
    NETWORK = "network"
    LANGUAGE = "language"
    # Pages of the wiki. A label's path starts at what the post names, so a category may tell where someone lives.
    TITLE = "title"
    TITLE_OR_TOPIC = "title or topic"
    CATEGORY = "category"
    # What a person wrote. A post's labels hold its words, and the pages that it names.
    WORD = "word"
    LABELS = "labels"
    TEXT = "text"
    # A country or a cell of 10 km; and a position, or a place's name, kind or town.
    REGION = "region"
    EXACT_PLACE = "exact place"
    # Whatever is for the owner alone, as is all that is not declared.
    OWNER = "owner"


class Column(NamedTuple):
    """One column of a table."""

    name: str
    type: str
    unit: str
    sensitivity: str
    """A `Sensitivity`, or `as X` where it goes by each row's kind of term."""
    meaning: str

    @property
    def kind_in(self) -> str | None:
        """The column or the option that tells the kind of each term, if the sensitivity goes by that."""
        return self.sensitivity.removeprefix("as ") if self.sensitivity.startswith("as ") else None


@cache
def _declarations() -> dict[str, Row]:
    return tomllib.loads(resources.files("graphkb.store").joinpath("columns.toml").read_text(encoding="utf-8"))


@cache
def declared() -> dict[str, list[Column]]:
    """Return each table's columns, with NAME and MODE as they stand."""
    tables = {table: each for table, each in _declarations().items() if table != _KINDS_OF_TERM}
    return {table: [Column(name, *about) for name, about in each.items()] for table, each in tables.items()}


def sensitivity_of_terms(kind: str | None) -> Sensitivity:
    """Return the sensitivity of the terms of a kind of profile, or of a facet of themes."""
    return Sensitivity(_declarations()[_KINDS_OF_TERM].get(kind or "", Sensitivity.OWNER))


def columns_of(table: str, topics: Sequence[str] = (), actions: Iterable[str] = ()) -> list[Column]:
    """Return a table's columns, with one for each of these topics and actions where it has such."""
    columns = declared()[table]
    # Topics come last, since their names may hold any word.
    for word, values in (("MODE", MODES), ("ACTION", list(actions)), ("NAME", topics)):
        columns = [
            column._replace(name=column.name.replace(word, value), meaning=column.meaning.replace(word, value))
            for column in columns
            for value in (values if word in column.name else [word])
        ]
    return columns


def schema_of(table: str, topics: Sequence[str] = (), actions: Iterable[str] = ()) -> Schema:
    """Return the names and types of a table's columns."""
    return {column.name: DTYPES[column.type] for column in columns_of(table, topics, actions)}
