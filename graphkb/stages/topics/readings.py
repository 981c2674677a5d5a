"""Texts as the `semantic` method sees them: their meaning, their words, and the articles that they refer to."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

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


class Text(NamedTuple):
    """One text to label."""

    written: str
    cleaned: str
    """What is embedded."""
    language: str
    references: Sequence[Reference] = ()


class Word(NamedTuple):
    """A word of a text."""

    text: str
    spelling: str
    row: int
    """In `Readings.word_vectors`."""


@dataclass(frozen=True)
class Readings:
    """Some texts of one author, embedded."""

    texts: Sequence[Text]
    vectors: Vectors
    words: Sequence[Sequence[Word]]
    word_vectors: Vectors
    """Of each word by itself."""

    @property
    def foreign(self) -> NDArray[np.bool_]:
        """Whether each text is in another language than English."""
        return np.array([text.language != ENGLISH for text in self.texts], bool)

    def take(self, rows: Sequence[int]) -> "Readings":
        """Return the readings of some of the texts."""
        texts, words = [self.texts[row] for row in rows], [self.words[row] for row in rows]
        return Readings(texts, self.vectors[list(rows)], words, self.word_vectors)


def read(
    encoder: Encoder,
    texts: Sequence[Text],
    embed_texts: EmbedWith = Embedder.embed,
    embed_words: EmbedWith = Embedder.embed,
) -> Readings:
    """Embed texts, all of which the encoder can read, and each of their words."""
    vectors = encoder.embed([text.cleaned for text in texts], [text.language for text in texts], embed_texts)
    rows: dict[tuple[str, str], int] = {}
    words = [
        [
            Word(word, spelling, rows.setdefault((word, text.language), len(rows)))
            for word, spelling in spelled_words(text.written, text.language)[:MOST_WORDS]
        ]
        for text in texts
    ]
    word_vectors = encoder.embed([word for word, _ in rows], [language for _, language in rows], embed_words)
    return Readings(texts, vectors, words, word_vectors)
