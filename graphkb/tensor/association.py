"""Whether resources occur in a set of messages more often than chance would have it."""

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.special import bdtrc, xlogy

from graphkb.core.arrays import Floats

SIGNIFICANT = 6.6
"""G² at p = 0.01."""


def surprise(present: sparse.csr_array, members: Floats, weights: Floats) -> Floats:
    """Each resource's log-likelihood ratio G² for its share among `members`; 0 unless that share is the higher."""
    inside, total = present @ (members * weights), present @ weights
    size, everything = members @ weights, weights.sum()
    cells = np.maximum([inside, total - inside, size - inside, everything - total - size + inside], 0)
    margins = np.maximum(
        [total, everything - total, np.full(len(total), size), np.full(len(total), everything - size)], 0
    )
    ratio = 2 * (xlogy(cells, cells).sum(axis=0) - xlogy(margins, margins).sum(axis=0) + xlogy(everything, everything))
    return np.where(inside * everything > total * size * (1 + 1e-9), np.maximum(ratio, 0), 0)


def chance_together(one: sparse.csr_array, other: sparse.csr_array) -> Floats:
    """For each pair of rows, about the chance of sharing at least as many messages if they were independent."""
    together = (one @ other.T).toarray().astype(np.int64)
    mine, theirs = (each.astype(np.int64) for each in (one.sum(axis=1)[:, None], other.sum(axis=1)[None, :]))
    count = one.shape[1]

    def binomial_tail(both: NDArray[np.int64], some: NDArray[np.int64], others: NDArray[np.int64]) -> Floats:
        return np.asarray(bdtrc(both - 1, np.minimum(some, others), np.maximum(some, others) / count))

    # The binomial is close for rare resources. Common ones are rarely absent, so their absences are tested too.
    neither = count - mine - theirs + together
    return np.minimum(binomial_tail(together, mine, theirs), binomial_tail(neither, count - mine, count - theirs))
