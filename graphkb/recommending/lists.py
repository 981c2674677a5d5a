"""A list of news or of articles for one person. Each row comes from one of their interests."""

import re
from collections import defaultdict
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from graphkb.core.errors import GraphkbError
from graphkb.core.types import Row
from graphkb.read.selection import Selection
from graphkb.read.sources import ALL, POSTS
from graphkb.recommending.history import History, embedded, reason
from graphkb.recommending.news import News
from graphkb.recommending.relevance import SAME, varied
from graphkb.stages.links.linker import wiki_language
from graphkb.stages.profiles.nameable import first_interests
from graphkb.store.activity import read_activity
from graphkb.store.embeddings import kept_in
from graphkb.store.files import ACTIVITY, ARTICLE_EMBEDDINGS
from graphkb.store.items import ITEM
from graphkb.store.status import current_wiki
from graphkb.store.store import Store
from graphkb.text.clean import LINK
from graphkb.text.embedding import Vectors, unit
from graphkb.text.encoder import Encoder
from graphkb_loaders.wikipedia.titles import page_iri

INTERESTS = {"news": 30, "articles": 100}
"""How many of a person's interests a list starts from. Only those that are articles start a walk."""
_FEW = 5
"""With fewer interests than this, single records stand in for more."""
_FRESH, _FRESH_DAYS = 0.05, 7
"""The latest item gains this much merit, and one that is so many days older half of it."""
_FIT, _SUITS = 0.035, 0.14
"""So much more relevance makes an interest's own article, and one that is reached, count e times as much."""
_NEAR = 0.3
"""A text whose cosine with an interest's records is lower is not about it. A list is short rather than padded."""
_STRENGTH = 0.1
"""Merit grows with this power of the interest's weight."""


class Interest(NamedTuple):
    """An interest, with its records as rows of the history. One with no term is a single record."""

    term: str | None
    kind: str | None
    weight: float
    rows: list[int]


class Recommender:
    """Makes one person's lists."""

    def __init__(self, store: Store, encoder: Encoder, user: str, selection: Selection, kind: str) -> None:
        self._store, self._encoder, self._user = store, encoder, user
        self._history = history = History(store, encoder, user, selection)
        found = first_interests(store, user, selection, INTERESTS[kind]) if len(history) else []
        named = {row["term"]: row["articles"] or [row["term"]] for row in found}
        row_of, rows = dict(zip(history.rows["key"], range(len(history)), strict=True)), defaultdict[str, set[int]](set)
        for each in store.graph.read(
            "read/mentions", user=user, terms=[name for own in named.values() for name in own]
        ):
            rows[each["term"]].update(row_of[key] for key in each["key"] if key in row_of)
        self._interests = [
            Interest(row["term"], row["kind"], row["weight"], sorted(own))
            for row in found
            if (own := set().union(*(rows[name] for name in named[row["term"]])))
        ]

    def news(self, news: News, top: int) -> list[Row]:
        """Return the items that are nearest to the person's interests, without those that they know."""
        history, interests = self._history, self._interests
        if len(interests) < _FEW:
            latest = np.argsort(history.weights, kind="stable")[::-1][: INTERESTS["news"]]
            interests = [*interests, *(Interest(None, None, 0.1, [int(row)]) for row in latest)]
        if not (interests and len(news.keys)):
            return []
        fresh = _FRESH * 0.5 ** ((news.seconds.max() - news.seconds) / (_FRESH_DAYS * 86_400))
        nearness = self._centres(interests) @ news.vectors.T + fresh.astype(np.float32)
        each = min(len(news.keys), max(20, 12 * top // len(interests)))
        found = np.unique(np.argpartition(-nearness, each - 1, axis=1)[:, :each])
        vectors, nearness = news.vectors[found], nearness[:, found]
        scores, nearness = history.relevance(vectors), nearness * (nearness - fresh[found] >= _NEAR)
        whose = (nearness * _strengths(interests)[:, None]).argmax(axis=0)
        merits = (scores + nearness[whose, range(len(found))]) * _strengths(interests)[whose]
        known, addresses = self._known(vectors)
        rows = np.flatnonzero(nearness.any(axis=0) & ~known)
        rows = rows[varied(merits[rows], whose[rows].tolist(), vectors[rows], 2 * top)]
        keys = news.keys[found[rows]].to_list()
        items = {row["key"]: row for row in self._store.graph.read("read/news_by_key", keys=keys)}
        paths = topic_paths(self._store, [each.term for each in interests if each.term and each.kind != "phrase"])
        listed = []
        for row, key in zip(rows, keys, strict=True):
            if key in items and _bare(items[key]["url"] or key) not in addresses:
                interest = interests[whose[row]]
                why = reason(interest.term, history.examples(vectors[row], interest.rows), paths.get(interest.term, []))
                listed.append(items[key] | why | {"score": float(scores[row])})
        return listed[:top]

    def articles(self, top: int) -> list[Row]:
        """Return the articles that a walk of the graph reaches, and whose openings suit the person."""
        store, history = self._store, self._history
        if (wiki := current_wiki(store)) is None:
            raise GraphkbError("there is nothing to recommend; `fetch simplewiki`, load some news, or give --file")
        starts = {str(each.term): each for each in self._interests if each.kind == "article"}
        if not starts:
            return []
        language, openings = wiki_language(store, wiki), store.graph.read("read/openings", titles=list(starts))
        # A racing driver names Brazil, but that article is far from what he writes, and so are its neighbours.
        fits = history.relevance(self._articles(openings, language))
        fits = np.exp(np.minimum(0, fits - np.quantile(fits, 0.75)) / _FIT).tolist()
        weights = {row["title"]: starts[row["title"]].weight * fit for row, fit in zip(openings, fits, strict=True)}
        found = store.graph.read("catalogue/articles_to_read", user=self._user, interests=weights, top=450 + 5 * top)
        if not found:
            return []
        vectors, interests = self._articles(found, language), [starts[row["interest"]] for row in found]
        scores, own = history.relevance(vectors), self._centres(list(starts.values()))
        nearness = np.vecdot(own[[list(starts).index(row["interest"]) for row in found]], vectors)
        merits = np.exp((scores + nearness / 5) / _SUITS) * (scores >= scores.max() / 2)
        merits *= [row["score"] ** 0.1 * np.log(2 + row["popularity"]) ** 0.35 for row in found]
        return [
            {"id": found[row]["title"], "title": found[row]["title"], "score": float(scores[row])}
            | {"url": wiki.get("url") and page_iri(found[row]["title"], wiki["url"])}
            | reason(interests[row].term, history.examples(vectors[row], interests[row].rows), found[row]["path"])
            for row in varied(merits, [each.term for each in interests], vectors, top)
        ]

    def _articles(self, rows: list[Row], language: str) -> Vectors:
        texts = [f"{row['title']}. {row['opening'] or ''}" for row in rows]
        return embedded(self._encoder, texts, [language] * len(texts), kept_in(self._store, ARTICLE_EMBEDDINGS))

    def _centres(self, interests: list[Interest]) -> Vectors:
        history = self._history
        return unit(np.array([history.weights[each.rows] @ history.vectors[each.rows] for each in interests]))

    def _known(self, texts: Vectors) -> tuple[NDArray[np.bool_], set[str]]:
        """Whether the person has written or seen each text, at any time and place; and the addresses that they know."""
        viewer = self._history.selection.viewer
        every = Selection(viewer=replace(viewer, reposts=True), source=ALL if viewer.reads([ITEM]) else POSTS)
        history = History(self._store, self._encoder, self._user, every)
        addresses = history.rows["text"].str.extract_all(LINK.pattern).explode().drop_nulls().to_list()
        if every.source == ALL and self._store.home.file(ACTIVITY, user=self._user).exists():
            addresses += read_activity(self._store.home, self._user)["url"].drop_nulls().unique().to_list()
        return (texts @ history.vectors.T).max(axis=1, initial=0) >= SAME, set(map(_bare, addresses))


def _strengths(interests: list[Interest]) -> Vectors:
    return np.array([each.weight for each in interests], np.float32) ** _STRENGTH


def _bare(address: str) -> str:
    return re.sub(r"^\w+://(www\.)?|[/.,)]*([?#].*)?$", "", address)


def topic_paths(store: Store, titles: list[str]) -> dict[str | None, list[str]]:
    """Return the path from each of some articles and categories up to a topic's anchor, if it has one."""
    return {row["title"]: row["path"] for row in store.graph.read("read/topic_paths", titles=titles)}
