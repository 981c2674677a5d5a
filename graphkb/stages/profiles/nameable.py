"""Which of the wiki's pages strangers may be told of. A local place would show where someone lives."""

import re
from collections.abc import Sequence

import polars as pl

from graphkb.core.types import Row
from graphkb.read.articles import described
from graphkb.read.interests import Interests
from graphkb.read.selection import Selection
from graphkb.read.viewer import Viewer
from graphkb.stages.links.linker import lexicon_of, wiki_language
from graphkb.store.columns import Sensitivity
from graphkb.store.frames import by_user
from graphkb.store.status import current_wiki
from graphkb.store.store import Store
from graphkb.text.local_places import article_may_be_local, category_may_be_local
from graphkb.text.words import tokens

_MOST_CATEGORIES = 5


class NameablePages:
    """Those among some interests and categories."""

    def __init__(self, store: Store, rows: Sequence[Row], local_too: bool) -> None:
        self._articles = described(store, (title for row in rows for title in (row["term"], *row.get("articles", ()))))
        language = wiki_language(store, wiki := current_wiki(store))
        popular = (
            lexicon_of(store, wiki).well_known(pl.Series(list(self._articles), dtype=pl.String)) if wiki else set()
        )
        rows = store.graph.read("read/subject_categories", titles=list(self._articles))
        self._categories = {row["title"]: row["categories"] for row in rows}
        self._all = local_too
        self._local = {
            title for title, each in self._articles.items() if article_may_be_local(each, language, title in popular)
        }

    def shown(self, rows: Sequence[Row], venues: Sequence[Row]) -> list[Row]:
        """Filter one person's interests or categories, and add each article's `wikidata` id and `categories`."""
        visited = {_bare(venue["name"]) for venue in venues}
        return [
            row | (self._about(row["term"]) if row.get("kind") == "article" else {"wikidata": None, "categories": []})
            for row in rows
            if self._all or not (_bare(row["term"]) in visited or self._may_be_local(row))
        ]

    def _about(self, title: str) -> Row:
        categories = [each for each in self._categories[title] if self._all or not category_may_be_local(each)]
        return {"wikidata": self._articles[title]["wikidata"], "categories": categories[:_MOST_CATEGORIES]}

    def _may_be_local(self, row: Row) -> bool:
        if row["term"] in self._local or row.get("kind") in ("article", "phrase"):
            return row["term"] in self._local
        return category_may_be_local(row["term"]) or ("articles" in row and len(set(row["articles"]) - self._local) < 2)


def nameable(store: Store, viewer: Viewer, user: str, rows: Sequence[Row]) -> list[Row]:
    """Return those of one person's interests or categories that a viewer may be told of."""
    if not viewer.sees(Sensitivity.WORD):
        rows = [row for row in rows if row.get("kind") != "phrase"]
    if viewer.sees(Sensitivity.EXACT_PLACE) or viewer.local_interests or not rows:
        return list(rows)
    return NameablePages(store, rows, local_too=False).shown(rows, store.graph.read("read/venues", users=[user]))


def nameable_rows(store: Store, viewer: Viewer, rows: pl.DataFrame) -> pl.DataFrame:
    """As `nameable`, for a table of profiles."""
    people = by_user(rows.with_row_index())
    kept = [row["index"] for user, own in people.items() for row in nameable(store, viewer, user, own.to_dicts())]
    return rows[sorted(kept)]


def first_interests(store: Store, user: str, selection: Selection, top: int) -> list[Row]:
    """Return a person's first articles, phrases and categories, as far as the selection's viewer sees them."""
    return nameable(store, selection.viewer, user, Interests(store, [user], selection).specific(2 * top, 0)[user])[:top]


def _bare(name: str) -> tuple[str, ...]:
    """So that `the ritz` is `The Ritz (London)`."""
    return tuple(word for word in tokens(re.split(r" \(|, ", name)[0]) if word != "the")
