"""Everything else that people write about, which each topic must beat."""

import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from importlib import resources

import numpy as np
from numpy.typing import NDArray

from graphkb.core.topic_sets import Topic
from graphkb.stages.topics.descriptions import parts_of
from graphkb.stages.topics.semantic import Embed, as_named, as_posted, names_of
from graphkb.text.embedding import Vectors, products, unit

_SAME_SUBJECT = 0.7
"""A name stands for the subject that is nearest to it, if their cosine is this high."""
_SHARPNESS = 20.0
_FIELD_SIZE = 5


@dataclass(frozen=True)
class Rivals:
    """The subjects of `rivals.toml`, in the space of one model, and which of them are a set's own topics."""

    subjects: Vectors
    covered: NDArray[np.bool_]
    """For each subject and topic: whether the subject is the topic or part of it, and so no rival."""
    phrases: Vectors
    """Each topic's names and the parts of its descriptions, grouped by topic."""
    phrase_topics: NDArray[np.int64]

    @property
    def fields(self) -> NDArray[np.bool_]:
        """Whether each topic is a whole field, such as sports, which far more texts are about than a narrow one."""
        return np.asarray(self.covered.sum(axis=0) >= _FIELD_SIZE)

    def strength(self, vectors: Vectors) -> Vectors:
        """Return a soft maximum of each vector's cosines with each topic's rivals, shaped (vectors, topics)."""
        odds = products(np.exp(_SHARPNESS * products(vectors, self.subjects)), (~self.covered).T.astype(np.float32))
        return np.asarray(np.log(np.maximum(odds, 1)) / _SHARPNESS, np.float32)


def fit_rivals(topics: Sequence[Topic], embed: Embed, embed_own: Embed) -> Rivals:
    """Embed the subjects with `embed_own`, and find those that each topic covers."""
    fields = tomllib.loads(resources.files(__package__).joinpath("rivals.toml").read_text(encoding="utf-8"))
    names = [name for field, narrower in fields.items() for name in (field, *narrower)]
    field_of = [names.index(field) for field, narrower in fields.items() for _ in range(1 + len(narrower))]
    subjects = as_named(names, embed_own)
    covered, phrases = [], []
    for topic in topics:
        phrases.append(as_named([*names_of(topic), *parts_of(topic)], embed))
        # Anchors say which subjects a topic is. Without any, the items of its description do.
        cosines = subjects @ (as_named(names_of(topic), embed) if topic.categories else phrases[-1]).T
        same = ((cosines == cosines.max(axis=0)) & (cosines > _SAME_SUBJECT)).any(axis=1)
        covered.append(same | same[field_of])
    phrase_topics = np.repeat(np.arange(len(topics)), list(map(len, phrases)))
    return Rivals(unit(subjects + as_posted(names, embed_own)), np.array(covered).T, np.vstack(phrases), phrase_topics)
