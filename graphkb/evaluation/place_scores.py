"""Visits and places against the truth. `docs/places.md` states the protocol."""

from collections import Counter

import numpy as np
import polars as pl
from scipy.spatial import KDTree

from graphkb.core.arrays import Floats
from graphkb.core.sphere import EARTH_RADIUS_M, distances, to_points

SHORTEST_S = 300
WITHIN_M = 200.0
RATED_WITHIN_M = 100.0


def score_stays(truth: pl.DataFrame, found: pl.DataFrame, partial: bool) -> Counter[str]:
    """Count one person's true, found and matched visits and places.

    Both tables have `start` and `end` in seconds, `lat`, `lon` and `place`; the truth also has `move`. If it is
    `partial`, time that it does not cover is unlabelled; otherwise that time is travel.
    """
    truth = truth.with_columns(stay=~pl.col("move") & (pl.col("end") - pl.col("start") >= SHORTEST_S))
    starts, ends, is_stay = (truth[name].to_numpy() for name in ("start", "end", "stay"))
    labelled, true_points, points = is_stay | truth["move"].to_numpy(), _points(truth), _points(found)
    pairs, counts = [], []
    for row, (start, end) in enumerate(found.select("start", "end").iter_rows()):
        shared = np.maximum(np.minimum(ends, end) - np.maximum(starts, start), 0)
        unlabelled = end - start - shared[labelled].sum() if partial else shared[~labelled].sum()
        counts.append(unlabelled <= (end - start) / 2)
        for stay in np.flatnonzero(is_stay & (shared > 0)):
            overlap = shared[stay] / (end - start + ends[stay] - starts[stay] - shared[stay])
            if overlap >= 0.5 and distances(points[row], true_points[stay]) <= WITHIN_M:
                pairs.append((-overlap, row, int(stay)))
    matched = _one_to_one(pairs)
    judged = found.filter(pl.Series([count or row in matched for row, count in enumerate(counts)], dtype=pl.Boolean))
    ours, theirs = place_centres(judged), place_centres(truth.filter("stay"))
    return Counter(
        visit_true=int(is_stay.sum()),
        visit_found=len(judged),
        visit_matched=len(matched),
        place_true=len(theirs),
        place_found=len(ours),
        place_matched=len(_near_pairs(ours, theirs, WITHIN_M)),
    )


def score_ratings(rated: pl.DataFrame, found: pl.DataFrame) -> Counter[str]:
    """Count places against spots that their owner rated 1 (matters) or 0. Only places at a rated spot are judged."""
    ours, spots = place_centres(found), _points(rated)
    judged = ours[KDTree(spots).query(ours)[0] <= RATED_WITHIN_M] if len(ours) else ours
    real = spots[rated["grade"].to_numpy() > 0]
    return Counter(
        place_true=len(real), place_found=len(judged), place_matched=len(_near_pairs(judged, real, RATED_WITHIN_M))
    )


def measures(counts: Counter[str], level: str) -> dict[str, float]:
    """Return precision, recall and F1 at one level, `visit` or `place`."""
    matched, found, true = (counts[f"{level}_{name}"] for name in ("matched", "found", "true"))
    return {
        f"{level}_precision": matched / max(found, 1),
        f"{level}_recall": matched / max(true, 1),
        f"{level}_f1": 2 * matched / max(found + true, 1),
    }


def place_centres(visits: pl.DataFrame) -> Floats:
    """The mean position of each place's visits. A visit without a place is one by itself."""
    names = visits.select(
        pl.coalesce(pl.col("place").cast(pl.String), pl.format(" {}", pl.int_range(pl.len())))
    ).to_series()
    numbers = np.unique(names.to_numpy(), return_inverse=True)[1]
    sums = np.zeros((numbers.max(initial=-1) + 1, 3))
    np.add.at(sums, numbers, _points(visits))
    return np.asarray(EARTH_RADIUS_M * sums / np.linalg.norm(sums, axis=1, keepdims=True))


def _points(rows: pl.DataFrame) -> Floats:
    return to_points(rows["lat"].to_numpy(), rows["lon"].to_numpy())


def _near_pairs(ours: Floats, theirs: Floats, within_m: float) -> set[int]:
    near = KDTree(ours).sparse_distance_matrix(KDTree(theirs), within_m, output_type="ndarray")
    return _one_to_one([(distance, one, other) for one, other, distance in near.tolist()])


def _one_to_one(pairs: list[tuple[float, int, int]]) -> set[int]:
    """Match the cheapest pairs first, and return the left members that found a partner."""
    left: set[int] = set()
    right: set[int] = set()
    for _, one, other in sorted(pairs):
        if one not in left and other not in right:
            left.add(one)
            right.add(other)
    return left
