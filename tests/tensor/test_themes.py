import numpy as np
import pytest
import tensorly
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse
from tensorly.decomposition import tucker

from graphkb.tensor.themes import hour_ranges
from graphkb.tensor.tucker import decompose, slice_norm


@settings(max_examples=15)
@given(st.integers(0, 999), st.integers(5, 120), st.integers(1, 5))
def test_the_decomposition_matches_dense_tensorly_and_repeats(seed, size, rank):
    factors = [
        sparse.random_array((size, width), density=0.25, rng=seed + width, format="csr") + sparse.eye_array(size, width)
        for width in (150, 12, 24)
    ]
    dense = np.stack([(factor @ factor.T).toarray() / slice_norm(factor) for factor in factors], axis=2)
    assert np.linalg.norm(dense, axis=(0, 1)) == pytest.approx(1)
    ours = decompose(factors, rank)
    rebuilt = np.einsum("ia,pab,jb->ijp", ours.keywords, ours.cores, ours.keywords)
    theirs = tensorly.tucker_to_tensor(tucker(dense, rank=[rank, rank, 3], init="svd", random_state=0))
    errors = [np.linalg.norm(dense - each) / np.linalg.norm(dense) for each in (rebuilt, theirs)]
    assert errors[0] == pytest.approx(ours.error, abs=1e-6)
    assert errors[0] == pytest.approx(errors[1], abs=1e-3)
    assert (decompose(factors, rank).keywords == ours.keywords).all()


def test_hours_are_ranges_that_may_pass_midnight():
    assert hour_ranges(np.isin(np.arange(24), [22, 23, 0, 9, 10]) * 1.0) == [("22-01", 1), ("09-11", 0.6667)]
