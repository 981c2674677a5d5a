"""`concepts`: one person's themes in any context, straight from their posts."""

import re
from collections.abc import Iterable, Sequence

import polars as pl

from graphkb.core.errors import GraphkbError, one_of, unknown
from graphkb.core.progress import counted
from graphkb.read.selection import Selection, hours_in
from graphkb.read.sources import ACTIVITY, POSTS
from graphkb.stages.concepts.entities import FACETS, Entities
from graphkb.stages.concepts.naming import named
from graphkb.stages.concepts.resources import resources_of, tweetonomy
from graphkb.stages.post import column_of, posts_in
from graphkb.stages.runner import before_reading
from graphkb.store.columns import schema_of
from graphkb.store.frames import to_frame
from graphkb.store.stages import ACTIONS, CLOCK, ENTITIES, WORDS
from graphkb.store.store import Store
from graphkb.tensor.themes import LEAST_POSTS, RANKINGS, Theme, find_themes, focus_theme
from graphkb.tensor.tweetonomy import Tweetonomy, facets_named
from graphkb.text.names import KINDS

ROWS = schema_of("concepts")


def concepts(
    store: Store, user: str, context: str | Iterable[str], focus: Sequence[str], ranking: str, selection: Selection
) -> pl.DataFrame:
    """Return a person's themes in a context, worked out now and not stored."""
    facets = facets_named(context)
    one_of("ranking", ranking, RANKINGS)
    candidates = {term: _facets_of(term, facets) for term in focus}
    needed = list(dict.fromkeys([*facets, *(facet for some in candidates.values() for facet in some)]))
    stages = [CLOCK, WORDS, ENTITIES] * (selection.source != ACTIVITY) + [ACTIONS] * (selection.source != POSTS)
    before_reading(store, stages, user)
    selection.check_place(store, [user])
    posts = selection.posts(store, user, with_hour="time" in needed, with_place="place" in needed)
    if selection.source != POSTS:
        posts = _by_occasion(store, posts, bool(set(needed) & set(FACETS)))
    if len(posts) < LEAST_POSTS:
        store.reporter.note(
            f"Too little to find concepts in: {counted(len(posts), 'post')}, and it takes {LEAST_POSTS}."
        )
        return to_frame([], ROWS)
    data = tweetonomy(posts, resources_of(posts, needed), telling=not focus)
    if focus:
        themes = focus_theme(data, facets, _named(data, candidates), ranking)
    else:
        themes = find_themes(data, facets, ranking)
    themes = named(themes, posts, all_of_them=bool(focus) or ranking == "printed")
    if absent := [facet for facet in facets if not data.facets[facet].names]:
        hint = (
            " People and organisations are known only from a wiki." if {"person", "organisation"} & set(absent) else ""
        )
        store.reporter.note(f"No {' or '.join(absent)} occurs in more than one of these posts.{hint}")
    if not themes:
        store.reporter.note("These posts show no theme in this context that chance would not explain.")
    return theme_rows(themes, posts["text"].to_list())


def _by_occasion(store: Store, rows: pl.DataFrame, with_entities: bool) -> pl.DataFrame:
    """An item that comes back within an hour is no further sign of a theme. Its entities are found only now."""
    occasion = ("key", pl.col("local").dt.truncate("1h"))
    rows = rows.drop_nulls("local").with_columns(pl.sum("weight").over(occasion))
    rows = rows.filter(pl.struct(occasion).is_first_distinct())
    if not with_entities or (items := rows.drop_nulls("action").unique("key")).is_empty():
        return rows
    posts = posts_in(items.with_columns(time=pl.lit(None, pl.Int64), user=pl.lit("")))
    Entities(store, store.home.settings()).fill(posts)
    return rows.update(items.select("key", column_of(posts, "entities")), on="key")


def theme_rows(themes: Sequence[Theme], texts: Sequence[str]) -> pl.DataFrame:
    """Return a row for each term and each example post of each theme."""
    rows = [
        (facet, term, weight, number, theme.posts, theme.name)
        for number, theme in enumerate(themes, 1)
        for facet, ranked in (
            theme.terms | {"example": [(texts[row], 1 / rank) for rank, row in enumerate(theme.examples, 1)]}
        ).items()
        for term, weight in ranked
    ]
    return to_frame(rows, ROWS, "row").with_columns(pl.col("weight").round(4))


def _facets_of(term: str, context: Sequence[str]) -> Sequence[str]:
    """Where to look for a term: its spelling tells, or else it is a name or belongs to the context."""
    for pattern, facet in (("#.+", "hashtag"), ("@.+", "mention"), ("https?://.+", "link"), (r"[\d:, -]+", "time")):
        if re.fullmatch(pattern, term):
            return [facet]
    return list(dict.fromkeys([*(facet for facet in context if facet != "time"), *KINDS]))


def _named(data: Tweetonomy, candidates: dict[str, Sequence[str]]) -> dict[str, list[str]]:
    focus: dict[str, list[str]] = {}
    for term, facets in candidates.items():
        if facets == ["time"]:
            focus.setdefault("time", []).extend(map(str, hours_in(term)))
            continue
        entities = [(facet, name) for facet in facets for name in data.facets[facet].names]
        match = next(
            (each for each in entities if each[1].casefold().lstrip("#@") == term.casefold().lstrip("#@")), None
        )
        if match is None:
            if not entities:
                raise GraphkbError(f"{term!r} is not in more than one of these posts")
            raise unknown("focus (it must be in more than one post):", term, [name for _, name in entities])
        focus.setdefault(match[0], []).append(match[1])
    return focus
