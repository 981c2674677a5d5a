"""The `concepts` stage: each user's themes in the paper's contexts.

Themes are found in a person's context, which grows in steps. Later posts join the theme that they fit.
"""

from collections import deque
from collections.abc import Callable, Iterator, Mapping
from functools import partial

import polars as pl

from graphkb.core.background import write_in_background
from graphkb.core.differences import moves
from graphkb.core.hashing import key_of
from graphkb.core.paths import replacing
from graphkb.core.progress import Advance
from graphkb.core.settings import Settings
from graphkb.core.steps import last_step
from graphkb.core.types import Row
from graphkb.read.context import having, posts_of
from graphkb.read.viewer import OWNER
from graphkb.stages.concepts.later_posts import KEYWORD, centres_of, joined
from graphkb.stages.concepts.naming import named
from graphkb.stages.concepts.resources import resources_of, telling_words, tweetonomy
from graphkb.store.files import THEMES
from graphkb.store.graph import Run
from graphkb.store.stages import CONCEPTS
from graphkb.store.status import Fingerprint
from graphkb.store.store import Store
from graphkb.tensor.themes import Theme, find_themes
from graphkb.tensor.tweetonomy import PAPER_CONTEXTS, Tweetonomy

_FACETS = list(dict.fromkeys(facet for context in PAPER_CONTEXTS for facet in context))
Themes = dict[str, list[Theme]]
"""By context."""


def run(store: Store, settings: Settings, users: Mapping[str, Fingerprint]) -> None:
    """Store each user's themes where their context has changed, and which of their later posts belong to each."""
    with store.reporter.task("Finding concepts", len(users)) as advance:
        write_in_background(_writes(store, users, advance))


def _writes(store: Store, users: Mapping[str, Fingerprint], advance: Advance) -> Iterator[Callable[[], None]]:
    waiting: deque[_Person] = deque()

    def contexts() -> Iterator[tuple[Tweetonomy, pl.DataFrame] | None]:
        for user, fingerprint in users.items():
            waiting.append(person := _Person(store, user, fingerprint))
            yield person.context()

    for found in store.workers.map(paper_themes, contexts()):
        yield waiting.popleft().prepared(found)
        advance(1)


def paper_themes(given: tuple[Tweetonomy, pl.DataFrame] | None) -> tuple[Themes, pl.DataFrame] | None:
    """Return the themes in each of the paper's three contexts, and their centres; or nothing for nothing."""
    if given is None:
        return None
    data, posts = given
    themes = {"-".join(context): named(find_themes(data, context), posts) for context in PAPER_CONTEXTS}
    return themes, centres_of(data, themes)


class _Person:
    def __init__(self, store: Store, user: str, fingerprint: Fingerprint) -> None:
        self._store, self._user, self._file = store, user, store.home.new_file(THEMES, user=user)
        posts = posts_of(store, user).filter(having(OWNER.counted))
        self._early, self._late = posts.head(size := last_step(len(posts))), posts.slice(size)
        basis = self._early.select("key", "words", "subjects", "entities", "hour").hash_rows().sum()
        self._fingerprint = fingerprint._replace(output_hash=key_of(CONCEPTS.version, size, basis))

    def context(self) -> tuple[Tweetonomy, pl.DataFrame] | None:
        """The posts to find themes in, unless the stored themes were found in just those."""
        basis = self._fingerprint.output_hash
        kept = self._file.exists() and pl.read_parquet_metadata(self._file).get("basis") == basis
        if kept and self._fingerprint.before == basis:
            return None
        data = tweetonomy(self._early.with_columns(weight=1.0), resources_of(self._early, _FACETS), telling=True)
        return data, self._early.select("subjects")

    def prepared(self, found: tuple[Themes, pl.DataFrame] | None) -> Callable[[], None]:
        """What writes the themes that were `found`, if any, and the changes among the later posts."""
        store, late = self._store, self._late
        if found:
            with replacing(self._file) as file:
                found[1].write_parquet(file, metadata={"basis": str(self._fingerprint.output_hash)})
        centres = found[1] if found else pl.read_parquet(self._file, glob=False)
        resources = resources_of(late, [facet for facet in _FACETS if facet != "time"])
        wanted = joined(centres, late["key"].to_list(), {KEYWORD: telling_words(late), **resources}).iter_rows()
        stored = [] if found else store.graph.read("stages/concepts/gathered", user=self._user)[0]["themes"]
        early = set(self._early["key"])
        changes = moves(
            ((f"{context} {rank}", key) for context, rank, keys in stored for key in keys if key not in early),
            ((f"{context} {rank}", key) for context, rank, key in wanted),
        )
        themes = _rows(found[0], self._early["key"].to_list()) if found else None
        return partial(store.graph.transaction, partial(self._write, themes, changes))

    def _write(self, themes: list[Row] | None, changes: dict[str, list[list[str]]], run: Run) -> None:
        if themes is not None:
            run("stages/concepts/write_themes", user=self._user, themes=themes)
        if changes:
            run("stages/concepts/gather", user=self._user, changes=changes)
        self._fingerprint.record(run, self._user)


def _rows(themes: Themes, keys: list[str]) -> list[Row]:
    """`keys` are the posts that the themes were found in."""
    return [
        {
            "context": context,
            "rank": rank,
            "name": theme.name,
            "posts": theme.posts,
            "hours": [hours for hours, _ in theme.terms["time"]] if "time" in theme.terms else None,
            "words": [list(pair) for pair in theme.terms[KEYWORD]],
            "entities": [
                [f"{facet}:{name}", weight]
                for facet, ranked in theme.terms.items()
                if facet not in (KEYWORD, "time")
                for name, weight in ranked
            ],
            "examples": [keys[row] for row in theme.examples],
            "members": [keys[row] for row in theme.members],
        }
        for context, found in themes.items()
        for rank, theme in enumerate(found, 1)
    ]
