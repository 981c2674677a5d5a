"""Groups of posts on one subject, and the terms that set each apart."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from graphkb.text.embedding import Vectors, unit

LEAST_POSTS = 3
_LEAST_MEAN_COSINE = 0.25
"""Two groups join while their posts are this alike on average."""
_LEAST_COSINE = 0.45
"""Of a post and the centre of its group."""


def centres(vectors: Vectors) -> Vectors:
    """Cluster posts by average linkage, which needs no number of clusters. The cost grows with their square."""
    from scipy.cluster.hierarchy import fcluster, linkage
    from scipy.spatial.distance import squareform

    if len(vectors) < LEAST_POSTS:
        return vectors[:0]
    distances = squareform(np.maximum(1 - vectors @ vectors.T, 0), checks=False)
    groups = fcluster(linkage(distances, "average"), 1 - _LEAST_MEAN_COSINE, "distance")
    large = np.flatnonzero(np.bincount(groups) >= LEAST_POSTS)
    return unit((large[:, None] == groups).astype(np.float32) @ vectors)


def assigned(vectors: Vectors, found: Vectors) -> tuple[NDArray[np.int64], Vectors]:
    """Return each post's nearest centre, or -1 if none is near, and its cosine with it."""
    cosines = np.column_stack([np.full(len(vectors), _LEAST_COSINE, np.float32), vectors @ found.T])
    return cosines.argmax(axis=1) - 1, cosines.max(axis=1)


def telling(posts: Sequence[Iterable[str]], usual: Counter[str], total: int, least_share: float) -> list[str]:
    """Return the terms that many of a group's posts have, and few of the `total` that `usual` counts, best first."""
    counts = Counter(term for terms in posts for term in terms)
    scores = {
        term: count * math.log(1 + total / (1 + usual[term]))
        for term, count in counts.items()
        if count >= max(2, least_share * len(posts))
    }
    return sorted(scores, key=lambda term: (-scores[term], term))
