"""A wiki's SQL tables, joined by their ids into tables of titles."""

from collections.abc import Mapping

import polars as pl

from graphkb_loaders.wikipedia.pages import ARTICLE, CATEGORY

Tables = Mapping[str, pl.LazyFrame]


def incomplete(tables: Tables) -> dict[str, str]:
    """The tables that cannot be used, each with what it lacks."""
    lacks: dict[str, list[str]] = {}
    if "sql_page" not in tables:
        lacks = {name: ["page"] for name in tables if name.startswith("sql_")}
    links = tables.get("sql_categorylinks")
    if (
        links is not None
        and "sql_linktarget" not in tables
        and links.select(pl.col("category").is_null().any()).collect().item()
    ):
        lacks.setdefault("sql_categorylinks", []).append("linktarget")
    return {
        name: f"this table holds ids; load it in one command with the same dump's {' and '.join(others)}"
        for name, others in lacks.items()
    }


def join(tables: Tables) -> dict[str, pl.LazyFrame]:
    """Each row keeps the `file` of the row that it came from."""
    usable = {name.removeprefix("sql_"): rows for name, rows in tables.items() if name not in incomplete(tables)}
    if "page" not in usable:
        return {}
    pages = usable["page"]
    real = pages.filter(~pl.col("redirect"))
    is_article, is_category = pl.col("namespace") == ARTICLE, pl.col("namespace") == CATEGORY
    categories = real.filter(is_category).select("title", "file", hidden=False)
    joined = {"articles": real.filter(is_article).select("title", "file"), "categories": categories}
    if "page_props" in usable:
        properties, name = usable["page_props"].join(real.drop("file"), on="page"), pl.col("name")
        hidden = properties.filter(is_category, name == "hiddencat")
        joined["categories"] = pl.concat([categories, hidden.select("title", "file", hidden=True)])
        joined["details"] = properties.filter(is_article).select(
            "title", "file", wikidata="value", disambiguation=pl.when(name == "disambiguation").then(True)
        )
    if "categorylinks" in usable:
        links = usable["categorylinks"]
        if "linktarget" in usable:
            links = links.join(usable["linktarget"].select("target_id", named="title"), on="target_id", how="left")
            links = links.with_columns(pl.coalesce("category", "named"))
        links = links.drop_nulls("category").join(real.drop("file"), on="page")
        joined["memberships"] = links.filter(is_article).select("title", "category", "file")
        joined["subcategories"] = links.filter(is_category).select("title", "file", parent="category")
    if "redirect" in usable:
        prefix = pl.when(is_category).then(pl.lit("Category:")).otherwise(pl.lit(""))
        moved = usable["redirect"].join(pages.drop("file"), on=["page", "namespace"])
        joined["redirects"] = moved.select("file", title=prefix + pl.col("title"), target=prefix + pl.col("target"))
    return joined
