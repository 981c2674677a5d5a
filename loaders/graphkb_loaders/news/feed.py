"""RSS and Atom feeds."""

import io
import re
from collections.abc import Iterator
from typing import Any

import polars as pl

from graphkb_loaders.base import InputError, Options
from graphkb_loaders.batches import Batch
from graphkb_loaders.markup import html_to_text
from graphkb_loaders.news.items import news_batch
from graphkb_loaders.sources import Source
from graphkb_loaders.tables.times import TimeReader

MAX_FEED_BYTES = 200_000_000


def detect(source: Source) -> bool:
    """Say whether this is an RSS or Atom feed."""
    return source.head.lstrip().startswith("<") and bool(re.search(r"<(rss|feed|rdf:RDF)[\s>]", source.head[:4000]))


def name(source: Source) -> str:
    """Return the name of the variant: `atom` or `rss`."""
    return "atom" if re.search(r"<feed[\s>]", source.head[:4000]) else "rss"


def read(source: Source, options: Options) -> Iterator[Batch]:
    """Yield the entries as news."""
    import feedparser

    with source.binary() as stream:
        content = stream.read(MAX_FEED_BYTES + 1)
    if len(content) > MAX_FEED_BYTES:
        raise InputError(f"the feed is over the limit of {MAX_FEED_BYTES:,} bytes")
    # As a stream: feedparser would take bytes for a file name or an address.
    feed = feedparser.parse(io.BytesIO(content.lstrip()), sanitize_html=False, resolve_relative_uris=False)
    rows = [
        {
            "line": number,
            "id": entry.get("id"),
            "title": _text(entry.get("title_detail")),
            "text": _text((entry.get("content") or [None])[0]) or _text(entry.get("summary_detail")),
            "url": entry.get("link"),
            "source": _text(feed.feed.get("title_detail")),
            "time": entry.get("published") or dict.get(entry, "updated"),
        }
        for number, entry in enumerate(feed.entries, 1)
    ]
    schema = {"line": pl.Int64} | dict.fromkeys(["id", "title", "text", "url", "source", "time"], pl.String)
    yield news_batch(TimeReader(options).convert(pl.DataFrame(rows, schema=schema)))
    if not re.search(rb"</(rss|feed|rdf:RDF)\s*>", content[-4000:].replace(b"\0", b"")):
        raise InputError(f"the feed breaks off after item {len(rows)}")


def _text(detail: Any) -> str | None:
    if not detail:
        return None
    return (html_to_text(detail["value"]) if "html" in detail["type"] else detail["value"].strip()) or None
