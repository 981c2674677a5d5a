"""The resources of each of a user's posts, from their facts."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache

import polars as pl

from graphkb.stages.concepts.entities import FACETS
from graphkb.stages.post import values_of
from graphkb.tensor.tweetonomy import Resources, Tweetonomy
from graphkb.text.words import zipf

_EVERYDAY_ZIPF = 4.9
_COLUMNS = {
    "time": pl.col("hour").cast(pl.String),
    "place": pl.coalesce("name", "role", "place"),
    # Cells of about a kilometre.
    "emitted": pl.format("{},{}", pl.col("lat").round(2), pl.col("lon").round(2)),
}


def resources_of(posts: pl.DataFrame, facets: Iterable[str]) -> dict[str, list[list[str]]]:
    """Return each post's entities, by facet. Tags and names need the `entities` stage, and `place` its columns."""
    found: dict[str, list[list[str]]] = {}
    entities = values_of(posts["entities"])
    for facet in facets:
        if facet in FACETS:
            found[facet] = [[name for kind, name in some if kind == facet] for some in entities]
        else:
            found[facet] = [[] if value is None else [value] for value in posts.select(_COLUMNS[facet]).to_series()]
    return found


def keywords_of(posts: pl.DataFrame) -> list[Sequence[str]]:
    """Return each post's own words."""
    return values_of(posts["words"])


def telling_words(posts: pl.DataFrame) -> list[Sequence[str]]:
    """Return each post's own words, without those that everybody writes, unless they are part of an interest."""
    columns = (values_of(posts[name]) for name in ("words", "subjects", "language"))
    return [
        [
            word
            for word in words
            if _is_telling(word, language) or any(word in each.key and each.weight for each in subjects)
        ]
        for words, subjects, language in zip(*columns, strict=True)
    ]


@lru_cache(100_000)
def _is_telling(word: str, language: str) -> bool:
    return zipf(word, language) < _EVERYDAY_ZIPF and not re.fullmatch(r"\d+(am|pm|st|nd|rd|th)", word)


def tweetonomy(posts: pl.DataFrame, resources: dict[str, list[list[str]]], telling: bool = False) -> Tweetonomy:
    """Return the posts' keywords and entities as sparse matrices. To find themes, only `telling` words serve."""
    facets = {facet: Resources.of(messages) for facet, messages in resources.items()}
    return Tweetonomy(
        Resources.of((telling_words if telling else keywords_of)(posts)), facets, posts["weight"].to_numpy()
    )
