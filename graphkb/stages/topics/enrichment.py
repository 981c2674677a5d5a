"""Adding words to posts from the news of their time, or from the web (thesis 5.2.1)."""

from collections.abc import Sequence
from functools import lru_cache, partial

from wordfreq import available_languages, get_frequency_dict

from graphkb.core.settings import TopicSettings
from graphkb.stages.post import Post
from graphkb.stages.topics.news import FIELDS, Item, NewsSearch
from graphkb.stages.topics.terms import choose_terms, rank_terms
from graphkb.stages.topics.web_search import WebSearch
from graphkb.store.embeddings import kept_in
from graphkb.store.files import NEWS_EMBEDDINGS
from graphkb.store.store import Store
from graphkb.text.embedding import load_embedder
from graphkb.text.words import content_words

SHARED_WORDS = 3
LEAST_COSINE = 0.5
"""An item really matches a post if it has this many of its words, and is this near to it in meaning."""


class Enricher:
    """Adds words to posts from the documents that a search finds for them."""

    def __init__(self, store: Store, settings: TopicSettings, source: NewsSearch | WebSearch) -> None:
        self._store, self._settings = store, settings
        self._source = source
        self._words = lru_cache(20_000)(content_words)

    def enrich(self, posts: Sequence[Post]) -> None:
        """Give each post its items and the terms that they add, in place."""
        for found in self._source.items([post for post in posts if self._needs_search(post)]):
            for post, items in self._matching(found) if self._settings.enrichment == "auto" else found:
                self._add_terms(post, items)

    def _needs_search(self, post: Post) -> bool:
        enrichment = self._settings.enrichment
        wanted = enrichment != "none" and len(post.words) >= (SHARED_WORDS if enrichment == "auto" else 1)
        return wanted and (isinstance(self._source, WebSearch) or self._source.covers(post))

    def _text(self, item: Item) -> str:
        return ". ".join(filter(None, (item[field] for field in FIELDS[self._settings.news_part])))

    def _matching(self, found: list[tuple[Post, list[Item]]]) -> list[tuple[Post, list[Item]]]:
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
        texts = [self._text(item)[:600] for _, items in candidates for item in items]
        if isinstance(self._source, WebSearch):
            news = iter(embedder.embed(texts))
        else:
            with self._store.home.lock("fit"):
                news = iter(kept_in(self._store, NEWS_EMBEDDINGS)(embedder, texts))
        matching = []
        for (post, items), vector in zip(
            candidates, embedder.embed([post.cleaned for post, _ in candidates]), strict=True
        ):
            scored = [item | {"score": float(next(news) @ vector)} for item in items]
            matching.append((post, [item for item in scored if item["score"] >= LEAST_COSINE]))
        return matching

    def _item_words(self, item: Item, post: Post) -> list[str]:
        return self._words(self._text(item), post.language)

    def _add_terms(self, post: Post, items: list[Item]) -> None:
        ranked = rank_terms([self._item_words(item, post) for item in items], partial(_frequency, post.language))
        post.terms = tuple(choose_terms(post.words, ranked, self._settings.enrichment, self._settings.cutoff))
        post.news = tuple(sorted((item["key"], round(item["score"], 3)) for item in items if post.terms))


@lru_cache
def _frequencies(language: str | None) -> dict[str, float]:
    return get_frequency_dict(language, "small") if language in available_languages("small") else {}


def _frequency(language: str | None, word: str) -> float:
    return _frequencies(language).get(word, 0.0)
