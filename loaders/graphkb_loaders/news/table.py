"""News in a plain table: a title, and usually a text and a time."""

from collections.abc import Iterator
from dataclasses import replace

import polars as pl

from graphkb_loaders.batches import Batch
from graphkb_loaders.news.items import news_batch
from graphkb_loaders.tables.cells import identifier
from graphkb_loaders.tables.columns import plain_heading
from graphkb_loaders.tables.table import Table
from graphkb_loaders.tables.titled import is_personal, outlets
from graphkb_loaders.tables.unread import Unread


def detect(table: Table) -> bool:
    """Say whether a table has titled texts that are not known to be anyone's own posts."""
    # In JSON, a title with only a time is more likely some other part of an export.
    signs = ["text", "summary", "url", "source", *["time"] * bool(table.header), *["title"] * table.options.news]
    located = table.has("lat") and not (table.options.news and table.has("text"))
    return table.has("title") and not located and any(map(table.has, signs)) and not is_personal(table)


def refusal(table: Table) -> str | None:
    """Say why a table is not read, if it may as well be someone's blog."""
    if _is_said_to_be_news(table) or not table.has("time") or outlets(table):
        return None
    return (
        "it has titles, but names neither a person nor an outlet, so it could be posts or news; give --user for "
        "a person's posts, or --news for news, which neither a consent window nor `forget` covers"
    )


def read(table: Table) -> Iterator[Batch]:
    """Yield the news."""
    notes, unread = _guess(table), Unread(table)
    for frame in table.timed_rows(["id", "title", "text", "summary", "url", "source", "kind"]):
        batch = news_batch(frame.with_columns(identifier("id"), text=pl.coalesce("text", "summary")))
        yield unread.noted(replace(batch, notes=notes), frame, {"time": pl.col("time").is_not_null()})
        notes = []


def _is_said_to_be_news(table: Table) -> bool:
    """The last of these headings is Signal Media's."""
    return table.options.news or "media-type" in table.headings


def _guess(table: Table) -> list[str]:
    """One source, or sections alone, may also be a blog's."""
    if _is_said_to_be_news(table):
        return []
    news = "read as news, which belongs to nobody, since"
    if not (named := outlets(table)):
        return [f"{news} it has no times; a person's posts need a column `time`, and --user"]
    heading = table.columns.get("source")
    if heading and (len(named) > 1 or table.has("section") or plain_heading(heading) != "source"):
        return []
    sign = heading or table.columns["section"]
    return [f"{news} it has the column {sign!r}; for a person's posts, remove that column and give --user"]
