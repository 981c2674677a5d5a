"""`mentions`: a person's posts that name something, the earliest first."""

import polars as pl

from graphkb.core.errors import GraphkbError
from graphkb.read.context import having
from graphkb.read.search import holds, searched_words
from graphkb.read.selection import Selection
from graphkb.stages.profiles.nameable import nameable
from graphkb.store.columns import Sensitivity, schema_of
from graphkb.store.store import Store


def mentions(store: Store, user: str, thing: str, selection: Selection) -> pl.DataFrame:
    """Return the posts that refer to an article of this name, and if their text may be read, those with its words."""
    viewer = selection.viewer
    if not (words := searched_words(thing)):
        raise GraphkbError("give some words to look for")
    linked = nameable(store, viewer, user, store.graph.read("read/named_articles", user=user, name=thing.strip()))
    articles = {key: row["term"] for row in linked for key in row["keys"]}
    posts = selection.posts(store, user).filter(having(viewer.quoted))
    posts = posts.with_columns(
        user=pl.lit(user), article=pl.col("key").replace_strict(articles, default=None, return_dtype=pl.String)
    )
    found = posts.filter(pl.col("article").is_not_null() | (holds(words) & viewer.sees(Sensitivity.TEXT)))
    found = found.with_columns(day=pl.col("local").dt.date(), post="key").sort("time", "key")
    return viewer.table("mentions", found.select(list(schema_of("mentions"))))
