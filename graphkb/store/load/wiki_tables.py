"""From what a wiki's files gave to the five tables that are stored."""

from collections.abc import Mapping

import polars as pl

from graphkb.store.load.shortcuts import is_shortcut
from graphkb.store.snapshot import Snapshot
from graphkb_loaders.batches import SCHEMAS
from graphkb_loaders.wikipedia import sql_join

IDENTITY = {
    "categories": ["title"],
    "articles": ["title"],
    "redirects": ["title"],
    "memberships": ["title", "category"],
    "subcategories": ["title", "parent"],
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
        for name in IDENTITY
    }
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
    firsts = written.group_by("title").agg(pl.col("index").min()).select("index")
    written = written.join(firsts, on="index", how="semi", maintain_order="left").drop("index")
    named = pl.concat([tables["articles"].select("title", "file"), memberships.select("title", NO_FILE)])
    bare = named.group_by("title").min().join(written.select("title"), on="title", how="anti").sort("title")
    return {
        "categories": categories,
        "articles": pl.concat([written, bare], how="diagonal"),
        "redirects": redirects,
        "memberships": memberships,
        "subcategories": subcategories,
    }


def _once(rows: pl.LazyFrame, table: str) -> pl.LazyFrame:
    """Of equal rows, one that counts for a file is kept."""
    counted, implied = (rows.filter(pl.col("file").is_null() == flag) for flag in (False, True))
    return pl.concat([counted, implied]).unique(IDENTITY[table], keep="first", maintain_order=True)
