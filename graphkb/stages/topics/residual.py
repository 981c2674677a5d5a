"""What labelled posts teach: a correction to the probabilities that the untrained classifier gives.

Ridge regression learns only what those get wrong, and only for the topics that were judged. A few labels speak for
the texts that are much like them. The more there are, the more they say about meanings and words at large.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from graphkb.core.hashing import key_of
from graphkb.stages.topics.readings import Readings
from graphkb.stages.topics.scoring import probabilities
from graphkb.text.embedding import Vectors, products

_LEVEL, _MEANING, _WORDS, _NEAR = 0.1, 0.6, 0.6, 1.0
"""The variance of each kind of weight, before any label is seen."""
_FEW = 30
"""With so many texts judged for a topic, its weights have a quarter of that variance, but for `_NEAR`."""
_EXAMPLE = 2
"""A text that has the topic counts for so many there."""
_TEMPER = 0.5
"""With many labels, the untrained log odds count for this much."""
_LEAST_NEAR, _FULLY_NEAR = 0.5, 0.8
"""The cosines from which a labelled text speaks for another by itself, and does so in full."""
_MOST_NEAR = 300
"""So many texts do that, the latest first. With more, the other weights have taken over."""
_SMALLEST_TOPIC = 5
"""Added to each topic's count of examples, so that a single one does not weigh too much."""
_STEM_LETTERS, _WORD_FEATURES = 5, 2**16
_LEAST, _UNJUDGED = 1e-6, 0.99
"""The second is the most that a topic gets which nobody gave the text, so that those which someone did come first."""


class Answers(NamedTuple):
    """What people said of some texts. Both are shaped (texts, topics)."""

    has: NDArray[np.bool_]
    judged: NDArray[np.bool_]

    def take(self, rows: NDArray[np.int64]) -> "Answers":
        """Return those of some of the texts."""
        return Answers(self.has[rows], self.judged[rows])


@dataclass(frozen=True)
class ResidualModel:
    """What `train` has learned. The classifiers of older formats lack the last fields."""

    weights: Vectors
    """For the embedding, the hashed words and each of the `nearby` texts; a column for each topic."""
    rarity: Vectors
    """The inverse document frequency of each hashed word."""
    seen: NDArray[np.uint64]
    """Hashes of the labelled texts, which keep their labels whatever the model says."""
    answers: Vectors
    """Not a number for a topic that was not judged."""
    intercepts: Vectors | None = None
    """None in format 1."""
    nearby: Vectors | None = None
    """None up to format 2, whose words are whole."""
    temper: Vectors | None = None
    """By what each topic's untrained log odds are multiplied. None in format 2, whose weights correct the log odds."""

    def apply(self, readings: Readings, log_odds: Vectors, exhaustive: bool) -> Vectors:
        """Return the corrected probabilities, shaped (texts, topics). A labelled text gets its own labels."""
        chances = self.predict(readings, log_odds, exhaustive)
        rows = {key: row for row, key in enumerate(self.seen.tolist())}
        for index, text in enumerate(readings.texts):
            if (row := rows.get(_hash(text))) is not None:
                given = self.answers[row]
                own = np.where(np.isnan(given), chances[index], given)
                if exhaustive and (given > 0).any():
                    own = np.nan_to_num(given)
                if own.any() or not exhaustive:
                    chances[index] = own / own.sum() if exhaustive else own
        return chances

    def predict(self, readings: Readings, log_odds: Vectors, exhaustive: bool) -> Vectors:
        """As `apply`, as if none of the texts had been labelled."""
        words = _weighed(_counts(readings, None if self.nearby is None else _STEM_LETTERS), self.rarity)
        by_meaning, by_word, by_near = np.split(self.weights, np.cumsum([readings.vectors.shape[1], _WORD_FEATURES]))
        correction = products(readings.vectors, by_meaning.T) + words @ by_word
        if self.intercepts is None:
            return np.asarray(np.clip(probabilities(log_odds, exhaustive) + correction, 0, 1), np.float32)
        if self.nearby is None or self.temper is None:
            return probabilities(log_odds + correction + self.intercepts, exhaustive).astype(np.float32)
        correction += products(_nearness(readings.vectors, self.nearby), by_near.T) + self.intercepts
        before = probabilities(log_odds * self.temper, exhaustive)
        chances = np.asarray((before + correction).clip(_LEAST, _UNJUDGED), np.float32)
        if not exhaustive:
            return chances
        judged = (~np.isnan(self.answers[np.nansum(self.answers, axis=1) > 0])).sum(axis=0)
        if judged.min() < judged.max():
            # Topics that labels have sharpened would crowd out one that came later. So it rises with the best of them.
            old = judged == judged.max()
            chances *= (chances[:, old].max(axis=1) / before[:, old].max(axis=1).clip(_LEAST))[:, None] ** (
                1 - judged / judged.max()
            )
        chances **= 1 / self.temper
        return np.asarray(chances / chances.sum(axis=1, keepdims=True))


def learn(examples: Readings, log_odds: Vectors, answers: Answers, exhaustive: bool, usual: Vectors) -> ResidualModel:
    """`usual` is the embedding of the average post."""
    from scipy.sparse.linalg import LinearOperator, cg

    has, judged = answers
    counts, nearby = _counts(examples, _STEM_LETTERS), examples.vectors[-_MOST_NEAR:]
    spread = (counts > 0).sum(axis=0)
    rarity, used = (np.log((1 + len(has)) / (1 + spread)) + 1).astype(np.float32), np.flatnonzero(spread)
    words = _weighed(counts, rarity)[:, used]
    # Examples of a topic alone say what it is like, but not how common it is, or what posts at large are like.
    against = (judged & ~has).sum(axis=0, dtype=np.float32)
    grown, sure = (each / (each + _FEW) for each in (against + _EXAMPLE * has.sum(axis=0, dtype=np.float32), against))
    centre = usual + sure.min() * (examples.vectors.mean(axis=0) - usual)
    dense = np.hstack([np.ones_like(log_odds[:, :1]), examples.vectors - centre, _nearness(examples.vectors, nearby)])
    # Each weight is fitted in units of its standard deviation.
    sizes = [1, len(centre), len(nearby), len(used)]
    deviations = [_LEVEL**0.5 * sure, _MEANING**0.5 * grown, _NEAR**0.5 * (1 - grown), _WORDS**0.5 * grown]
    scales, balance = np.repeat(deviations, sizes, axis=0), _balance(has)[:, None] * judged
    temper = 1 - (1 - _TEMPER) * (np.full_like(sure, sure.max()) if exhaustive else sure) ** 2
    # In an exhaustive set, a text's topic was chosen among those that there were.
    offered = judged | ~has.any(axis=1, keepdims=True) | (not exhaustive)
    errors = has - probabilities(np.where(offered, log_odds * temper, -np.inf), exhaustive)

    def weights_for(residuals: Vectors) -> Vectors:
        weighed = (balance * residuals).astype(np.float32)
        return np.asarray(np.vstack([dense.T @ weighed, words.T @ weighed]) * scales).ravel()

    def normal(flat: Vectors) -> Vectors:
        weights = flat.reshape(scales.shape) * scales
        return flat + weights_for(dense @ weights[: dense.shape[1]] + words @ weights[dense.shape[1] :])

    found, _ = cg(
        LinearOperator((scales.size,) * 2, normal, dtype=np.float32), weights_for(errors), rtol=1e-3, maxiter=500
    )
    level, by_meaning, by_near, by_used = np.split(found.reshape(scales.shape) * scales, np.cumsum(sizes[:3]))
    by_word = np.zeros((_WORD_FEATURES, has.shape[1]), np.float32)
    by_word[used] = by_used
    return ResidualModel(
        np.vstack([by_meaning, by_word, by_near]),
        rarity,
        np.array([_hash(text) for text in examples.texts], np.uint64),
        np.where(judged, has, np.nan).astype(np.float32),
        level[0] - centre @ by_meaning,
        nearby,
        temper,
    )


def _balance(has: NDArray[np.bool_]) -> Vectors:
    """A weight for each text, 1 on average. Those of a rare topic weigh more, or the common topics would drown it."""
    sizes = has.sum(axis=0) + _SMALLEST_TOPIC
    weights = np.where(has.any(axis=1), has @ sizes, sizes.max()) ** -0.5
    return np.asarray(weights / weights.mean(), np.float32)


def _hash(text: str) -> int:
    return int(key_of(text)[:16], 16)


def _nearness(vectors: Vectors, nearby: Vectors) -> Vectors:
    return np.asarray(((products(vectors, nearby) - _LEAST_NEAR) / (_FULLY_NEAR - _LEAST_NEAR)).clip(0, 1), np.float32)


def _counts(readings: Readings, letters: int | None) -> sparse.csr_array:
    """Which hashed words each text has, by their first few letters."""
    from sklearn.utils import murmurhash3_32

    columns: dict[str, int] = {}
    for word in {word.text for words in readings.words for word in words}:
        columns[word] = abs(murmurhash3_32(word[:letters])) % _WORD_FEATURES
    rows = [sorted({columns[word.text] for word in words}) for words in readings.words]
    starts = np.cumsum([0, *map(len, rows)])
    held = np.fromiter((column for row in rows for column in row), np.int64, starts[-1])
    return sparse.csr_array((np.ones(len(held), np.float32), held, starts), (len(rows), _WORD_FEATURES))


def _weighed(counts: sparse.csr_array, rarity: Vectors) -> sparse.csr_array:
    """Each row by the rarity of its words, at length 1."""
    weighed = counts.multiply(rarity).tocsr()
    return sparse.diags_array(1 / np.sqrt(weighed.power(2).sum(axis=1)).clip(1e-9)) @ weighed
