"""From a tweetonomy to themes: ranked concepts, each facet's entities, and example messages (Table 1)."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

import numpy as np
from scipy import sparse

from graphkb.tensor.association import chance_together, surprise
from graphkb.tensor.tucker import Floats, decompose, varimax
from graphkb.tensor.tweetonomy import Resources, Tweetonomy

RANKINGS = ("contrast", "printed")
LEAST_POSTS = 20
LEAST_THEME_POSTS = 4
RANK = 8
TOP_CONCEPTS, TOP_ENTITIES, EXAMPLES = 15, 8, 3
_SIGNIFICANT = 6.6
"""G² at p = 0.01."""
_SAME_THEME, _ENTITY_SHARE, _RELATED = 0.45, 0.55, 0.02
"""Two groups are one theme by the cosine of their words, and if those are related, a share of their entities'."""
_LEAST_FIT = 0.1

Ranked = list[tuple[str, float]]


@dataclass(frozen=True)
class Theme:
    terms: dict[str, Ranked]
    """`concept`, and each facet. Weights are scaled to a maximum of 1."""
    posts: int
    examples: list[int]
    """Numbers of messages."""


def find_themes(data: Tweetonomy, facets: Sequence[str], ranking: str = "contrast") -> list[Theme]:
    """A person's themes in a context, the largest first; none where the data shows nothing beyond chance."""
    factors = data.factors(facets)
    if len(data.weights) < LEAST_POSTS or len(factors) < 2:
        return []
    keywords = decompose(list(factors.values()), RANK).keywords
    messages = data.keywords.tf_idf().T.tocsr()
    if ranking == "printed":
        return [_printed(data, factors, keywords[:, 0], messages @ keywords[:, 0])]
    themes = []
    for fits in _memberships(data, facets, messages, varimax(keywords)).T:
        members = (fits > 0).astype(float)
        if members.sum() >= LEAST_THEME_POSTS and (
            _is_coherent(data, facets, members) or _dominates(data, facets, members)
        ):
            themes.append((members @ data.weights, _contrasted(data, facets, members, fits)))
    return [theme for _, theme in sorted(themes, key=lambda pair: -pair[0]) if _is_in_context(theme)]


def _is_in_context(theme: Theme) -> bool:
    return bool(theme.terms["concept"]) and sum(map(bool, theme.terms.values())) > 1


def focus_theme(
    data: Tweetonomy,
    facets: Sequence[str],
    focus: Mapping[str, Sequence[str]],
    ranking: str = "contrast",
    top: int = TOP_CONCEPTS,
) -> list[Theme]:
    """The theme of the messages that have one of the named entities of every facet in `focus`."""
    named = {facet: data.facets[facet].only(names) for facet, names in focus.items()}
    members = np.prod([resources.present.sum(axis=0) > 0 for resources in named.values()], axis=0).astype(float)
    if members.sum() < LEAST_THEME_POSTS or not (data.keywords.present @ members).any():
        return []
    facets = list(dict.fromkeys([*focus, *facets]))
    factors = replace(data, facets=data.facets | named).factors(facets)
    tucker = decompose(list(factors.values()), RANK)
    messages = data.keywords.tf_idf().T.tocsr()
    if ranking == "printed":
        leading = tucker.keywords[:, 0]
        return [
            _printed(replace(data, facets=data.facets | named), factors, leading, messages @ leading * members, top)
        ]
    # What the decomposition makes of these messages' keywords: it also lifts words that keep company with theirs.
    around = np.maximum(tucker.keywords @ (tucker.keywords.T @ (messages.T @ (members * data.weights))), 0)
    theme = _contrasted(data, facets, members, messages @ around * members, around / max(around.max(), 1e-12), top)
    return [theme] if theme.terms["concept"] else []


def _printed(
    data: Tweetonomy, factors: Mapping[str, sparse.csr_array], leading: Floats, fits: Floats, top: int = TOP_CONCEPTS
) -> Theme:
    """As in the paper: concepts by the leading keyword factor, and entities by projecting each facet's B on it."""
    terms = {"concept": _ranked(data.keywords.names, leading, top)}
    for facet in factors.keys() & data.facets.keys():
        terms[facet] = _entities(facet, data.facets[facet], factors[facet].T @ leading)
    return Theme({facet: terms[facet] for facet in factors}, int((fits > 0).sum()), _best(fits))


def _contrasted(
    data: Tweetonomy,
    facets: Sequence[str],
    members: Floats,
    fits: Floats,
    prior: Floats | None = None,
    top: int = TOP_CONCEPTS,
) -> Theme:
    """Rank by how much more often a resource occurs in the theme's messages than in the person's others."""
    present, everywhere = data.keywords.present, bool(members.all())
    counts = present @ members
    strength = counts if everywhere else surprise(present, members, data.weights)
    if prior is None:
        scores = np.where((strength >= _SIGNIFICANT) & (counts > 1), strength, 0)
    else:
        scores = np.sqrt(strength * counts) * (1 + prior) * (counts > 1)
    terms = {"concept": _ranked(data.keywords.names, scores, top)}
    for facet in facets:
        resources = data.facets[facet]
        uses = resources.present @ (members * data.weights)
        typical = uses >= 0.5 * (members @ data.weights)
        telling = (surprise(resources.present, members, data.weights) >= _SIGNIFICANT) & (
            resources.present @ members > 1
        )
        terms[facet] = _entities(facet, resources, uses if facet == "time" else uses * (typical | telling))
    return Theme(terms, int(members.sum()), _best(fits))


def _memberships(data: Tweetonomy, facets: Sequence[str], messages: sparse.csr_array, factors: Floats) -> Floats:
    """Messages × themes: how well a message fits its theme, and 0 for the other themes.

    Each factor gathers the messages that load on it most. Groups that share their words or entities are one theme.
    """
    entities = [data.facets[facet].tf_idf().T for facet in facets if facet != "time"]
    features = sparse.hstack([messages, *entities], format="csr")

    def only_best(fits: Floats) -> Floats:
        best = np.arange(fits.shape[1]) == fits.argmax(axis=1)[:, None]
        return np.where(best & (fits >= _LEAST_FIT), fits, 0)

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
    typical = (present @ members >= members.sum() / 2) & (surprise(present, members, data.weights) >= _SIGNIFICANT)
    return bool(members.mean() > 0.5 and typical.any()) and _is_coherent(data, facets, 1 - members)


def _entities(facet: str, resources: Resources, scores: Floats) -> Ranked:
    if facet != "time":
        return _ranked(resources.names, scores, TOP_ENTITIES)
    by_hour = np.zeros(24)
    by_hour[[int(name) for name in resources.names]] = np.maximum(scores, 0)
    return hour_ranges(by_hour)


def hour_ranges(by_hour: Floats) -> Ranked:
    """The runs of busy hours, such as `09-17` for from 9:00 until 17:00."""
    if not by_hour.any():
        return []
    busy = by_hour >= min(0.4 * by_hour.max(), by_hour.mean())
    busy |= np.roll(busy, 1) & np.roll(busy, -1) & (by_hour > 0)
    first_quiet = int(busy.argmin())
    hours = [(first_quiet + step) % 24 for step in range(24)]
    runs = [list(run) for is_busy, run in groupby(hours, key=busy.__getitem__) if is_busy]
    names = [f"{run[0]:02}-{run[-1] + 1:02}" for run in runs]
    return [pair for pair in _ranked(names, np.array([by_hour[run].sum() for run in runs]), 3) if pair[1] >= 0.2]


def _ranked(names: Sequence[str], scores: Floats, top: int) -> Ranked:
    weights = (scores / max(scores.max(initial=0), 1e-300)).round(4)
    return [(names[row], float(weights[row])) for row in np.argsort(-weights, kind="stable")[:top] if weights[row] > 0]


def _best(fits: Floats) -> list[int]:
    """Messages that fit equally well are most likely the same text."""
    values, rows = np.unique(-fits.round(6), return_index=True)
    return [int(row) for row in rows[values < 0][:EXAMPLES]]
