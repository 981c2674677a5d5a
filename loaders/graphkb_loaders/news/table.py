"""News in a plain table: a title, and usually a text and a time."""

from collections.abc import Iterator

import polars as pl

from graphkb_loaders.batches import Batch
from graphkb_loaders.news.items import news_batch
from graphkb_loaders.posts.table import is_personal
from graphkb_loaders.tables.cells import identifier
from graphkb_loaders.tables.table import Table


def detect(table: Table) -> bool:
    """Say whether a table has titled texts that are nobody's own posts."""
    # In JSON, a title with only a time is more likely some other part of an export.
    signs = ["text", "summary", "url", "source", *(["time"] if table.header else [])]
    return table.has("title") and not table.has("lat") and any(map(table.has, signs)) and not is_personal(table)


def advice(table: Table) -> str | None:
    """Warn of a table that names no outlet, and may as well be someone's blog."""
    if table.has("source") or table.has("section") or not table.has("text", "time"):
        return None
    return (
        "titled texts were read as news, which belongs to nobody; if they are a person's posts, load them with --user"
    )


def read(table: Table) -> Iterator[Batch]:
    """Yield the news."""
    for frame in table.timed_rows(["id", "title", "text", "summary", "url", "source", "kind"]):
        yield news_batch(frame.with_columns(identifier("id"), text=pl.coalesce("text", "summary")))
