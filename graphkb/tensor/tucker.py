"""The Tucker decomposition of a tensor whose slices are B Bᵀ, worked out from the sparse factors B alone."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import linalg, sparse
from scipy.sparse.linalg import LinearOperator, eigsh

from graphkb.core.arrays import Floats

_SPARE = 4
_BLOCK = 2000


@dataclass(frozen=True)
class Tucker:
    """Each slice, scaled to norm 1, is about `keywords @ cores[p] @ keywords.T`."""

    keywords: Floats
    """Orthonormal columns, the strongest first."""
    cores: Floats
    error: float
    """Relative to the tensor's norm."""


def slice_norm(factor: sparse.csr_array) -> float:
    """The Frobenius norm of B Bᵀ, which is that of Bᵀ B, from whichever has fewer products and a block at a time."""
    turned = factor.T.tocsr()
    rows, columns = min((factor, turned), (turned, factor), key=lambda pair: (np.diff(pair[1].indptr) ** 2.0).sum())
    blocks = (rows[start : start + _BLOCK] @ columns for start in range(0, rows.shape[0], _BLOCK))
    return float(np.sqrt(sum(block.data @ block.data for block in blocks)))


def decompose(factors: Sequence[sparse.csr_array], rank: int) -> Tucker:
    """`factors` are keywords × anything, none of them zero. The slices are scaled alike, or one would drown the rest.

    The tensor is compressed to a basis that holds its HOSVD factors and their images under each slice. TensorLy then
    runs HOSVD and alternating least squares on that small tensor.
    """
    from tensorly.decomposition import tucker

    scaled = [sparse.csr_array(factor / np.sqrt(slice_norm(factor))) for factor in factors]
    basis = _basis(scaled, rank)
    rank = min(rank, basis.shape[1])
    small = np.stack([(image := factor.T @ basis).T @ image for factor in scaled], axis=2)
    _, (inner, _, _) = tucker(small, rank=[rank, rank, len(scaled)], init="svd", tol=1e-6, random_state=0)
    cores = np.einsum("ia,ijp,jb->pab", inner, small, inner, optimize=True)
    turn = linalg.eigh(np.einsum("pab,pbc->ac", cores, cores))[1][:, ::-1]
    turn = turn * signs(basis @ inner @ turn)
    error = np.sqrt(max(0.0, 1 - (cores**2).sum() / len(scaled)))
    return Tucker(basis @ inner @ turn, turn.T @ cores @ turn, float(error))


def signs(columns: Floats) -> Floats:
    """What makes each column's largest entries positive. A factor's sign is otherwise arbitrary."""
    return np.where((columns**3).sum(axis=0) < 0, -1.0, 1.0)


def _basis(factors: Sequence[sparse.csr_array], rank: int) -> Floats:
    size = factors[0].shape[0]
    width = rank + _SPARE
    if size <= (len(factors) + 1) * width:
        return np.eye(size)
    pairs = [(factor, factor.T.tocsr()) for factor in factors]

    def gram(vector: Floats) -> Floats:
        """The unfolded tensor times its transpose, which is the sum of the squared slices."""
        return np.asarray(sum(one @ (other @ (one @ (other @ vector))) for one, other in pairs))

    random = np.random.default_rng(0)
    leading = eigsh(
        LinearOperator((size, size), gram, dtype=float), width, v0=random.random(size), tol=1e-4, rng=random
    )[1]
    return np.asarray(
        linalg.qr(np.hstack([leading, *(one @ (other @ leading) for one, other in pairs)]), mode="economic")[0]
    )


def varimax(loadings: Floats, rounds: int = 50) -> Floats:
    """Turn factors so that each keyword loads on few of them. Orthogonal factors otherwise mix a person's themes."""
    turn = np.eye(loadings.shape[1])
    for _ in range(rounds):
        turned = loadings @ turn
        left, _, right = np.linalg.svd(loadings.T @ (turned * (turned * turned - (turned * turned).mean(axis=0))))
        turn, before = left @ right, turn
        if np.abs(turn - before).max() < 1e-5:
            break
    turned = loadings @ turn
    return np.asarray(turned * signs(turned))
