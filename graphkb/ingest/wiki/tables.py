"""From what a wiki's files gave to the tables that are stored."""

from collections.abc import Mapping

import polars as pl

from graphkb.ingest.wiki.aliases import DETAILS, aliases_and_details
from graphkb.ingest.wiki.shortcuts import is_shortcut
from graphkb.store.snapshot import Snapshot
from graphkb_loaders.batches import SCHEMAS
from graphkb_loaders.wikipedia import sql_join

IDENTITY = {
    "categories": ["title"],
    "articles": ["title"],
    "redirects": ["title"],
    "memberships": ["title", "category"],
    "subcategories": ["title", "parent"],
    "aliases": ["key"],
}
NO_FILE = pl.lit(None, pl.UInt32).alias("file")
"""`file` says which file's report a row counts for. It is null for a row that is only implied by another."""
_PREFIX = "Category:"


def whole_tables(read: Mapping[str, pl.LazyFrame]) -> Snapshot:
    """Without repeats, with links to a redirected category moved to its target, and with a node at each link's end."""
    joined = sql_join.join(read)
    tables = {
        name: pl.concat(
            [
                pl.LazyFrame(schema=SCHEMAS[name]).with_columns(NO_FILE),
                *(each[name] for each in (read, joined) if name in each),
            ],
            how="diagonal",
        )
        for name in (*IDENTITY, "details", "anchors", "listed")
    }
    if "details" in joined:
        # `page_props` knows every disambiguation page, where the templates only give a guess.
        guessed = tables["details"].with_columns(disambiguation=pl.lit(None, pl.Boolean))
        tables["details"] = pl.concat([guessed, joined["details"]], how="diagonal")
    redirects = _once(tables["redirects"], "redirects")
    moved = redirects.filter(pl.col("title").str.starts_with(_PREFIX), pl.col("target").str.starts_with(_PREFIX))
    targets = dict(moved.select(pl.col("title", "target").str.strip_prefix(_PREFIX)).collect().iter_rows())
    memberships, subcategories, categories = tables["memberships"], tables["subcategories"], tables["categories"]
    if targets:
        stays = ~pl.col("title").is_in(list(targets))
        memberships = memberships.with_columns(pl.col("category").replace(targets))
        subcategories = subcategories.filter(stays).with_columns(pl.col("parent").replace(targets))
        categories = categories.filter(stays)
    memberships, subcategories = _once(memberships, "memberships"), _once(subcategories, "subcategories")

    implied = [
        memberships.select(title="category").unique(),
        subcategories.select(title="parent").unique(),
        subcategories.select("title", hidden=pl.col("parent") == "Hidden categories"),
    ]
    categories = (
        pl.concat([categories, *implied], how="diagonal")
        .group_by("title")
        .agg(pl.col("hidden").any(), pl.col("file").min())
        .select("title", "hidden", (pl.col("hidden") | is_shortcut(pl.col("title"))).alias("shortcut"), "file")
        .sort("title")
    )
    # Texts may be gigabytes, so only the titles are compared.
    written = tables["articles"].drop_nulls("text").with_row_index()
    repeats = written.select("index", "title").collect().filter(~pl.col("title").is_first_distinct())["index"]
    written = written.filter(~pl.col("index").is_in(repeats.implode())).drop("index")
    aliases, details, linked = aliases_and_details(tables, redirects)
    implied = [rows.select("title", NO_FILE) for rows in (memberships, details)]
    named = pl.concat([tables["articles"].select("title", "file"), *implied])
    bare = named.group_by("title").min().join(written.select("title"), on="title", how="anti").sort("title")
    articles = _with_details(pl.concat([written, bare], how="diagonal"), details)
    articles = articles.join(linked, on="title", how="left", maintain_order="left")
    return {
        "categories": categories,
        "articles": articles.with_columns(pl.coalesce("popularity", "links")).drop("links"),
        "redirects": redirects,
        "memberships": memberships,
        "subcategories": subcategories,
        "aliases": aliases,
    }


def _with_details(articles: pl.LazyFrame, details: pl.LazyFrame) -> pl.LazyFrame:
    return articles.join(details, on="title", how="left", maintain_order="left")


def merge_table(name: str, old: pl.LazyFrame, rows: pl.LazyFrame) -> tuple[pl.LazyFrame, pl.LazyFrame]:
    """The stored table with `rows` of `whole_tables` added, and the `file` of each row that is new."""
    # A first wiki needs no join, which would hold gigabytes of it in memory.
    if old.head(1).collect().is_empty():
        return rows.drop("file"), rows.select("file")
    if name != "articles":
        return _merge_rows(name, old, rows)
    texts, fresh = _merge_rows(name, old.drop(DETAILS), rows.drop(DETAILS))
    both = pl.concat([each.select("title", *DETAILS) for each in (old, rows)])
    return _with_details(texts, both.group_by("title").agg(pl.all().drop_nulls().last())), fresh


def _merge_rows(name: str, old: pl.LazyFrame, rows: pl.LazyFrame) -> tuple[pl.LazyFrame, pl.LazyFrame]:
    identity = IDENTITY[name]
    # An article counts once for its title, and again when its text arrives.
    bare = pl.any_horizontal(pl.exclude("file").is_null())
    fresh = pl.concat(
        [
            rows.filter(~bare).join(old.drop_nulls(), on=identity, how="anti"),
            rows.filter(bare).join(old, on=identity, how="anti"),
        ]
    ).select("file")
    rows = rows.drop("file")
    if name == "categories":
        return pl.concat([old, rows]).group_by("title").agg(pl.all().any()).sort("title"), fresh
    # An article that is only named by a link must not displace one with a text.
    kept = old.join(rows.drop_nulls(), on=identity, how="anti")
    return pl.concat([kept, rows.join(kept, on=identity, how="anti")]), fresh


def _once(rows: pl.LazyFrame, table: str) -> pl.LazyFrame:
    """Of equal rows, one that counts for a file is kept."""
    counted, implied = (rows.filter(pl.col("file").is_null() == flag) for flag in (False, True))
    return pl.concat([counted, implied]).unique(IDENTITY[table], keep="first", maintain_order=True)
