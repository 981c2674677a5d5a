"""Articles in a plain table: `title`, `text`, `categories`, and perhaps `popularity` and `wikidata`.

The folder's name is the wiki's.
"""

from collections.abc import Iterator
from dataclasses import replace

import polars as pl

from graphkb_loaders.batches import Batch, Wiki, checked
from graphkb_loaders.tables.cells import whole_number
from graphkb_loaders.tables.records import LIST_SEPARATOR
from graphkb_loaders.tables.table import Table
from graphkb_loaders.wikipedia.titles import category_title, title


def detect(table: Table) -> bool:
    """Say whether a table has titles with categories, and no times."""
    return table.has("title", "categories") and not table.has("time")


def read(table: Table) -> Iterator[Batch]:
    """Yield the articles and their links to categories."""
    wiki = Wiki(table.source.folders[-1])
    for frame in table.rows(["title", "text", "categories", "popularity", "wikidata"]):
        frame = frame.with_columns(title(pl.col("title")))
        articles = checked("articles", frame, [(pl.col("title").is_null(), "no title")], wiki)
        yield articles
        frame = frame.filter(pl.col("title").is_in(articles.rows["title"].implode()))
        details = frame.with_columns(popularity=whole_number("popularity")).drop("problem")
        unreadable = frame["popularity"].is_not_null() & details["popularity"].is_null()
        rules = [(pl.lit(unreadable), "its popularity is left out, as it is no count of links or views")]
        yield replace(checked("details", details, rules, wiki), counted=False)
        links = (
            frame.select(
                "line",
                "title",
                category=pl.col("categories").str.replace_all(r"\|", LIST_SEPARATOR).str.split(LIST_SEPARATOR),
            )
            .explode("category")
            .with_columns(category_title(pl.col("category")))
            .drop_nulls("category")
        )
        yield Batch("memberships", checked("memberships", links).rows, wiki=wiki, counted=False)
