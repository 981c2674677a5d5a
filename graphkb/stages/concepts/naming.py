"""Giving themes names, and leaving out those that are about nothing that could be named."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace

import polars as pl

from graphkb.stages.post import values_of
from graphkb.tensor.themes import Theme

_MOST_PARTS, _MOST_CHARS = 3, 60
_LEAST_PART = 0.25
"""Of the weight of a name's first part."""
_LEAST_COVER = 0.3
"""The share of a theme's posts that have a part of its name."""
_LEAST_WEIGHT = 0.04
"""Of the parts of its name, for each of its posts. Boilerplate weighs less."""


def named(themes: Sequence[Theme], posts: pl.DataFrame, all_of_them: bool = False) -> list[Theme]:
    """Name each theme of some posts after the interests that gather in it, or else after its first words.

    Unless `all_of_them` are wanted, one that no interests describe is left out, if they describe any other.
    """
    subjects = [
        {(each.title or each.phrase or "").partition(" (")[0]: each.weight for each in some if each.weight > 0}
        for some in values_of(posts["subjects"])
    ]
    everywhere = Counter(term for some in subjects for term in some)
    parts = [_parts([subjects[row] for row in theme.members], everywhere) for theme in themes]
    return [
        replace(theme, name=", ".join(some or [word for word, _ in theme.terms["concept"][:2]]))
        for theme, some in zip(themes, parts, strict=True)
        if some or all_of_them or not any(parts)
    ]


def _parts(posts: Sequence[dict[str, float]], everywhere: Counter[str]) -> list[str]:
    weights: dict[str, list[float]] = defaultdict(list)
    for term, weight in (pair for post in posts for pair in post.items()):
        weights[term].append(weight)
    # A name should be true of many of the posts, and of few others.
    worth = {term: sum(each) * len(each) / everywhere[term] for term, each in weights.items() if len(each) > 1}
    ranked = sorted(worth, key=lambda term: (-round(worth[term] * len(weights[term]) ** 0.5, 6), term))
    parts: list[str] = []
    for term in ranked[: 2 * _MOST_PARTS]:
        words = term.lower().lstrip("#")
        repeats = any(words in part.lower() or part.lower().lstrip("#") in words for part in parts)
        fits = not parts or (
            len(", ".join([*parts, term])) <= _MOST_CHARS and worth[term] >= _LEAST_PART * worth[parts[0]]
        )
        together = sum(term in post and not post.keys().isdisjoint(parts) for post in posts)
        if fits and (together or not parts) and not repeats and len(parts) < _MOST_PARTS:
            parts.append(term)
    covered = sum(not post.keys().isdisjoint(parts) for post in posts)
    weight = sum(sum(weights[part]) for part in parts)
    return parts if covered >= _LEAST_COVER * len(posts) and weight >= _LEAST_WEIGHT * len(posts) else []
