"""Prediction-powered inference for shares (Angelopoulos, Duchi and Zrnic, 2023), with unequal chances.

A share is the classifier's mean score over all posts, plus its mean error on the checked ones. The interval is
Wilson's, for the number of posts that would by themselves give the same variance. So a rare topic's has a width too.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.special import ndtri, stdtrit

from graphkb.core.arrays import Floats

Rows = NDArray[np.int64]
_Z = float(ndtri(0.975))
_DOUBT = 0.5
"""Squared errors that are added to those seen, so that a few posts which all came out right do not pass for proof."""


class Shares(NamedTuple):
    """An estimate for each topic. It is not a number where no post is checked."""

    share: Floats
    low: Floats
    high: Floats

    def less(self, other: "Shares") -> "Shares":
        """Return the differences from independent shares, with Newcombe's (1998) interval."""
        difference = self.share - other.share
        down = np.hypot(self.share - self.low, other.high - other.share)
        up = np.hypot(self.high - self.share, other.share - other.low)
        return Shares(difference, difference - down, difference + up)


@dataclass(frozen=True)
class CheckedPosts:
    """The scores of some posts for each topic, and people's judgements of a random few."""

    scores: sparse.csr_array
    checked: Rows
    """The posts that were drawn and coded, in order."""
    truth: Floats
    """For each of those and each topic: the share of coders who gave it, or not a number if none has judged it."""
    chances: Floats
    """Each one's chance of being drawn and coded."""
    known: NDArray[np.bool_]
    """Whether each post's scores are people's own labels, which no checked post need speak for."""

    @cached_property
    def trust(self) -> Floats:
        """How far each topic's scores are used, from 0 to 1: what gives the narrowest intervals."""
        weights = _shares(~np.isnan(self.truth) / self.chances[:, None])
        scores, truth = self.scores[self.checked].toarray(), np.nan_to_num(self.truth)
        scores, truth = (each - (weights * each).sum(axis=0) for each in (scores, truth))
        slope = (weights * scores * truth).sum(axis=0) / np.maximum((weights * scores**2).sum(axis=0), 1e-12)
        return np.asarray(slope.clip(0, 1))

    def count(self, rows: Rows) -> Rows:
        """Return how many of some posts are checked for each topic."""
        return np.asarray((~np.isnan(self.truth[np.isin(self.checked, rows)])).sum(axis=0))

    def shares(self, rows: Rows, authors: Rows | None = None) -> Shares:
        """Estimate the shares of some posts, in order. With `authors`, it is the mean of each author's own share."""
        people = np.zeros(len(rows), np.int64) if authors is None else np.unique(authors, return_inverse=True)[1]
        weights = _shares(1 / np.bincount(people)[people])
        known = weights * self.known[rows]
        settled, rest, weights = known @ self.scores[rows], 1 - known.sum(), _shares(weights - known)
        own = np.isin(self.checked, rows)
        at, judged = np.searchsorted(rows, self.checked[own]), ~np.isnan(self.truth[own])
        pull = _shares(judged * (weights[at] / self.chances[own])[:, None])
        errors = np.nan_to_num(self.truth[own]) - self.trust * self.scores[self.checked[own]].toarray()
        error = (pull * errors).sum(axis=0)
        share = (self.trust * (weights @ self.scores[rows]) + error).clip(0, 1)
        errors, spread = pull * (errors - error), share * (1 - share)
        with np.errstate(divide="ignore", invalid="ignore"):
            size = np.where(judged.any(axis=0), 1 / (pull**2).sum(axis=0), np.nan)
            left = (size**2 * (errors**2).sum(axis=0) + _DOUBT) / (size * spread + _DOUBT)
            # What the scores explain varies too, though over all the posts and not only over the checked ones.
            worth = 1 / (left / size + (1 - left).clip(0) * (weights**2).sum())
            if (count := people.max(initial=0) + 1) > 1:
                by_author = sparse.csr_array((np.ones(len(rows)), (people, np.arange(len(rows)))))
                parts = self.trust * (by_author.multiply(weights) @ self.scores[rows]).toarray()
                parts += by_author[:, at] @ errors
                variance = count * parts.var(axis=0, ddof=1) * (stdtrit(count - 1, 0.975) / _Z) ** 2
                worth = np.where(spread * variance > 0, np.minimum(worth, spread / variance), worth)
        return Shares(*(settled + rest * each for each in _wilson(share, worth)))


def _shares(weights: Floats) -> Floats:
    return np.asarray(weights / np.maximum(weights.sum(axis=0), 1e-300))


def _wilson(share: Floats, size: Floats) -> Shares:
    middle = (share * size + _Z**2 / 2) / (size + _Z**2)
    half = _Z * np.sqrt(share * (1 - share) * size + _Z**2 / 4) / (size + _Z**2)
    return Shares(np.where(np.isnan(size), np.nan, share), (middle - half).clip(0), (middle + half).clip(max=1))
