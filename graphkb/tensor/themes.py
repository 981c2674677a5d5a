"""From a tweetonomy to themes: ranked concepts, each facet's entities, and example messages (Table 1)."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

import numpy as np
from scipy import sparse

from graphkb.core.arrays import Floats
from graphkb.core.types import Ranked
from graphkb.tensor.association import SIGNIFICANT, surprise
from graphkb.tensor.grouping import is_theme, memberships
from graphkb.tensor.tucker import decompose, varimax
from graphkb.tensor.tweetonomy import Resources, Tweetonomy

RANKINGS = ("contrast", "printed")
LEAST_POSTS = 20
LEAST_THEME_POSTS = 4
_FEW_POSTS = 200
"""Of more posts, what half have in common is the person, and no theme of theirs."""
_LEADING = 0.25
RANK = 8
TOP_CONCEPTS, TOP_ENTITIES, EXAMPLES = 15, 8, 3


@dataclass(frozen=True)
class Theme:
    """A group of posts, with its ranked concepts and entities."""

    terms: dict[str, Ranked]
    """`concept`, and each facet. Weights are scaled to a maximum of 1."""
    members: list[int]
    """The numbers of its messages."""
    examples: list[int]
    """Those that fit it best."""
    name: str = ""

    @property
    def posts(self) -> int:
        """How many messages it has."""
        return len(self.members)

    def leading(self, facet: str) -> list[str]:
        """Return its strongest terms of a facet. A message that has none of any only resembles its messages."""
        return [name for name, weight in self.terms.get(facet, ()) if weight >= _LEADING]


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
    for fits in memberships(data, facets, messages, varimax(keywords)).T:
        members = (fits > 0).astype(float)
        if members.sum() >= LEAST_THEME_POSTS and is_theme(data, facets, members):
            members *= _having(data, _contrasted(data, facets, members, fits))
            if members.sum() >= LEAST_THEME_POSTS and (members.mean() < 0.5 or len(members) < _FEW_POSTS):
                themes.append((members @ data.weights, _contrasted(data, facets, members, fits * members)))
    return [theme for _, theme in sorted(themes, key=lambda pair: -pair[0]) if _is_in_context(theme)]


def _having(data: Tweetonomy, theme: Theme) -> Floats:
    """1 for each message that has one of a theme's leading words or entities."""
    every = {facet: each for facet, each in data.facets.items() if facet != "time"} | {"concept": data.keywords}
    having = [each.only(names).present.sum(axis=0) for facet, each in every.items() if (names := theme.leading(facet))]
    return np.asarray(np.sum([np.zeros(len(data.weights)), *having], axis=0) > 0, float)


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
    return Theme({facet: terms[facet] for facet in factors}, np.flatnonzero(fits > 0).tolist(), _best(fits))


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
        scores = np.where((strength >= SIGNIFICANT) & (counts > 1), strength, 0)
    else:
        scores = np.sqrt(strength * counts) * (1 + prior) * (counts > 1)
    terms = {"concept": _ranked(data.keywords.names, scores, top)}
    for facet in facets:
        resources = data.facets[facet]
        uses = resources.present @ (members * data.weights)
        typical = uses >= 0.5 * (members @ data.weights)
        telling = (surprise(resources.present, members, data.weights) >= SIGNIFICANT) & (
            resources.present @ members > 1
        )
        terms[facet] = _entities(facet, resources, uses if facet == "time" else uses * (typical | telling))
    return Theme(terms, np.flatnonzero(members).tolist(), _best(fits))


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
