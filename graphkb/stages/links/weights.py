"""How much a mention tells of its author: how much more their post is about the thing than everybody's posts are."""

from collections.abc import Callable, Sequence
from functools import cache
from importlib import resources

import numpy as np
import polars as pl

from graphkb.stages.topics.small_talk import SMALL_TALK
from graphkb.text.embedding import Vectors, products

Embed = Callable[[Sequence[str], Sequence[str]], Vectors]
"""From texts and their languages to a row for each, which is 0 where the language is not read."""
_PLAINLY_ABOUT, _UNRELATED = 0.45, 0.25
"""Beyond these cosines, a text is no more about some words, and no less."""
_SHARPNESS = 8.0
_RARE_ZIPF, _ZIPFS_A_TENFOLD = 3.2, 6
_EVERYDAY_ZIPF, _PLAIN_ZIPFS_A_TENFOLD = 4.3, 2.5
"""A frequent word in lower case, such as `team`, says less again."""
_UNREAD_LEAD = 0.05
_USES_A_PART = 8192


@cache
def everyday_posts() -> list[str]:
    """Return the invented posts of `everyday.txt`, and the small talk that has no topic."""
    lines = resources.files(__package__).joinpath("everyday.txt").read_text(encoding="utf-8").splitlines()
    return [line for line in lines if not line.startswith("#")] + SMALL_TALK


def weighed(uses: pl.DataFrame, posts: Vectors, everyday: Vectors, embed: Embed) -> pl.DataFrame:
    """Add the `weight` of each use of some `words`, from 0 to 1.

    It rises with the cosine of the words and the post, less that of the words and the everyday post which they fit
    best. It falls with how often people at large write them.
    """
    terms = uses.select("words", "language").unique().sort(pl.all()).with_row_index("term")
    rows, at = (
        uses["row"].to_numpy(),
        uses.join(terms, on=["words", "language"], maintain_order="left")["term"].to_numpy(),
    )
    vectors = embed(terms["words"].to_list(), terms["language"].to_list())
    usual = products(vectors, everyday).max(axis=1)[at].clip(min=_UNRELATED)
    parts = (slice(start, start + _USES_A_PART) for start in range(0, len(uses) + 1, _USES_A_PART))
    about = np.concatenate([np.einsum("ij,ij->i", posts[rows[part]], vectors[at[part]]) for part in parts])
    lead = np.where(about == 0, _UNREAD_LEAD, about.clip(max=_PLAINLY_ABOUT) - usual).astype(np.float64)
    aboutness = np.exp(_SHARPNESS * (lead - (_PLAINLY_ABOUT - _UNRELATED)))
    above = [(pl.col("zipf") - least).clip(lower_bound=0) for least in (_RARE_ZIPF, _EVERYDAY_ZIPF)]
    rarity = 0.1 ** (above[0] / _ZIPFS_A_TENFOLD + pl.col("plain") * above[1] / _PLAIN_ZIPFS_A_TENFOLD)
    return uses.with_columns(weight=(rarity * pl.Series(aboutness)).round_sig_figs(2))
