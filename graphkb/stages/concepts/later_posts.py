"""Which themes the posts belong to that came after those in which the themes were found."""

from collections.abc import Mapping, Sequence

import numpy as np
import polars as pl

from graphkb.store.frames import Schema
from graphkb.tensor.grouping import LEAST_FIT
from graphkb.tensor.themes import Theme
from graphkb.tensor.tweetonomy import Tweetonomy

_CENTRES: Schema = {
    **{"facet": pl.String, "term": pl.String, "rarity": pl.Float64},
    **{"context": pl.String, "rank": pl.Int64, "weight": pl.Float64, "leading": pl.Boolean},
}
KEYWORD = "concept"


def centres_of(data: Tweetonomy, themes: Mapping[str, Sequence[Theme]]) -> pl.DataFrame:
    """Return each term's rarity, and its weight in the direction of each theme that has it."""
    every = {KEYWORD: data.keywords} | {facet: each for facet, each in data.facets.items() if facet != "time"}
    terms = {
        facet: pl.DataFrame({"facet": facet, "term": pl.Series(each.names, dtype=pl.String), "rarity": each.rarity()})
        for facet, each in every.items()
        if each.names
    }
    weighted = {facet: every[facet].tf_idf() for facet in terms}
    parts = [pl.DataFrame(schema=_CENTRES), *terms.values()]
    for context, found in themes.items():
        facets = [facet for facet in terms if facet in (KEYWORD, *context.split("-"))]
        for rank, theme in enumerate(found, 1):
            members = np.bincount(theme.members, minlength=len(data.weights))
            sums = {facet: weighted[facet] @ members for facet in facets}
            length = np.linalg.norm(np.concatenate(list(sums.values())))
            named = {"context": pl.lit(context), "rank": pl.lit(rank, pl.Int64)}
            parts += [
                terms[facet]
                .with_columns(**named, weight=each / length, leading=pl.col("term").is_in(theme.leading(facet)))
                .filter(each > 0)
                for facet, each in sums.items()
            ]
    return pl.concat(parts, how="diagonal")


def joined(
    centres: pl.DataFrame, keys: Sequence[str], resources: Mapping[str, Sequence[Sequence[str]]]
) -> pl.DataFrame:
    """Return the `context`, `rank` and `key` of each post that fits a theme, by the rule that made the themes."""
    rows = [
        (key, facet, term)
        for facet, each in resources.items()
        for key, some in zip(keys, each, strict=True)
        for term in set(some)
    ]
    terms = pl.DataFrame(rows, dict.fromkeys(["key", "facet", "term"], pl.String), orient="row")
    known = terms.join(centres.filter(pl.col("rank").is_null()).select("facet", "term", "rarity"), on=["facet", "term"])
    value = pl.col("rarity") / (pl.col("rarity") ** 2).sum().over("key", "facet").sqrt()
    weights = known.with_columns(value=value).join(centres.drop_nulls("rank"), on=["facet", "term"])
    fits = weights.group_by("context", "rank", "key").agg(
        fit=(pl.col("value") * pl.col("weight")).sum().round(6), leading=pl.col("leading").any()
    )
    best = fits.filter("leading", pl.col("fit") >= LEAST_FIT).sort("fit", "rank", descending=[True, False])
    return best.unique(["context", "key"], keep="first").drop("fit", "leading")
