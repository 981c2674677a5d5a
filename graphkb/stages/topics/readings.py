"""Texts as the `semantic` method sees them: their meaning, their words, and the articles that they refer to."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from graphkb.stages.post import Post
from graphkb.text.embedding import Embedder, Vectors
from graphkb.text.encoder import EmbedWith, Encoder
from graphkb.text.language import ENGLISH
from graphkb.text.words import spelled_words

MOST_WORDS = 60


class Way(NamedTuple):
    """How an article lies below a topic."""

    categories: tuple[str, ...]
    """The shortest path to an anchor."""
    share: float
    """Of the article's categories, those that lead to the topic."""


class Reference(NamedTuple):
    """An article that a text refers to."""

    title: str
    phrase: str
    score: float
    vector: Vectors
    ways: Mapping[str, Way]
    """By the topic's name."""


class Word(NamedTuple):
    """A word of a text."""

    text: str
    spelling: str
    row: int
    """In `Readings.word_vectors`."""


@dataclass(frozen=True)
class Readings:
    """Some posts, embedded."""

    posts: Sequence[Post]
    texts: Sequence[str]
    """What was embedded of each, which enrichment may have changed."""
    references: Sequence[Sequence[Reference]]
    vectors: Vectors
    words: Sequence[Sequence[Word]]
    word_vectors: Vectors
    """Of each word by itself."""

    @property
    def foreign(self) -> NDArray[np.bool_]:
        """Whether each text is in another language than English."""
        return np.array([post.language != ENGLISH for post in self.posts], bool)

    def take(self, rows: Sequence[int]) -> "Readings":
        """Return the readings of some of the texts."""
        return Readings(
            [self.posts[row] for row in rows],
            [self.texts[row] for row in rows],
            [self.references[row] for row in rows],
            self.vectors[list(rows)],
            [self.words[row] for row in rows],
            self.word_vectors,
        )


def readable(encoder: Encoder, posts: Sequence[Post], texts: Sequence[str] | None = None) -> list[int]:
    """Return the positions of the posts that an encoder can read, or whose other `texts` it can."""
    return encoder.readable(texts or [post.cleaned for post in posts], [post.language for post in posts])


def read(
    encoder: Encoder,
    posts: Sequence[Post],
    references: Sequence[Sequence[Reference]] | None = None,
    embed_with: EmbedWith = Embedder.embed,
    embedded: tuple[Sequence[str], Vectors] | None = None,
) -> Readings:
    """Embed `readable` posts, unless their texts and vectors are given as `embedded`, and each of their words."""
    cleaned = [post.cleaned for post in posts]
    texts, vectors = embedded or (cleaned, encoder.embed(cleaned, [post.language for post in posts], embed_with))
    rows: dict[tuple[str, str], int] = {}
    words = [
        [
            Word(word, spelling, rows.setdefault((word, post.language), len(rows)))
            for word, spelling in spelled_words(post.said, post.language)[:MOST_WORDS]
        ]
        for post in posts
    ]
    word_vectors = encoder.embed([word for word, _ in rows], [language for _, language in rows], embed_with)
    return Readings(posts, texts, references or [()] * len(posts), vectors, words, word_vectors)
