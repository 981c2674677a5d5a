"""The `semantic` method: the category graph defines each topic, and an embedding matches posts to it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from graphkb.core.topic_sets import Topic
from graphkb.stages.topics.category_graph import Member
from graphkb.stages.topics.small_talk import SMALL_TALK
from graphkb.stages.topics.subjects import invented_posts, posts_by_subject
from graphkb.text.embedding import Vectors, products, unit

Embed = Callable[[Sequence[str]], Vectors]

# A name is embedded as people would use it. The same phrases about nothing are subtracted, which leaves the subject.
_PHRASES = ("{}", "A post about {}.", "News about {}", "I love {}!")
_NOTHING = "things"

_MEMBER_PULL = 0.5
"""How far the mean of an anchor's categories, and that of its articles, move the anchor's name."""
_SUBJECT_PULL = 0.75
"""How far the invented posts on a subject move an anchor of that title."""
_MEMBER_SHARE = 0.3
"""The share of a score that comes from the topic's best-matching members."""
_BEST_MEMBERS = 3
_STEP_COST = 0.02
_FILLER_SHARE = 0.25
"""Some topics lie nearer to all small talk than others do. This much of that lead is taken from them."""


@dataclass(frozen=True)
class TopicSpace:
    """Topics in the space of one embedding model. It depends on the topic set and the wiki, never on posts."""

    anchors: Vectors
    anchor_topics: NDArray[np.int64]
    members: Vectors
    """Grouped by topic, in the order of the topics."""
    member_topics: NDArray[np.int64]
    member_steps: NDArray[np.int64]
    offsets: Vectors
    """One for each topic."""

    def match(self, vectors: Vectors) -> Vectors:
        """Return how like each topic each text is, shaped (texts, topics)."""
        scores = np.empty((len(vectors), len(self.offsets)), np.float32)
        for topic, offset in enumerate(self.offsets):
            anchors = self.anchors[self.anchor_topics == topic]
            cosines = products(vectors, np.vstack([anchors, unit(anchors.mean(axis=0))]))
            by_anchor = (cosines[:, :-1].max(axis=1) + cosines[:, -1]) / 2
            own = slice(*np.searchsorted(self.member_topics, [topic, topic + 1]))
            matches = products(vectors, self.members[own])
            matches -= (_STEP_COST * self.member_steps[own]).astype(np.float32)
            by_member = _mean_of_best(matches, min(_BEST_MEMBERS, matches.shape[1]))
            scores[:, topic] = (1 - _MEMBER_SHARE) * by_anchor + _MEMBER_SHARE * by_member - offset
        return scores


def _mean_of_best(values: Vectors, count: int) -> Vectors:
    """For so few, striking each row's maximum out in turn is several times quicker than partitioning."""
    total, rows = np.zeros(len(values), np.float32), np.arange(len(values))
    for _ in range(count):
        best = rows, values.argmax(axis=1)
        total += values[best]
        values[best] = -np.inf
    return total / np.float32(count)


def nearest_cosines(vectors: Vectors, points: Vectors, topics: NDArray[np.int64]) -> Vectors:
    """Return each vector's cosine with the nearest point of each topic. The points are grouped by topic."""
    return np.asarray(np.maximum.reduceat(products(vectors, points), np.unique(topics, return_index=True)[1], axis=1))


def fit_space(
    topics: Sequence[Topic], found: Sequence[Member], embed: Embed, embed_own: Embed
) -> tuple[TopicSpace, list[Member]]:
    """Returns the space, and the members in its order. A topic with none in the wiki gets its names.

    `embed_own` is for graphkb's own texts, which are the same in every home.
    """
    members = [
        member
        for topic in topics
        for member in [each for each in found if each.topic == topic.name]
        or [Member(topic.name, "name", (title,), title) for title in topic.categories or names_of(topic)]
    ]
    numbers = {topic.name: number for number, topic in enumerate(topics)}
    member_topics = np.array([numbers[member.topic] for member in members])
    steps = np.array([len(member.path) - 1 for member in members])
    kinds = np.array([member.kind for member in members])
    tops = np.array([member.path[-1] for member in members])

    phrases = [(number, name) for number, topic in enumerate(topics) for name in names_of(topic)]
    anchors = as_named([name for _, name in phrases], embed)

    # Titles and leads each have a tone of their own, which says nothing about their subject.
    vectors = embed([member.text for member in members])
    for is_article in (kinds == "article", kinds != "article"):
        if is_article.any():
            vectors[is_article] -= vectors[is_article].sum(axis=0) / (is_article.sum() + 20)
    for row, (number, name) in enumerate(phrases):
        # An anchor under another wiki's name, or a description, has no members of its own.
        below = (member_topics == number) & (tops == name) & (steps > 0)
        for kind in ("category", "article"):
            weights = 0.5 ** steps[below & (kinds == kind)]
            anchors[row] += _MEMBER_PULL * (weights @ vectors[below & (kinds == kind)]) / (weights.sum() + 0.5)

    anchors = unit(anchors) + as_posted([name for _, name in phrases], embed_own)

    offsets = np.zeros(len(topics), np.float32)
    anchor_topics = np.array([number for number, _ in phrases])
    space = TopicSpace(unit(anchors), anchor_topics, unit(vectors), member_topics, steps, offsets)
    offsets += _FILLER_SHARE * space.match(embed_own(SMALL_TALK)).mean(axis=0)
    return space, members


def as_named(names: Sequence[str], embed: Embed) -> Vectors:
    """Return a vector of length 1 for each name of a subject."""
    said = embed([phrase.format(name) for name in [_NOTHING, *names] for phrase in _PHRASES])
    said = said.reshape(len(names) + 1, len(_PHRASES), -1).mean(axis=1)
    return unit(said[1:] - said[0])


def as_posted(names: Sequence[str], embed: Embed) -> Vectors:
    """Return how the invented posts on each name move it: by what sets them apart from all the others, if any."""
    subjects, posts = posts_by_subject(), invented_posts()
    vectors = embed(posts)
    chosen = np.array([np.isin(posts, subjects.get(name.lower(), ())) for name in names], np.float32)
    return _SUBJECT_PULL * unit(chosen @ (vectors - vectors.mean(axis=0)))


def spoken(topic: Topic) -> str:
    """Return a topic's name as words."""
    return topic.name.replace("_", " ").replace("&", "and")


def names_of(topic: Topic) -> list[str]:
    """Return everything that names the topic, once each."""
    names: dict[str, str] = {}
    for name in (*topic.categories, spoken(topic), *topic.description):
        names.setdefault(name.lower(), name)
    return list(names.values())
