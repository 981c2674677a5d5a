"""Adding words to posts from the news of their time (thesis 5.2.1)."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import lru_cache, partial

from wordfreq import available_languages, get_frequency_dict

from graphkb.core.settings import TopicSettings
from graphkb.core.types import Row
from graphkb.stages.topics.post import Post
from graphkb.stages.topics.search import ensure_index, quoted
from graphkb.stages.topics.terms import choose_terms, rank_terms
from graphkb.store.embeddings import cached_embeddings, embedding_file
from graphkb.store.files import NEWS_EMBEDDINGS
from graphkb.store.store import Store
from graphkb.text.clean import for_embedding
from graphkb.text.embedding import load_embedder
from graphkb.text.language import ENGLISH
from graphkb.text.words import content_words

DOCUMENTS = 10
SHARED_WORDS = 3
LEAST_COSINE = 0.5
"""An item really matches a post if it has this many of its words, and is this near to it in meaning."""
_DAY_MS = 86_400_000
_MOST_WORDS = 40
_POSTS_A_QUERY = 500
_FIELDS = {"both": ("title", "text"), "title": ("title",), "body": ("text",)}


@dataclass(frozen=True)
class NewsFilter:
    """Which news an experiment may use."""

    kind: str | None = None
    sources: tuple[str, ...] | None = None
    share: float = 1.0
    days_earlier: int = 0

    def parameters(self) -> Row:
        """Return the filter as the parameters of the search for news."""
        # Keys are hashes, so those below a bound are a random sample, and each sample holds the smaller ones.
        below = "g" if self.share >= 1 else f"{int(self.share * 16**6):06x}"
        return {"kind": self.kind, "sources": self.sources and list(self.sources), "below": below}


class Enricher:
    """Adds words to posts from the news of the days before them."""

    def __init__(self, store: Store, settings: TopicSettings, allowed: NewsFilter) -> None:
        self._store, self._settings, self._allowed = store, settings, allowed
        wanted = settings.enrichment != "none" and store.home.exists
        self._days: list[str] = store.graph.read("stages/topics/search/news_days")[0]["days"] if wanted else []
        self._words = lru_cache(20_000)(content_words)
        if settings.enrichment not in ("auto", "none") and not self._days:
            store.reporter.note("No dated news is loaded, so there is nothing to enrich posts from.")

    def enrich(self, posts: Sequence[Post]) -> None:
        """Give each post its news items and the terms that they add, in place."""
        searches = [(post, search) for post in posts if self._days and (search := self._search(post))]
        if searches:
            ensure_index(self._store, "news")
        for start in range(0, len(searches), _POSTS_A_QUERY):
            some = searches[start : start + _POSTS_A_QUERY]
            answers = self._store.graph.read(
                "stages/topics/search/news",
                searches=[search for _, search in some],
                top=DOCUMENTS,
                **self._allowed.parameters(),
            )
            found = [(post, answer["items"]) for (post, _), answer in zip(some, answers, strict=True)]
            for post, items in self._matching(found) if self._settings.enrichment == "auto" else found:
                self._add_terms(post, items)

    def _search(self, post: Post) -> Row | None:
        if post.time is None or len(post.words) < (SHARED_WORDS if self._settings.enrichment == "auto" else 1):
            return None
        until = post.time - self._allowed.days_earlier * _DAY_MS
        first, last = _day(until - int(self._settings.news_days * _DAY_MS)), _day(until)
        if not any(day <= last for day in self._days[bisect_left(self._days, first) :][:1]):
            return None
        words = " ".join(quoted(post.words[:_MOST_WORDS]))
        fields = " ".join(f"{field}:({words})" for field in _FIELDS[self._settings.news_part])
        return {"query": f"+day:[{first} TO {last}] +({fields})", "until": until}

    def _text(self, item: Row) -> str:
        return ". ".join(item[field] for field in _FIELDS[self._settings.news_part] if item[field])

    def _matching(self, found: list[tuple[Post, list[Row]]]) -> list[tuple[Post, list[Row]]]:
        """Keep the items that really match. Only those that share enough words are ever embedded."""
        candidates = []
        for post, items in found:
            own = set(post.words)
            near = [item for item in items if len(own.intersection(self._item_words(item, post))) >= SHARED_WORDS]
            if len(near) > 1:
                candidates.append((post, near))
        if not candidates:
            return []
        embedder = load_embedder(self._settings.model, self._store.reporter)
        file = embedding_file(self._store.home, NEWS_EMBEDDINGS, embedder)
        texts = [self._text(item)[:600] for _, items in candidates for item in items]
        with self._store.home.lock("fit"):
            news = iter(cached_embeddings(file, embedder, texts, self._store.workers))
        matching = []
        for (post, items), vector in zip(
            candidates, embedder.embed([for_embedding(post.text) for post, _ in candidates]), strict=True
        ):
            scored = [item | {"score": float(next(news) @ vector)} for item in items]
            matching.append((post, [item for item in scored if item["score"] >= LEAST_COSINE]))
        return matching

    def _item_words(self, item: Row, post: Post) -> list[str]:
        return self._words(self._text(item), post.language or ENGLISH)

    def _add_terms(self, post: Post, items: list[Row]) -> None:
        ranked = rank_terms([self._item_words(item, post) for item in items], partial(_frequency, post.language))
        post.terms = choose_terms(post.words, ranked, self._settings.enrichment, self._settings.cutoff)
        post.news = [(item["key"], round(item["score"], 3)) for item in items] if post.terms else []


def _day(milliseconds: int) -> str:
    return f"{datetime.fromtimestamp(max(milliseconds, 0) / 1000, UTC):%Y%m%d}"


@lru_cache
def _frequencies(language: str | None) -> dict[str, float]:
    return get_frequency_dict(language, "small") if language in available_languages("small") else {}


def _frequency(language: str | None, word: str) -> float:
    return _frequencies(language).get(word, 0.0)
