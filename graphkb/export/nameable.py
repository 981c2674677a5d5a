"""Which of the wiki's pages an export may name. A local place would show where someone lives."""

import re
from collections.abc import Sequence

import polars as pl

from graphkb.core.types import Row
from graphkb.read.articles import described
from graphkb.stages.links.linker import lexicon_of, wiki_language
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


def _bare(name: str) -> tuple[str, ...]:
    """So that `the ritz` is `The Ritz (London)`."""
    return tuple(word for word in tokens(re.split(r" \(|, ", name)[0]) if word != "the")
