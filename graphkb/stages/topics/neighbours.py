"""Letting an author's similar posts speak for each other."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from graphkb.text.embedding import Vectors, products

NEIGHBOURS = 20
MOST_PULL = 0.65
"""The largest share of a post's scores that may come from other posts."""
WINDOW = 15_000
"""Longer contexts are cut into runs of at most this many texts, so that the cost grows with their length alone."""
_BLOCK = 512


@dataclass
class Context:
    """The different texts of one author that speak for the others, in order of time."""

    rows: NDArray[np.int64]
    """Which of the texts that are being labelled are that author's."""
    texts: Sequence[str]
    vectors: Vectors
    voices: Vectors | None = None
    """The scores of each, averaged with its neighbours'. If None, all are being labelled: `smooth` fills them in."""

    @classmethod
    def among(cls, rows: Sequence[int], members: Sequence[int], texts: Sequence[str], vectors: Vectors) -> "Context":
        """Return the context that some `members` of the texts that are being labelled make for these `rows`."""
        first: dict[str, int] = {}
        for row in members:
            first.setdefault(texts[row], row)
        return cls(np.array(rows, np.int64), list(first), vectors[list(first.values())])


def smooth(scores: Vectors, vectors: Vectors, texts: Sequence[str], context: Context) -> tuple[Vectors, Vectors]:
    """Average each row of `scores` with the voices of the most similar texts of the context. Also return their share.

    A neighbour's pull is its cosine cubed, so that unrelated posts have next to none, however few posts there are.
    """
    smoothed, pulls, size = scores.copy(), np.zeros((len(scores), 1), np.float32), len(context.texts)
    places = dict(zip(context.texts, range(size), strict=True))
    own = np.array([places.get(text, size) for text in texts], np.int64)
    voices = np.empty((size, scores.shape[1]), np.float32) if context.voices is None else context.voices
    for start, end in pairwise(np.linspace(0, size, -(-size // WINDOW) + 1).astype(int)):
        # A text that is not in the context is later, and so goes with the last run.
        rows = np.flatnonzero((own >= start) & (own < end + (end == size)))
        weights = _nearest(vectors[rows], context.vectors[start:end], own[rows] - start)
        total = np.asarray(weights.sum(axis=1)).reshape(-1, 1)
        pull = pulls[rows] = np.minimum(total / (1 + total), MOST_PULL)
        kept, share = (1 - pull) * scores[rows], pull / np.maximum(total, 1e-9)
        if context.voices is None:
            first = np.unique(own[rows], return_index=True)[1][: end - start]
            voices[start:end] = (kept + share * (weights @ scores[rows[first]]))[first]
        smoothed[rows] = kept + share * (weights @ voices[start:end])
    context.voices = voices
    return smoothed, pulls


def _nearest(vectors: Vectors, others: Vectors, own: NDArray[np.int64]) -> sparse.csr_array:
    """No text is its own neighbour. `own` has its position among the `others`, or one past their end."""
    most = min(NEIGHBOURS, len(others))
    columns, weights = np.empty((len(vectors), most), np.int64), np.empty((len(vectors), most), np.float32)
    for start in range(0, len(vectors), _BLOCK):
        block = slice(start, start + _BLOCK)
        cosines = products(vectors[block], others)
        inside = np.flatnonzero(own[block] < len(others))
        cosines[inside, own[block][inside]] = -1
        columns[block] = np.sort(np.argpartition(cosines, -most, axis=1)[:, -most:])
        weights[block] = np.maximum(np.take_along_axis(cosines, columns[block], axis=1), 0) ** 3
    starts = np.arange(len(vectors) + 1) * most
    return sparse.csr_array((weights.ravel(), columns.ravel(), starts), shape=(len(vectors), len(others)))
