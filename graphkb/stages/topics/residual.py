"""What labelled posts teach: a correction to the scores that the category graph gives.

Ridge regression learns only the difference between the labels and those scores. With few labels it therefore changes
little, and only for similar posts.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from graphkb.core.hashing import key_of
from graphkb.text.embedding import Vectors

_PENALTY = 2.0
_SMALLEST_TOPIC = 5
"""Added to each topic's count of examples, so that a single one does not weigh too much."""
_WORD_FEATURES = 2**16


@dataclass(frozen=True)
class ResidualModel:
    """What `train` has learned: the difference between people's labels and the untrained scores."""

    weights: Vectors
    """For the embedding and then the hashed words, a column for each topic."""
    rarity: Vectors
    """The inverse document frequency of each hashed word."""
    seen: NDArray[np.uint64]
    """Hashes of the labelled texts, which keep their labels whatever the model says."""
    answers: Vectors

    def apply(self, texts: Sequence[str], vectors: Vectors, chances: Vectors) -> Vectors:
        """Return the corrected scores, shaped (texts, topics). A labelled text gets its own labels."""
        corrected = np.clip(chances + _features(_counts(texts), self.rarity, vectors) @ self.weights, 0, 1)
        rows = {key: row for row, key in enumerate(self.seen.tolist())}
        for index, text in enumerate(texts):
            if (row := rows.get(_hash(text))) is not None:
                corrected[index] = self.answers[row]
        return np.asarray(corrected, np.float32)


def learn(texts: Sequence[str], vectors: Vectors, chances: Vectors, answers: Vectors) -> ResidualModel:
    """`answers` has a row for each text, in which its labels share a score of 1."""
    from sklearn.linear_model import Ridge

    counts = _counts(texts)
    rarity = (np.log((1 + len(texts)) / (1 + (counts > 0).sum(axis=0))) + 1).astype(np.float32)
    model = Ridge(_PENALTY, fit_intercept=False, solver="lsqr", tol=1e-5)
    model.fit(_features(counts, rarity, vectors), answers - chances, _balance(answers))
    weights = model.coef_.reshape(answers.shape[1], -1).T.astype(np.float32)
    return ResidualModel(weights, rarity, np.array([_hash(text) for text in texts], np.uint64), answers)


def _balance(answers: Vectors) -> Vectors:
    """A weight for each text, 1 on average. Those of a rare topic weigh more, or the common topics would drown it."""
    sizes = answers.sum(axis=0) + _SMALLEST_TOPIC
    weights = np.where(answers.any(axis=1), answers @ sizes, sizes.max()) ** -0.5
    return np.asarray(weights / weights.mean(), np.float32)


def _hash(text: str) -> int:
    return int(key_of(text)[:16], 16)


def _counts(texts: Sequence[str]) -> sparse.csr_array:
    from sklearn.feature_extraction.text import HashingVectorizer

    return sparse.csr_array(HashingVectorizer(n_features=_WORD_FEATURES, binary=True, norm=None).transform(texts))


def _features(counts: sparse.csr_array, rarity: Vectors, vectors: Vectors) -> sparse.csr_array:
    from sklearn.preprocessing import normalize

    return sparse.hstack([sparse.csr_array(vectors), normalize(counts @ sparse.diags_array(rarity))], format="csr")
