"""How well texts suit a person, and which of them make a good list. These are plain functions over embeddings."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from graphkb.text.embedding import Vectors

SOFTNESS = 0.07
"""A record that is this much nearer to a text than another counts e times as much."""
SAME = 0.85
"""Texts this near say the same."""
REPEAT = 0.7
"""Texts this near tell one story."""
_AGAIN = 0.8
"""What is left of a text's merit for each one of the same interest that is in the list already."""
_CELLS = 20_000_000


def relevance(records: Vectors, weights: NDArray[np.floating], texts: Vectors) -> Vectors:
    """Return for each text a soft maximum of its cosines with a person's records.

    So the few nearest records decide, and a person with several interests does not become their average.
    """
    shares, step = (weights / weights.sum()).astype(np.float32), max(1, _CELLS // len(records))
    parts = (
        np.exp(texts[start : start + step] @ (records.T / SOFTNESS)) @ shares for start in range(0, len(texts), step)
    )
    return np.asarray(SOFTNESS * np.log(np.concatenate([np.empty(0, np.float32), *parts])), np.float32)


def varied(merits: Vectors, interests: Sequence[object], texts: Vectors, top: int) -> list[int]:
    """Return the rows of a list, in order. It covers several interests, and has no story twice or without merit."""
    left, kinds, chosen = np.maximum(merits, 0), np.array(interests, object), list[int]()
    while len(chosen) < top and left.max(initial=0) > 0:
        chosen.append(best := int(left.argmax()))
        left = left * np.where(kinds == kinds[best], _AGAIN, 1) * (texts @ texts[best] < REPEAT)
        left[best] = 0
    return chosen
