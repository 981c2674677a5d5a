"""From what speaks for and against each topic to the probability that a text is about it."""

import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from importlib import resources

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit, logit, softmax

from graphkb.stages.topics.descriptions import ANCHORED, Descriptions
from graphkb.stages.topics.neighbours import Context, smooth
from graphkb.stages.topics.readings import Readings, Way
from graphkb.stages.topics.rivals import Rivals
from graphkb.stages.topics.semantic import TopicSpace, nearest_cosines
from graphkb.text.embedding import Vectors

LEAST_SCORE = 1 / 3
"""F1 is highest where the least probability is half of it (Lipton et al., 2014), and it is near two thirds."""
MOST_BEHIND = 0.04
"""A topic that is this much further from a text than the nearest one is no label of it, unless training says so."""
_BEHIND_COST = 1.0
_STEP_DECAY = 0.8
_ARTICLE_SLACK = 0.1
"""An article speaks for a topic if the topic's rivals lead it by less than this."""
_NEARNESS = {
    "anchored": {"match_nearby": 1, "graph": 0.05, "article": 0.15},
    "described": {
        "likeness": 0.3,
        "likeness_nearby": 0.23,
        "word": 0.13,
        "phrase": 0.11,
        "terms": 0.04,
        "article": 0.09,
    },
}
"""What ranks a set's topics. The more of them are known by their wording, the more the second counts."""
_MOSTLY = 2 / 3
_CLOSE = 0.1
_LEAST_TERM_COSINE = 0.55
_SHARPNESS = 25.0


@dataclass(frozen=True)
class Signs:
    """What speaks for and against each topic, in some texts."""

    features: Mapping[str, Vectors]
    """Each is shaped (texts, topics). `coefficients.toml` says what they are."""
    kinds: NDArray[np.str_]
    """For each topic, which coefficients hold."""
    words: Vectors
    """The cosine of each word with each topic."""
    articles: Mapping[str, Vectors]
    """How far each article speaks for each topic; 0 if it does not."""

    def log_odds(self, exhaustive: bool) -> Vectors:
        """Return the log odds of each topic. In an exhaustive set, only the differences between them count."""
        behind = self.features["behind"]
        if exhaustive:
            return -_SHARPNESS * behind
        kinds = sorted(set(self.kinds))
        odds = np.select(
            [self.kinds == kind for kind in kinds], [_weighed(self.features, shipped()[kind]) for kind in kinds]
        )
        odds = np.where(behind < MOST_BEHIND, odds, np.minimum(odds, logit(LEAST_SCORE)) - _BEHIND_COST)
        # No topic is likelier than one that is nearer to the text.
        order = behind.argsort(axis=1, kind="stable")
        np.put_along_axis(odds, order, np.minimum.accumulate(np.take_along_axis(odds, order, 1), axis=1), 1)
        return np.asarray(odds, np.float32)


def _weighed(features: Mapping[str, Vectors], weights: Mapping[str, float]) -> Vectors:
    return np.asarray(sum(weight * features.get(name, 1) for name, weight in weights.items()))


def probabilities(log_odds: Vectors, exhaustive: bool) -> Vectors:
    """In an exhaustive set a text has exactly one topic, so its probabilities sum to 1."""
    return np.asarray(softmax(log_odds, axis=1) if exhaustive else expit(log_odds))


@cache
def shipped() -> dict[str, dict[str, float]]:
    """Return, for each kind of topic, the coefficients that `benchmarks/fit_topics.py` has fitted."""
    return tomllib.loads(resources.files(__package__).joinpath("coefficients.toml").read_text(encoding="utf-8"))


def signs_of(
    readings: Readings,
    topics: Sequence[str],
    space: TopicSpace,
    rivals: Rivals,
    wording: Descriptions,
    contexts: Sequence[Context],
) -> Signs:
    """Weigh some texts, of which there is at least one, each in its author's context."""
    match, rival = space.match(readings.vectors), rivals.strength(readings.vectors)
    likeness = wording.likeness(readings.vectors)
    nearby, pull = np.hstack([match, rival, likeness]), np.zeros((len(match), 1), np.float32)
    for context in contexts:
        rows, texts = context.rows, [readings.texts[row] for row in context.rows]
        nearby[rows], pull[rows] = smooth(nearby[rows], readings.vectors[rows], texts, context)
    match_nearby, rival_nearby, likeness_nearby = np.hsplit(nearby, 3)
    words = np.maximum(
        nearest_cosines(readings.word_vectors, space.anchors, space.anchor_topics),
        nearest_cosines(readings.word_vectors, rivals.phrases, rivals.phrase_topics),
    )
    articles, numbers = _article_leads(readings, space, rivals), {name: number for number, name in enumerate(topics)}
    word, terms, article, graph = (np.zeros_like(match) for _ in range(4))
    sizes = np.array(list(map(len, readings.words)))
    own, starts = [each.row for some in readings.words for each in some], (sizes.cumsum() - sizes)[sizes > 0]
    word[sizes > 0] = np.maximum.reduceat(words[own], starts).clip(0)
    same = (nearest_cosines(readings.word_vectors, wording.terms, wording.term_topics) - _LEAST_TERM_COSINE).clip(0)
    terms[sizes > 0] = np.sqrt(np.add.reduceat(same[own] ** 2, starts))
    for row, references in enumerate(readings.references):
        for reference in references:
            article[row] = np.maximum(article[row], reference.score * articles[reference.title])
            for name, way in reference.ways.items():
                graph[row, numbers[name]] = max(graph[row, numbers[name]], reference.score * closeness(way))
    lead, ones = match_nearby - rival_nearby, np.ones_like(match)
    field, foreign = ones * rivals.fields, ones * readings.foreign[:, None]
    features = {
        "match": match,
        "match_nearby": match_nearby,
        "rival": rival,
        "rival_nearby": rival_nearby,
        "pull": ones * pull,
        "pull_lead": pull * lead,
        "word": word,
        "article": article,
        "graph": graph,
        "likeness": likeness,
        "likeness_nearby": likeness_nearby,
        "phrase": nearest_cosines(readings.vectors, rivals.phrases, rivals.phrase_topics),
        "terms": terms,
        "length": ones * np.log1p(sizes, dtype=np.float32)[:, None],
        "posted": ones * wording.posted,
        "bare_field": field * ~wording.posted,
        "field": field,
        "field_lead": field * lead,
        "field_word": field * word,
        "foreign": foreign,
        "foreign_match": foreign * match,
    }
    share = np.float32(min((wording.kinds != ANCHORED).mean() / _MOSTLY, 1))
    nearness = (1 - share) * _weighed(features, _NEARNESS["anchored"]) + share * _weighed(
        features, _NEARNESS["described"]
    )
    behind = features["behind"] = nearness.max(axis=1, keepdims=True) - nearness
    second = np.sort(np.hstack([behind, ones[:, :1]]), axis=1)[:, 1:2]
    features["close"] = (_CLOSE - np.where(behind == 0, second, 0)).clip(0)
    return Signs(features, wording.kinds, words, articles)


def closeness(way: Way) -> float:
    """Return 1 for an article whose only category is an anchor, and less for one that is further off."""
    return float(_STEP_DECAY ** (len(way.categories) - 1) * way.share**0.5)


def _article_leads(readings: Readings, space: TopicSpace, rivals: Rivals) -> dict[str, Vectors]:
    known = {reference.title: reference.vector for some in readings.references for reference in some}
    vectors = np.array(list(known.values()), np.float32).reshape(-1, readings.vectors.shape[1])
    leads = nearest_cosines(vectors, space.anchors, space.anchor_topics) - rivals.strength(vectors)
    return dict(zip(known, np.maximum(leads + _ARTICLE_SLACK, 0), strict=True))
