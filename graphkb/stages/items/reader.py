"""Understanding items as posts are understood, with a creator in the place of an author."""

import dataclasses
from collections.abc import Sequence
from functools import partial
from itertools import groupby

import polars as pl

from graphkb.core.settings import Settings
from graphkb.core.types import Subject
from graphkb.stages.items.creators import articles_of
from graphkb.stages.links.linker import Linker
from graphkb.stages.post import Post
from graphkb.stages.texts.embeddings import by_author
from graphkb.stages.texts.reading import find_words, prepared
from graphkb.stages.topics.labelling import Labeller
from graphkb.stages.topics.labels import Code
from graphkb.stages.topics.neighbours import Context
from graphkb.stages.topics.readings import Readings, readable
from graphkb.store.items import SONG
from graphkb.store.status import current_wiki
from graphkb.store.store import Store
from graphkb.text.clean import for_embedding
from graphkb.text.encoder import Encoder

_SURE = 0.5
_TITLES_WEIGHT = 0.25
"""What a title names tells less than whose it is."""


class ItemReader:
    """Items come as rows of `user`, `key`, `text`, `creator`, `kind` and `voice`, with all of a voice's together."""

    def __init__(self, store: Store, settings: Settings) -> None:
        self._store, topics, wiki = store, settings.topics, current_wiki(store)
        self._encoder = Encoder(topics, store.reporter)
        self._linker = Linker(store, wiki, topics.model) if wiki else None
        self._main = Labeller(store, topics, store.home.topic_set(), stored=True)
        semantic = dataclasses.replace(topics, method="semantic")
        self._codebooks = {name: Labeller(store, semantic, each, True) for name, each in store.home.codebooks().items()}

    def linked(self, items: pl.DataFrame) -> list[Post]:
        """Return the items as posts that are embedded and linked. It may run beside `label`."""
        posts = [Post(text, user=user, key=key) for user, key, text in items.select("user", "key", "text").iter_rows()]
        kinds, voices = items["kind"].to_list(), items.select("user", "voice").rows()
        creators = items["creator"].to_list()
        # A song's title says little of its language, and is not about what it names.
        spoken = [row for row, kind in enumerate(kinds) if kind != SONG]
        for _, rows in groupby(spoken, voices.__getitem__):
            prepared(posts[row] for row in rows)
        for post in (post for post, kind in zip(posts, kinds, strict=True) if kind == SONG):
            post.said, post.cleaned = post.text, for_embedding(post.text)
            find_words(post)
        for row in spoken:
            # A channel's name would be the first words of each of its themes.
            title = posts[row].text.removesuffix(f" · {creators[row]}").casefold()
            posts[row].words = tuple(word for word in posts[row].words if word.casefold() in title)
        self._embed([posts[row] for row in readable(self._encoder, posts)])
        articles = {}
        if self._linker:
            self._linker.link([posts[row] for row in spoken])
            articles = articles_of(self._linker.lexicon, items.select("creator", "kind").drop_nulls().unique())
        for post, creator, kind in zip(posts, creators, kinds, strict=True):
            post.subjects = _subjects(post, creator, articles.get((creator, kind)))
        return posts

    def label(self, posts: Sequence[Post], items: pl.DataFrame) -> None:
        """Fill in the labels and the codes."""
        contexts = partial(_contexts, dict(zip(items["key"], items.select("user", "voice").rows(), strict=True)))
        for post, labels in zip(posts, self._main.label(posts, lambda _: None, contexts), strict=True):
            post.labels = labels
        for name, labeller in self._codebooks.items():
            for post, labels in zip(posts, labeller.label(posts, lambda _: None, contexts), strict=True):
                post.codes += tuple(Code(**vars(label), codebook=name) for label in labels)

    def _embed(self, posts: Sequence[Post]) -> None:
        texts, languages = [post.cleaned for post in posts], [post.language for post in posts]
        by_author(self._store, posts, None, lambda some, run: self._encoder.embed(texts[some], languages[some], run))


def _subjects(post: Post, creator: str | None, article: str | None) -> tuple[Subject, ...]:
    """The creator, and what the rest of the text names."""
    start = post.text.rfind(creator) if creator else 0
    end = start + len(creator or "")
    own = [Subject(start, end, article, None if article else creator, 1, 1, creator.lower(), False)] if creator else []
    return (
        *own,
        *(
            Subject(each.start, each.end, each.title, None, each.score, _TITLES_WEIGHT, each.title.lower(), False)
            for each in post.links
            if each.score >= _SURE and (each.end <= start or each.start >= end)
        ),
    )


def _contexts(voices: dict[str, object], readings: Readings) -> list[Context]:
    runs = (list(rows) for _, rows in groupby(range(len(readings.posts)), lambda row: voices[readings.posts[row].key]))
    return [Context.among(rows, rows, readings.texts, readings.vectors) for rows in runs if len(rows) > 1]
