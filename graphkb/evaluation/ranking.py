"""Measures of ranked answers against graded judgements."""

import math
from collections.abc import Mapping, Sequence

import numpy as np

Grades = Mapping[str, int]
"""0 is not relevant, 1 relevant and 2 highly relevant. What is absent has grade 0."""
_RESAMPLES = 2000


def precision_at(ranked: Sequence[str], grades: Grades, places: int) -> float:
    """The share of the first places that hold something relevant. An empty place counts as wrong."""
    return sum(grades.get(item, 0) > 0 for item in ranked[:places]) / places


def ndcg(ranked: Sequence[str], grades: Grades, places: int = 3) -> float:
    """Return the normalised discounted cumulative gain of the first `places` items."""

    def gain(values: Sequence[int]) -> float:
        return sum(value / math.log2(rank + 2) for rank, value in enumerate(values[:places]))

    best = gain(sorted(grades.values(), reverse=True))
    return gain([grades.get(item, 0) for item in ranked]) / best if best else 0.0


def average_precision(ranked: Sequence[str], relevant: set[str], places: int) -> float:
    """Return the average precision of the first `places` items."""
    hits = np.cumsum([item in relevant for item in ranked[:places]])
    found = sum(hits[rank] / (rank + 1) for rank, item in enumerate(ranked[:places]) if item in relevant)
    return float(found / min(len(relevant), places)) if relevant else 0.0


def interval(values: Sequence[float]) -> tuple[float, float]:
    """A 95% bootstrap interval of the mean, with a fixed seed."""
    random, sample = np.random.default_rng(0), np.asarray(values)
    means = [random.choice(sample, len(sample)).mean() for _ in range(_RESAMPLES)]
    low, high = np.quantile(means, [0.025, 0.975])
    return float(low), float(high)
