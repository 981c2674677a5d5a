"""Comparing users' profiles, a block of users at a time, so that no table of all pairs is ever held."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy import sparse

from graphkb.core.arrays import Floats

Scorer = Callable[[Sequence[int]], Floats]
"""From the numbers of some users to their scores with every user."""
SHARED_TERMS = 5
_CELLS_A_BLOCK = 4_000_000


@dataclass(frozen=True)
class Vectors:
    """A row of term weights for each user who has any."""

    users: list[str]
    terms: list[str]
    weights: sparse.csr_array

    @classmethod
    def of(cls, profiles: pl.DataFrame, users: list[str] | None = None) -> "Vectors":
        """Make sparse vectors from rows of user, term and weight: for each user in them, or for these `users`."""
        profiles = profiles.filter(pl.col("weight") > 0, pl.col("user").is_in(users) if users is not None else True)
        users = profiles["user"].unique().sort().to_list() if users is None else users
        terms = profiles["term"].unique().sort().to_list()
        rows = profiles["user"].cast(pl.Enum(users)).to_physical().to_numpy().astype(np.int64)
        columns = profiles["term"].rank("dense").to_numpy().astype(np.int64) - 1
        return cls(
            users, terms, sparse.csr_array((profiles["weight"].to_numpy(), (rows, columns)), (len(users), len(terms)))
        )

    def scorer(self, shared_only: bool) -> Scorer:
        """The cosine of the whole vectors, or as in the thesis of only the terms that both users have."""
        squares, present = self.weights.multiply(self.weights).tocsr(), (self.weights > 0).astype(float)
        lengths, turned = squares.sum(axis=1), self.weights.T.tocsr()

        def score(rows: Sequence[int]) -> Floats:
            if shared_only:
                norms = (squares[rows] @ present.T).toarray() * (present[rows] @ squares.T).toarray()
            else:
                norms = np.outer(lengths[rows], lengths)
            return np.asarray((self.weights[rows] @ turned).toarray() / np.sqrt(np.maximum(norms, 1e-300)))

        return score

    def shared(self, one: int, other: int) -> list[str]:
        """The terms that add most to the cosine of two users."""
        (mine, my_weights), (theirs, their_weights) = self._row(one), self._row(other)
        both, here, there = np.intersect1d(mine, theirs, assume_unique=True, return_indices=True)
        best = np.argsort(-my_weights[here] * their_weights[there], kind="stable")[:SHARED_TERMS]
        return [self.terms[column] for column in both[best]]

    def _row(self, row: int) -> tuple[NDArray[np.int64], Floats]:
        span = slice(*self.weights.indptr[row : row + 2])
        return self.weights.indices[span], self.weights.data[span]


def nearest(score: Scorer, everyone: int, rows: Sequence[int], top: int) -> Iterator[tuple[int, int, float]]:
    """For each of `rows`, the most similar others, best first and ties by number."""
    top, step = min(top, everyone - 1), max(1, _CELLS_A_BLOCK // max(everyone, 1))
    for start in range(0, len(rows) if top > 0 else 0, step):
        block = rows[start : start + step]
        scores = score(block).round(4)
        scores[np.arange(len(block)), block] = -np.inf
        bars = np.partition(scores, -top, axis=1)[:, -top]
        for row, line, bar in zip(block, scores, bars, strict=True):
            above = np.flatnonzero(line >= bar)
            yield from (
                (row, int(other), float(line[other])) for other in above[np.argsort(-line[above], kind="stable")[:top]]
            )
