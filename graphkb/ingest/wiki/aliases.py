"""What a wiki's articles are called and how popular they are, from its links and its disambiguation pages."""

from collections.abc import Mapping

import polars as pl

from graphkb_loaders.wikipedia.titles import wikidata_id

DETAILS = ["popularity", "wikidata", "disambiguation"]
_LISTED_WEIGHT = 0.5
"""A meaning that a disambiguation page lists counts as half a link."""


def aliases_and_details(
    tables: Mapping[str, pl.LazyFrame], redirects: pl.LazyFrame
) -> tuple[pl.LazyFrame, pl.LazyFrame, pl.LazyFrame]:
    """Return the aliases, the `DETAILS` that the files state, and how many links lead to each title."""

    def resolved(rows: pl.LazyFrame) -> pl.LazyFrame:
        moved = rows.join(redirects.select("title", "target"), on="title", how="left")
        return moved.with_columns(title=pl.coalesce("target", "title")).drop("target")

    details = (
        tables["details"]
        .with_columns(wikidata_id(pl.col("wikidata")))
        .filter(pl.any_horizontal(pl.col(DETAILS).is_not_null()))
        .group_by("title")
        .agg(pl.col(DETAILS).max())
    )
    ambiguous = pl.concat(
        [
            details.filter("disambiguation").select("title"),
            tables["listed"].select("title").filter(pl.col("title").str.ends_with("(disambiguation)")),
        ]
    )
    meanings = (
        tables["listed"]
        .join(ambiguous, on="title", how="semi")
        .select("file", name=pl.col("title").str.replace(r" \([^()]*\)$", ""), title="target", weight=_LISTED_WEIGHT)
    )
    anchors = resolved(tables["anchors"])
    # A table that is given twice says nothing new, while a link that is found twice counts twice.
    stated = resolved(tables["aliases"]).group_by("name", "title").agg(pl.col("weight").max(), pl.col("file").min())
    aliases = (
        pl.concat([stated, anchors.drop_nulls("name"), resolved(meanings)], how="diagonal_relaxed")
        .group_by("name", "title")
        .agg(pl.col("weight").sum(), pl.col("file").min())
        .select(pl.format("{}|{}", "name", "title").alias("key"), "title", "weight", "file", text="name")
    )
    return aliases, details, anchors.group_by("title").agg(links=pl.col("weight").sum().cast(pl.Int64))
