"""From candidates to links, by two logistic models. `scripts/fit_linker.py` fits their coefficients."""

import tomllib
from collections.abc import Mapping
from functools import cache
from importlib import resources

import polars as pl

from graphkb.stages.links.features import ALONE, IN_A_SMALL_WIKI, IN_CONTEXT
from graphkb.stages.links.mentions import MENTION

LEAST_SCORE = 0.25
"""F1 is highest where the least probability is half of it (Lipton et al., 2014)."""
LEAST_ODDS = -4.0
"""Of a candidate whose article is worth embedding."""
SUBJECT_COSINE = 0.55
"""The labelled sets mark only names. A common noun is linked where the text is at least this close to its article."""
_COMMON_NOUN = (
    (pl.col("is_title") | pl.col("is_redirect"))
    & (pl.col("name_share") < 0.5)
    & (pl.col("zipf") < 4.8)
    & ~(pl.col("glued_before") | pl.col("glued_after") | pl.col("sign").eq_missing("@"))
)
Coefficients = Mapping[str, float]


@cache
def shipped() -> dict[str, Coefficients]:
    """Return the coefficients `alone` and `in_context`."""
    return tomllib.loads(resources.files(__package__).joinpath("coefficients.toml").read_text(encoding="utf-8"))


def shortlisted(found: pl.DataFrame, coefficients: Coefficients) -> pl.DataFrame:
    """Keep the candidates that may be links. Add their log `odds`, and the chance that each is `within` another."""
    found = found.lazy().with_columns(odds=log_odds(ALONE, coefficients)).collect()
    found = found.filter((pl.col("odds") > LEAST_ODDS) | (_COMMON_NOUN & (pl.col("overlap") > 0)))
    longer = found.filter(pl.col("size") > 1).select(
        at=pl.int_ranges("first", pl.col("first") + pl.col("size"), dtype=pl.UInt32),
        outer="size",
        stop=pl.col("first") + pl.col("size"),
        within=_chance(pl.col("odds")),
    )
    within = (
        found.select(MENTION)
        .unique()
        .join(longer.explode("at"), left_on="first", right_on="at")
        .filter(pl.col("outer") > pl.col("size"), pl.col("stop") >= pl.col("first") + pl.col("size"))
        .group_by(MENTION)
        .agg(pl.col("within").max())
    )
    return found.join(within, on=MENTION, how="left", maintain_order="left").with_columns(pl.col("within").fill_null(0))


def chosen(found: pl.DataFrame, coefficients: Coefficients) -> pl.DataFrame:
    """Return the likeliest links that do not overlap: `row`, `start`, `end`, `title` and `score`.

    `found` is a shortlist with a `cosine`, which is null where the model cannot read the text or the wiki.
    """
    cosine = pl.col("cosine")
    subject = pl.when(_COMMON_NOUN & (cosine >= SUBJECT_COSINE) & (pl.col("within") < LEAST_SCORE)).then(cosine)
    chance = _chance(log_odds(IN_CONTEXT | IN_A_SMALL_WIKI, coefficients))
    scored = (
        found.lazy()
        .with_columns(subject=subject, cosine=cosine.fill_null(0.2 + 0.15 * pl.col("overlap").log1p()))
        .with_columns(score=pl.max_horizontal(chance, "subject").round(3))
        .filter(pl.col("score") >= LEAST_SCORE)
        .sort("row", "score", "size", "title", descending=[False, True, True, False])
        .collect()
    )
    taken: set[int] = set()
    kept = []
    for first, size in scored.select(MENTION).iter_rows():
        kept.append(taken.isdisjoint(range(first, first + size)))
        taken.update(range(first, first + size * kept[-1]))
    links = scored.filter(pl.Series(kept, dtype=pl.Boolean))
    return links.select("row", "start", "end", "title", "score").sort("row", "start")


def log_odds(features: Mapping[str, pl.Expr], coefficients: Coefficients) -> pl.Expr:
    """Return a logistic model's weighted sum."""
    terms = (coefficients[name] * feature.cast(pl.Float64) for name, feature in features.items())
    return pl.sum_horizontal(terms) + coefficients["intercept"]


def _chance(log_odds: pl.Expr) -> pl.Expr:
    return 1 / (1 + (-log_odds).exp())
