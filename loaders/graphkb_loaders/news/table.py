"""News in a plain table: a title, and usually a text and a time."""

from collections.abc import Iterator

import polars as pl

from graphkb_loaders.batches import Batch
from graphkb_loaders.news.items import news_batch
from graphkb_loaders.tables.cells import identifier
from graphkb_loaders.tables.table import Table


def detect(table: Table) -> bool:
    """A titled text with a user is that user's post, unless the user is a byline beside an outlet or section."""
    # In JSON, a title with only a time is more likely some other part of an export.
    signs = ["text", "summary", "url", "source", *(["time"] if table.header else [])]
    if not table.has("title") or table.has("lat") or not any(map(table.has, signs)):
        return False
    byline = table.columns.get("user", "").lower() == "author" and (table.has("source") or table.has("section"))
    return byline or not table.has("user")


def read(table: Table) -> Iterator[Batch]:
    for frame in table.timed_rows(["id", "title", "text", "summary", "url", "source", "kind"]):
        yield news_batch(frame.with_columns(identifier("id"), text=pl.coalesce("text", "summary")))
