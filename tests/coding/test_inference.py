"""The estimator, on invented populations."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

from graphkb.coding.agreement import alpha
from graphkb.coding.inference import CheckedPosts


def population(random, size, shares):
    """A classifier that finds too few."""
    truth = random.random((size, len(shares))) < shares
    return truth.astype(float), (random.random(truth.shape) < np.where(truth, 0.6, 0.02)).astype(float)


def checked(truth, scores, rows, chances):
    return CheckedPosts(sparse.csr_array(scores), rows, truth[rows], chances[rows], np.zeros(len(truth), bool))


@pytest.mark.parametrize("seed", range(3))
def test_a_simple_random_sample_gives_what_ppi_python_does(seed):
    from ppi_py import ppi_mean_ci, ppi_mean_pointestimate

    random, size = np.random.default_rng(seed), 50_000
    truth, scores = population(random, size, [0.3])
    rows = np.sort(random.choice(size, 600, replace=False))
    ours = checked(truth, scores, rows, np.full(size, 600 / size)).shares(np.arange(size))
    given = truth[rows, 0], scores[rows, 0], np.delete(scores, rows, 0)[:, 0]
    theirs = [ppi_mean_pointestimate(*given), *ppi_mean_ci(*given, alpha=0.05)]
    assert np.ravel(ours) == pytest.approx(np.ravel(theirs), abs=0.003)


def test_intervals_hold_the_truth_with_unequal_chances_also_for_rare_topics_and_means_over_people():
    random = np.random.default_rng(0)
    authors = np.repeat(np.arange(40), np.where(np.arange(40) < 10, 400, 50))
    truth, scores = population(random, len(authors), [0.003, 0.03, 0.15])
    truth[authors >= 10, 2] = random.random((authors >= 10).sum()) < 0.5
    chances, every = np.where(authors < 10, 0.02, 0.1), np.arange(len(authors))
    of_people = np.mean([truth[authors == each].mean(axis=0) for each in range(40)], axis=0)
    held, errors = [], []
    for _ in range(200):
        posts = checked(truth, scores, np.flatnonzero(random.random(len(authors)) < chances), chances)
        for true, found in ((truth.mean(axis=0), posts.shares(every)), (of_people, posts.shares(every, authors))):
            held.append((found.low <= true) & (true <= found.high))
            errors.append(found.share - true)
    assert np.mean(held) >= 0.93 and np.mean(held, axis=0).min() >= 0.9
    assert np.abs(np.mean(errors[::2], axis=0)).max() < 0.01 > np.abs(np.mean(errors[1::2], axis=0)).max()
    assert abs(of_people[2] - truth[:, 2].mean()) > 0.1


@given(st.lists(st.tuples(st.booleans(), st.sampled_from([0, 0.4, 1]), st.booleans()), min_size=1, max_size=30))
def test_an_interval_has_a_width_and_holds_its_share_unless_nothing_is_checked(posts):
    truth, scores, drawn = (np.array(each, float)[:, None] for each in zip(*posts, strict=True))
    found = checked(truth, scores, np.flatnonzero(drawn), np.full(len(posts), 0.5)).shares(np.arange(len(posts)))
    share, low, high = np.ravel(found)
    assert (0 <= low <= share + 1e-9 and share - 1e-9 <= high <= 1 and high - low > 0.01) == drawn.any()
    assert np.isnan([share, low, high]).all() != drawn.any()


def test_alpha_on_the_binary_example_of_krippendorff_2011():
    first, second = np.array([0, 1, 0, 0, 0, 0, 0, 0, 1, 0]), np.array([1, 1, 1, 0, 0, 1, 0, 0, 0, 0])
    assert alpha(np.array([20, (first + second).sum(), (first != second).sum()])) == pytest.approx(0.095, abs=0.001)
