"""Letting an author's similar posts speak for each other."""

import numpy as np
from scipy import sparse

from graphkb.text.embedding import Vectors

NEIGHBOURS = 20
MOST_PULL = 0.65
"""The largest share of a post's scores that may come from other posts."""
WINDOW = 15_000
"""Longer histories are cut into runs of at most this many posts, so that the cost grows with their length alone."""
_ROUNDS = 2
_BLOCK = 1024


def smooth(scores: Vectors, vectors: Vectors) -> tuple[Vectors, Vectors]:
    """Average each row of `scores` with those of the most similar rows of `vectors`. Also return those rows' share.

    A neighbour's pull is its cosine cubed, so that unrelated posts have next to none, however few posts there are.
    """
    runs = np.array_split(np.arange(len(vectors)), -(-len(vectors) // WINDOW) or 1)
    smoothed, pulls = zip(*(_smooth_run(scores[run], vectors[run]) for run in runs), strict=True)
    return np.vstack(smoothed), np.vstack(pulls)


def _smooth_run(scores: Vectors, vectors: Vectors) -> tuple[Vectors, Vectors]:
    if len(vectors) < 2:
        return scores, np.zeros((len(vectors), 1), np.float32)
    weights = _nearest(vectors)
    total = np.asarray(weights.sum(axis=1)).reshape(-1, 1)
    pull = np.minimum(total / (1 + total), MOST_PULL)
    smoothed = scores
    for _ in range(_ROUNDS):
        smoothed = (1 - pull) * scores + pull * (weights @ smoothed) / np.maximum(total, 1e-9)
    return np.asarray(smoothed, np.float32), pull


def _nearest(vectors: Vectors) -> sparse.csr_array:
    size = len(vectors)
    most = min(NEIGHBOURS, size - 1)
    columns, weights = [], []
    for start in range(0, size, _BLOCK):
        cosines = vectors[start : start + _BLOCK] @ vectors.T
        np.fill_diagonal(cosines[:, start:], -1)
        best = np.argpartition(cosines, -most, axis=1)[:, -most:].copy()
        columns.append(best)
        weights.append(np.maximum(np.take_along_axis(cosines, best, axis=1), 0) ** 3)
    starts = np.arange(size + 1) * most
    return sparse.csr_array((np.vstack(weights).ravel(), np.vstack(columns).ravel(), starts), shape=(size, size))
