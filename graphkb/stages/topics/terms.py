"""Choosing the words that enrich a post (thesis 5.2.1)."""

import math
from collections import Counter
from collections.abc import Callable, Sequence

from graphkb.core.types import Ranked

ALPHA = 0.2
FIXED_TERMS = 5
THRESHOLD = 0.75
MOST_TERMS = 10


def rank_terms(documents: Sequence[Sequence[str]], frequency: Callable[[str], float]) -> Ranked:
    """Equations 5.1 to 5.3, scaled so that the best term scores 1. `frequency` is a word's share of its language.

    A term in one document only scores 0 and is left out, so there may be none.
    """
    shares: dict[str, float] = {}
    spread: Counter[str] = Counter()
    for words in documents:
        for word, count in Counter(words).items():
            shares[word] = shares.get(word, 0) + count / len(words) / len(documents)
            spread[word] += 1
    scores = {
        word: shares[word] * math.log(spread[word]) - ALPHA * frequency(word) for word in shares if spread[word] > 1
    }
    ranked = sorted(
        ((word, score) for word, score in scores.items() if score > 0), key=lambda term: (-term[1], term[0])
    )
    return [(word, score / ranked[0][1]) for word, score in ranked]


def dynamic_cutoff(scores: Sequence[float]) -> int:
    """Algorithm 1: cut at the first gap between scores that stands out from both its neighbours by the mean gap."""
    gaps = [higher - lower for higher, lower in zip(scores, [*scores[1:], 0.0], strict=False)]
    mean = sum(gaps[:50]) / len(gaps[:50]) if gaps else 0.0
    for before in range(min(MOST_TERMS - 1, len(gaps) - 1)):
        after = gaps[before + 2] if before + 2 < len(gaps) else 0.0
        if gaps[before + 1] - gaps[before] > mean and gaps[before + 1] - after > mean:
            return before + 2
    return min(MOST_TERMS, len(scores))


def cutoff(scores: Sequence[float], method: str) -> int:
    """Return how many of these terms, which are ranked by score, are kept."""
    if method == "fixed":
        return FIXED_TERMS
    return sum(score > THRESHOLD for score in scores) if method == "threshold" else dynamic_cutoff(scores)


def choose_terms(own: Sequence[str], ranked: Ranked, strategy: str, method: str) -> list[str]:
    """`append` takes the n best new terms; `merge` takes the n best, whether or not the post has them."""
    count = cutoff([score for _, score in ranked], method)
    return [word for word, _ in ranked if strategy == "merge" or word not in own][:count]
