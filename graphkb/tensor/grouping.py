"""Which messages make a theme together, and whether chance would explain that."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from graphkb.core.arrays import Floats
from graphkb.tensor.association import SIGNIFICANT, chance_together, surprise
from graphkb.tensor.tweetonomy import Tweetonomy

_SAME_THEME, _ENTITY_SHARE, _RELATED = 0.45, 0.55, 0.02
"""Two groups are one theme by the cosine of their words, and if those are related, a share of their entities'."""
LEAST_FIT = 0.1


def memberships(data: Tweetonomy, facets: Sequence[str], messages: sparse.csr_array, factors: Floats) -> Floats:
    """Messages × themes: how well a message fits its theme, and 0 for the other themes.

    Each factor gathers the messages that load on it most. Groups that share their words or entities are one theme.
    """
    entities = [data.facets[facet].tf_idf().T for facet in facets if facet != "time"]
    features = sparse.hstack([messages, *entities], format="csr")

    def only_best(fits: Floats) -> Floats:
        best = np.arange(fits.shape[1]) == fits.argmax(axis=1)[:, None]
        return np.where(best & (fits >= LEAST_FIT), fits, 0)

    def directions(part: sparse.csr_array, groups: Floats) -> Floats:
        centres = (part.T @ groups).T
        return np.asarray(centres / np.maximum(np.linalg.norm(centres, axis=1, keepdims=True), 1e-12))

    groups = (only_best(messages @ factors) > 0).astype(float)
    groups = groups[:, groups.sum(axis=0) > 1]
    while groups.shape[1] > 1:
        by_words, by_entities = (directions(part, groups) for part in (messages, features[:, messages.shape[1] :]))
        words, shared = by_words @ by_words.T, by_entities @ by_entities.T
        alike = np.triu(words + shared * _ENTITY_SHARE * (words >= _RELATED), 1)
        one, other = np.unravel_index(alike.argmax(), alike.shape)
        if alike[one, other] < _SAME_THEME:
            break
        groups[:, one] += groups[:, other]
        groups = np.delete(groups, other, axis=1)
    return only_best(features @ directions(features, groups).T) if groups.shape[1] else groups


def is_theme(data: Tweetonomy, facets: Sequence[str], members: Floats) -> bool:
    """Say whether these messages share more than chance would give them."""
    return _is_coherent(data, facets, members) or _dominates(data, facets, members)


def _is_coherent(data: Tweetonomy, facets: Sequence[str], members: Floats) -> bool:
    """Whether two of the group's leading resources go together beyond chance, given how many pairs there are to find.

    Any group of messages has leading words, since that is how it was chosen. This is what tells a theme from noise.
    """
    every = sparse.vstack([data.keywords.present, *(data.facets[facet].present for facet in facets)], format="csr")
    leading = np.argsort(-(every @ members), kind="stable")[:20]
    chances = chance_together(every[leading], every[leading])
    # A hashtag is a keyword too, and no evidence for itself.
    names = [
        name.lstrip("#")
        for resources in (data.keywords, *(data.facets[facet] for facet in facets))
        for name in resources.names
    ]
    chosen = np.array([names[row] for row in leading])
    return bool(chances[chosen[:, None] != chosen].min(initial=1) < 0.1 / every.shape[0] ** 2)


def _dominates(data: Tweetonomy, facets: Sequence[str], members: Floats) -> bool:
    """Words that fill most messages go together by chance alone. They are a theme if another one lacks them."""
    present = data.keywords.present
    typical = (present @ members >= members.sum() / 2) & (surprise(present, members, data.weights) >= SIGNIFICANT)
    return bool(members.mean() > 0.5 and typical.any()) and _is_coherent(data, facets, 1 - members)
