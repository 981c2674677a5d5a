"""The resources of each of a user's posts, from their facts."""

from collections.abc import Iterable, Sequence

import polars as pl

from graphkb.stages.concepts.entities import FACETS
from graphkb.stages.post import values_of
from graphkb.tensor.tweetonomy import Resources, Tweetonomy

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


def tweetonomy(posts: pl.DataFrame, resources: dict[str, list[list[str]]]) -> Tweetonomy:
    """Return the posts' keywords and entities as sparse matrices."""
    facets = {facet: Resources.of(messages) for facet, messages in resources.items()}
    return Tweetonomy(Resources.of(keywords_of(posts)), facets, posts["weight"].to_numpy())
