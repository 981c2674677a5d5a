"""The articles that posts refer to, with the topics that lie above them."""

from collections.abc import Sequence

import polars as pl

from graphkb.core.settings import TopicSettings
from graphkb.core.topic_sets import TopicSet
from graphkb.core.types import Row
from graphkb.stages.links.lexicon import gists
from graphkb.stages.links.linker import Linker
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

    def of(self, texts: Sequence[str], links: Sequence[Sequence[Row]] | None = None) -> list[list[Reference]]:
        """Return each text's references. The texts are linked now, unless their `links` are given."""
        if not (self._linker and self._encoder.reads(self._linker.language)):
            return [[] for _ in texts]
        links = self._linker.link(self._linker.read(texts)) if links is None else links
        if new := sorted({link["title"] for some in links for link in some} - self._known.keys()):
            self._look_up(self._linker, new)
        return [
            [
                Reference(link["title"], text[link["start"] : link["end"]], link["score"], *self._known[link["title"]])
                for link in some
                if link["title"] in self._known
            ]
            for text, some in zip(texts, links, strict=True)
        ]

    def _look_up(self, linker: Linker, titles: list[str]) -> None:
        articles = linker.lexicon.articles(pl.Series(titles))
        vectors = self._encoder.embed(gists(articles), [linker.language] * len(articles), self._embed_with)
        self._known |= {title: (vector, {}) for title, vector in zip(articles["title"], vectors, strict=True)}
        found = articles["title"].to_list()
        for row in self._store.graph.read("stages/topics/above", key=self._key, titles=found, steps=MOST_STEPS):
            self._known[row["title"]][1][row["topic"]] = Way(tuple(row["path"]), row["share"])
