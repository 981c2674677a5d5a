"""Posts' entities and hours, and a user's themes, into the graph."""

from functools import partial

import polars as pl

from graphkb.core.hashing import digest_of
from graphkb.core.types import Row
from graphkb.store.graph import Run
from graphkb.store.stages import CONCEPTS
from graphkb.store.status import Fingerprint
from graphkb.store.store import Store
from graphkb.tensor.themes import Theme

ENTITIES = ("hashtag", "link", "mention", "person", "organisation", "location")
_POSTS_A_TRANSACTION = 5000


def write_entities(store: Store, user: str, posts: pl.DataFrame, resources: dict[str, list[list[str]]]) -> None:
    """Store the entities and the hour of each post where they have changed."""
    stored = dict(store.graph.read("stages/concepts/digests", user=user)[0]["posts"])
    changes: list[Row] = []
    for row, (key, clock, known) in enumerate(posts.select("key", pl.col("local").dt.epoch("s"), "known").iter_rows()):
        entities = sorted({(facet, name) for facet in ENTITIES for name in resources[facet][row]})
        if (digest := digest_of(entities, clock, known)) != stored.get(key):
            changes.append({"key": key, "digest": digest, "clock": clock, "local": known, "entities": entities})
    if changes:
        store.graph.write("store/analysis/unrecord", users=[user], stages=[CONCEPTS.name])
    for start in range(0, len(changes), _POSTS_A_TRANSACTION):
        numbers: dict[tuple[str, str], int] = {}
        rows: list[Row] = [
            change | {"entities": [numbers.setdefault(entity, len(numbers)) for entity in change["entities"]]}
            for change in changes[start : start + _POSTS_A_TRANSACTION]
        ]
        again = [row["key"] for row in rows if row["key"] in stored]
        store.graph.transaction(partial(_write_posts, again, rows, [list(entity) for entity in numbers]))


def _write_posts(again: list[str], rows: list[Row], entities: list[list[str]], run: Run) -> None:
    run("stages/concepts/unmention", keys=again)
    run("stages/concepts/write_mentions", rows=rows, entities=entities)


def write_themes(
    user: str, themes: dict[str, list[Theme]], keys: list[str], fingerprint: Fingerprint, run: Run
) -> None:
    """`themes` are by context, and `keys` are the posts that they were found in."""
    rows = [
        {
            "context": context,
            "rank": rank,
            "posts": theme.posts,
            "hours": [hours for hours, _ in theme.terms["time"]] if "time" in theme.terms else None,
            "words": [list(pair) for pair in theme.terms["concept"]],
            "entities": [
                [f"{facet}:{name}", weight] for facet in ENTITIES for name, weight in theme.terms.get(facet, ())
            ],
            "examples": [keys[row] for row in theme.examples],
            "members": [keys[row] for row in theme.members],
        }
        for context, found in themes.items()
        for rank, theme in enumerate(found, 1)
    ]
    run("stages/concepts/write_themes", user=user, themes=rows)
    fingerprint.record(run, user)
