"""Choosing between the uses of phrases that share some words."""

import polars as pl

from graphkb.stages.links.recurring import IS_NAME, TERM
from graphkb.stages.links.senses import SURE

SPAN = ["row", "start", "end"]
_STRETCH_CHARS = 128
_start, _end, _sure = pl.col("start"), pl.col("end"), (pl.col("score") >= SURE).fill_null(False)


def apart(uses: pl.DataFrame, counts: pl.Expr) -> pl.DataFrame:
    """Leave out each use that overlaps a longer one which `counts`. A sure link may stay inside a longer phrase."""
    pairs = _overlapping(uses.with_columns(sure=_sure), uses.filter(counts), ["sure"], ["title"])
    return uses.join(pairs.filter(~pl.col("sure") | pl.col("title_other").is_not_null()), on=SPAN, how="anti")


def variants(uses: pl.DataFrame) -> pl.DataFrame:
    """Return the `TERM`s of the phrases that only add words to something else: `meet Mara Quill`, `honey prices`.

    That is a name, or something which weighs far more. A name is a variant only of an article's that it ends in.
    """
    uses = uses.with_columns(
        is_name=(IS_NAME | pl.col("sign").is_not_null().any()).over(TERM),
        sum=pl.col("weight").filter("own").sum().over(TERM),
        count=pl.len().over(TERM),
        in_full=pl.col("meant").is_not_null() & pl.col("words").str.contains(" "),
    )
    phrases = uses.filter("recurs", pl.col("meant").is_null())
    pairs = _overlapping(uses, phrases, ["is_name", "sum", "count", "in_full"], ["key", "is_name", "sum", "count"])
    inner = pairs.filter(_start >= pl.col("start_other"), _end <= pl.col("end_other"))
    stronger = (
        pl.when("is_name")
        .then(pl.col("count") > 2 * pl.col("count_other"))
        .otherwise(pl.col("sum") > 2.5 * pl.col("sum_other"))
    )
    ends_in_name = pl.col("in_full") & pl.col("is_name") & (_end == pl.col("end_other"))
    return inner.filter(ends_in_name | stronger & ~pl.col("is_name_other")).select("voice", key="key_other").unique()


def _overlapping(uses: pl.DataFrame, others: pl.DataFrame, ours: list[str], theirs: list[str]) -> pl.DataFrame:
    """Each use with each of the `others` that overlaps it, and is longer or earlier. Their columns end in `_other`."""
    # A long post has too many pairs, so only those in one stretch of it are compared.
    stretch = pl.int_ranges(_start // _STRETCH_CHARS, _end // _STRETCH_CHARS + 1).alias("stretch")
    others = others.select("row", stretch, pl.col("start", "end", *theirs).name.suffix("_other")).explode("stretch")
    start, end = pl.col("start_other"), pl.col("end_other")
    longer = (end - start) - (_end - _start)
    pairs = (
        uses.lazy().select("voice", *SPAN, *ours, stretch).explode("stretch").join(others.lazy(), on=["row", "stretch"])
    )
    return pairs.filter(_start < end, start < _end, (longer > 0) | (longer == 0) & (start < _start)).collect()
