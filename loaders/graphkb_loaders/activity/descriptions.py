"""A researcher's table of what some addresses show, for exports that have only addresses."""

from collections.abc import Iterator

import polars as pl

from graphkb_loaders.activity.checks import MOST_CHARS, address_id
from graphkb_loaders.batches import Batch, checked
from graphkb_loaders.tables.cells import identifier, trimmed
from graphkb_loaders.tables.table import Table

_WORDS = ["title", "summary", "text", "creator"]


def detect(table: Table) -> bool:
    """Such a table has the columns of news, so it must be said to be one."""
    return table.options.descriptions and any(map(table.has, ["url", "id"])) and any(map(table.has, _WORDS))


def read(table: Table) -> Iterator[Batch]:
    """Yield each video's id or each address, with its title and its creator."""
    for frame in table.rows(["id", "url", "user", *_WORDS]):
        frame = frame.with_columns(identifier("id"), trimmed(pl.col("url", "user", *_WORDS)))
        words = {"title": pl.coalesce("title", "summary", "text"), "creator": pl.coalesce("creator", "user")}
        frame = frame.with_columns(
            id=pl.coalesce(address_id(), "id"),
            **{name: each.str.replace_all(r"\s+", " ").str.head(MOST_CHARS) for name, each in words.items()},
        )
        rules = [
            (pl.col("id").is_null(), "neither an address nor an id"),
            (pl.col("title").is_null() & pl.col("creator").is_null(), "neither a title nor a creator"),
        ]
        yield checked("descriptions", frame, rules)
