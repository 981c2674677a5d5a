"""The `concepts` stage: each post's entities and hour, and each user's themes in the paper's contexts."""

from collections import deque
from collections.abc import Iterator, Mapping
from functools import partial

import polars as pl

from graphkb.settings import Settings
from graphkb.store.digests import digest_of
from graphkb.store.graph import Row, Run
from graphkb.store.situations import posts_of, with_hours
from graphkb.store.stamps import Stamp
from graphkb.store.store import Store
from graphkb.tensor.resources import resources_of, tweetonomy
from graphkb.tensor.themes import Theme, find_themes
from graphkb.tensor.tweetonomy import PAPER_CONTEXTS, Tweetonomy

_ENTITIES = ("hashtag", "link", "mention", "person", "organisation", "location")
_POSTS_A_TRANSACTION = 5000


def run(store: Store, settings: Settings, users: Mapping[str, Stamp]) -> None:
    waiting: deque[list[str]] = deque()

    def prepared() -> Iterator[Tweetonomy]:
        for user in users:
            # Without the stored languages, so that the themes do not depend on whether topics were analysed first.
            posts = with_hours(store, user, posts_of(store, user)).with_columns(weight=1.0, language=None)
            resources = resources_of(store, posts, [*_ENTITIES, "time"], settings.concepts.entities)
            _write_entities(store, user, posts, resources)
            own = (posts["public"] & ~posts["repost"]).arg_true().to_list()
            waiting.append(posts["key"][own].to_list())
            yield tweetonomy(posts[own], {facet: [each[row] for row in own] for facet, each in resources.items()})

    with store.reporter.task("Finding concepts", len(users)) as advance:
        for (user, stamp), themes in zip(users.items(), store.workers.map(paper_themes, prepared()), strict=True):
            store.graph.transaction(partial(_write_themes, user, _theme_rows(themes, waiting.popleft()), stamp))
            advance(1)


def paper_themes(data: Tweetonomy) -> dict[str, list[Theme]]:
    return {"-".join(context): find_themes(data, context) for context in PAPER_CONTEXTS}


def _write_entities(store: Store, user: str, posts: pl.DataFrame, resources: dict[str, list[list[str]]]) -> None:
    stored = dict(store.graph.read("concepts/digests", user=user)[0]["posts"])
    changes: list[Row] = []
    for row, (key, hour, known) in enumerate(posts.select("key", "hour", "known").iter_rows()):
        entities = sorted({(facet, name) for facet in _ENTITIES for name in resources[facet][row]})
        if (digest := digest_of(entities, hour, known)) != stored.get(key):
            changes.append({"key": key, "digest": digest, "hour": hour, "local": known, "entities": entities})
    if changes:
        store.graph.write("analysis/unrecord", user=user, stage="concepts")
    for start in range(0, len(changes), _POSTS_A_TRANSACTION):
        numbers: dict[tuple[str, str], int] = {}
        rows: list[Row] = [
            change | {"entities": [numbers.setdefault(entity, len(numbers)) for entity in change["entities"]]}
            for change in changes[start : start + _POSTS_A_TRANSACTION]
        ]
        again = [row["key"] for row in rows if row["key"] in stored]
        store.graph.transaction(partial(_write_posts, again, rows, [list(entity) for entity in numbers]))


def _write_posts(again: list[str], rows: list[Row], entities: list[list[str]], run: Run) -> None:
    run("concepts/unmention", keys=again)
    run("concepts/write_mentions", rows=rows, entities=entities)


def _theme_rows(themes: dict[str, list[Theme]], keys: list[str]) -> list[Row]:
    return [
        {
            "context": context,
            "rank": rank,
            "posts": theme.posts,
            "hours": [hours for hours, _ in theme.terms["time"]] if "time" in theme.terms else None,
            "words": [list(pair) for pair in theme.terms["concept"]],
            "entities": [
                [f"{facet}:{name}", weight] for facet in _ENTITIES for name, weight in theme.terms.get(facet, ())
            ],
            "examples": [keys[row] for row in theme.examples],
        }
        for context, found in themes.items()
        for rank, theme in enumerate(found, 1)
    ]


def _write_themes(user: str, themes: list[Row], stamp: Stamp, run: Run) -> None:
    run("concepts/write_themes", user=user, themes=themes)
    stamp.record(run, user)
