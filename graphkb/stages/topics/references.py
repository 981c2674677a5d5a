"""The articles that posts refer to, with the topics that lie above them."""

from collections.abc import Sequence

import polars as pl

from graphkb.core.settings import TopicSettings
from graphkb.core.topic_sets import TopicSet
from graphkb.stages.links.lexicon import gists
from graphkb.stages.links.linker import Linker
from graphkb.stages.post import Post
from graphkb.stages.topics.category_graph import place_topics
from graphkb.stages.topics.readings import Reference, Way
from graphkb.store.embeddings import kept_in
from graphkb.store.files import ARTICLE_EMBEDDINGS
from graphkb.store.status import current_wiki
from graphkb.store.store import Store
from graphkb.text.embedding import Vectors
from graphkb.text.encoder import EmbedWith, Encoder

MOST_STEPS = 5
"""From an article's category up to an anchor."""


class References:
    """Looks each article up once. If `unsaved` is given, it runs the models, and the home keeps no trace."""

    def __init__(self, store: Store, settings: TopicSettings, topic_set: TopicSet, unsaved: EmbedWith | None) -> None:
        self._store, self._key, self._encoder = store, topic_set.key, Encoder(settings, store.reporter)
        self._embed_with = unsaved or kept_in(store, ARTICLE_EMBEDDINGS)
        self._linker = None
        if wiki := current_wiki(store):
            place_topics(store, topic_set)
            self._linker = Linker(store, wiki, settings.model, unsaved)
        self._known: dict[str, tuple[Vectors, dict[str, Way]]] = {}

    def link(self, posts: Sequence[Post]) -> None:
        """Fill in the links of texts that are not stored."""
        if self._linker and self._encoder.reads(self._linker.language):
            self._linker.link(posts)

    def of(self, posts: Sequence[Post]) -> list[list[Reference]]:
        """Return the references of posts that have their links."""
        if not (self._linker and self._encoder.reads(self._linker.language)):
            return [[] for _ in posts]
        if new := sorted({link.title for post in posts for link in post.links} - self._known.keys()):
            self._look_up(self._linker, new)
        return [
            [
                Reference(title, post.text[start:end], score, *self._known[title])
                for start, end, title, score in post.links
                if title in self._known
            ]
            for post in posts
        ]

    def _look_up(self, linker: Linker, titles: list[str]) -> None:
        articles = linker.lexicon.articles(pl.Series(titles))
        vectors = self._encoder.embed(gists(articles), [linker.language] * len(articles), self._embed_with)
        self._known |= {title: (vector, {}) for title, vector in zip(articles["title"], vectors, strict=True)}
        found = articles["title"].to_list()
        for row in self._store.graph.read("stages/topics/above", key=self._key, titles=found, steps=MOST_STEPS):
            self._known[row["title"]][1][row["topic"]] = Way(tuple(row["path"]), row["share"])
