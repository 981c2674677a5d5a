"""What labelled posts teach: a correction to the log odds that the untrained classifier gives.

Logistic regression learns only what those odds get wrong. With few labels it therefore changes little, and only for
similar posts, so that examples of one topic alone do not draw every post to it.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.special import log_softmax

from graphkb.core.hashing import key_of
from graphkb.stages.topics.readings import Readings
from graphkb.stages.topics.scoring import probabilities
from graphkb.text.embedding import Vectors

_PENALTY = 1.0
_WORD_WEIGHT = 2.0
"""Beside the embedding. Words carry over less to texts that only sound alike."""
_SMALLEST_TOPIC = 5
"""Added to each topic's count of examples, so that a single one does not weigh too much."""
_WORD_FEATURES = 2**16
_ROUNDS = 200


@dataclass(frozen=True)
class ResidualModel:
    """What `train` has learned: the difference between people's labels and the untrained odds."""

    weights: Vectors
    """For the embedding and then the hashed words, a column for each topic."""
    rarity: Vectors
    """The inverse document frequency of each hashed word."""
    seen: NDArray[np.uint64]
    """Hashes of the labelled texts, which keep their labels whatever the model says."""
    answers: Vectors
    intercepts: Vectors | None = None
    """None in a model of format 1, whose weights correct the probabilities themselves."""

    def apply(self, readings: Readings, log_odds: Vectors, exhaustive: bool) -> Vectors:
        """Return the corrected probabilities, shaped (texts, topics). A labelled text gets its own labels."""
        correction = _features(_counts(readings), self.rarity, readings.vectors) @ self.weights
        if self.intercepts is None:
            chances = np.clip(probabilities(log_odds, exhaustive) + correction, 0, 1)
        else:
            chances = probabilities(log_odds + correction + self.intercepts, exhaustive)
        rows = {key: row for row, key in enumerate(self.seen.tolist())}
        for index, text in enumerate(readings.texts):
            if (row := rows.get(_hash(text))) is not None and (self.answers[row].any() or not exhaustive):
                chances[index] = self.answers[row]
        return np.asarray(chances, np.float32)


def learn(
    examples: Readings, log_odds: Vectors, answers: NDArray[np.bool_], exhaustive: bool, centre: Vectors
) -> ResidualModel:
    """`answers` says which topics each example has. `centre` is the embedding of the average post."""
    from scipy.optimize import minimize

    counts = _counts(examples)
    spread = (counts > 0).sum(axis=0)
    rarity = (np.log((1 + len(answers)) / (1 + spread)) + 1).astype(np.float32)
    scales = np.concatenate([np.ones(len(centre)), _WORD_WEIGHT * (spread > 0)])
    used = np.flatnonzero(scales)
    features = (_features(counts, rarity, examples.vectors - centre) @ sparse.diags_array(scales))[:, used]
    wanted = answers / np.maximum(answers.sum(axis=1, keepdims=True), 1) if exhaustive else answers.astype(float)
    balance = _balance(answers) * (answers.any(axis=1) | (not exhaustive))

    def loss(flat: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        odds = log_odds + features @ flat.reshape(len(used), -1)
        losses = -wanted * log_softmax(odds, axis=1) if exhaustive else np.logaddexp(0, odds) - wanted * odds
        slope = features.T @ ((probabilities(odds, exhaustive) - wanted) * balance[:, None])
        return balance @ losses.sum(axis=1) + _PENALTY / 2 * flat @ flat, slope.ravel() + _PENALTY * flat

    start = np.zeros(len(used) * answers.shape[1])
    found = minimize(loss, start, jac=True, method="L-BFGS-B", options={"maxiter": _ROUNDS}).x
    weights = np.zeros((len(scales), answers.shape[1]), np.float32)
    weights[used] = found.reshape(len(used), -1) * scales[used, None]
    seen = np.array([_hash(text) for text in examples.texts], np.uint64)
    return ResidualModel(weights, rarity, seen, wanted.astype(np.float32), -centre @ weights[: len(centre)])


def _balance(answers: NDArray[np.bool_]) -> Vectors:
    """A weight for each text, 1 on average. Those of a rare topic weigh more, or the common topics would drown it."""
    sizes = answers.sum(axis=0) + _SMALLEST_TOPIC
    weights = np.where(answers.any(axis=1), answers @ sizes, sizes.max()) ** -0.5
    return np.asarray(weights / weights.mean(), np.float32)


def _hash(text: str) -> int:
    return int(key_of(text)[:16], 16)


def _counts(readings: Readings) -> sparse.csr_array:
    from sklearn.feature_extraction.text import HashingVectorizer

    hasher = HashingVectorizer(
        analyzer=lambda words: [word.text for word in words], n_features=_WORD_FEATURES, binary=True, norm=None
    )
    return sparse.csr_array(hasher.transform(readings.words))


def _features(counts: sparse.csr_array, rarity: Vectors, vectors: Vectors) -> sparse.csr_array:
    from sklearn.preprocessing import normalize

    return sparse.hstack([sparse.csr_array(vectors), normalize(counts @ sparse.diags_array(rarity))], format="csr")
