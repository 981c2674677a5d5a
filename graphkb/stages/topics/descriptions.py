"""Topics as their descriptions and examples put them, which is all there is of one that is no subject of a wiki."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from graphkb.core.topic_sets import Topic
from graphkb.stages.topics.semantic import Embed, as_named, names_of, spoken
from graphkb.stages.topics.subjects import invented_posts, posts_by_act, posts_by_subject
from graphkb.text.embedding import Vectors, products, unit
from graphkb.text.language import ENGLISH
from graphkb.text.words import spelled_words

_EXAMPLES_PULL, _FEW_EXAMPLES = 2.0, 3
"""How far examples move a topic, and how many count half."""
_SAME_ACT, _ACT_PULL = 0.68, 1.5
"""From this cosine a topic is an act of `acts.txt`, and is moved so far towards its invented posts."""
_LEAST_SUBJECT = 0.6
"""A topic whose cosine with every subject is less is no subject."""
ANCHORED, DESCRIBED, ACT = KINDS = ("anchored", "described", "act")
"""A topic is known by its anchors or invented posts; or else by its wording, as a subject or as something else."""


@dataclass(frozen=True)
class Descriptions:
    """Each topic's own wording, in the space of one model."""

    prototypes: Vectors
    levels: Vectors
    """Each prototype's mean cosine with invented posts on all kinds of subject."""
    terms: Vectors
    """The single words of each topic's wording, grouped by topic."""
    term_topics: NDArray[np.int64]
    posted: NDArray[np.bool_]
    """Whether `subjects.txt` shows how people write about each topic."""
    kinds: NDArray[np.str_]
    """Each one's among the `KINDS`."""

    def likeness(self, vectors: Vectors) -> Vectors:
        """Return how much more like each topic each text is than posts are at large, shaped (texts, topics)."""
        return products(vectors, self.prototypes) - self.levels


def parts_of(topic: Topic) -> list[str]:
    """Return the sentences of a topic's description, and the items that those list."""
    sentences = [each for text in topic.description for each in re.split(r"(?<=\w\w[.;!?]) ", text)]
    return list(dict.fromkeys([*sentences, *(part for text in sentences for part in re.split(r",? and |, ", text))]))


def fit_descriptions(topics: Sequence[Topic], embed: Embed, embed_own: Embed, subjects: Vectors) -> Descriptions:
    """`embed_own` is for graphkb's own texts, and `subjects` are those that people write about."""
    usual, acts = embed_own(invented_posts()).mean(axis=0), as_named(list(posts_by_act()), embed_own)
    posted = [any(name.lower() in posts_by_subject() for name in names_of(topic)) for topic in topics]
    prototypes, terms, kinds = [], [], []
    for topic, is_posted in zip(topics, posted, strict=True):
        wording = f"{spoken(topic)}: {'; '.join(topic.description or topic.categories)}".removesuffix(": ")
        readings = (names_of(topic), [*topic.categories, spoken(topic), *parts_of(topic)])
        prototype = unit(embed([wording])[0] + sum(unit(as_named(names, embed).mean(axis=0)) for names in readings))
        as_act, as_subject = acts @ prototype, (subjects @ prototype).max()
        is_act = as_act.max() >= _SAME_ACT and not (is_posted and topic.categories)
        if (is_posted and not is_act) or not (topic.description or topic.examples):
            kinds.append(ANCHORED)
        elif is_act:
            kinds.append(ACT)
            prototype += _ACT_PULL * unit(
                embed_own(list(posts_by_act().values())[as_act.argmax()]).mean(axis=0) - usual
            )
        else:
            kinds.append(DESCRIBED if as_subject >= _LEAST_SUBJECT else ACT)
        if count := len(topic.examples):
            pull = _EXAMPLES_PULL * count / (count + _FEW_EXAMPLES)
            prototype = unit(prototype) + pull * unit(embed(topic.examples).mean(axis=0) - usual)
        prototypes.append(unit(prototype))
        terms.append(embed(list(dict(spelled_words(" ".join(names_of(topic)), ENGLISH))) or [spoken(topic)]))
    return Descriptions(
        np.array(prototypes),
        np.array(prototypes) @ usual,
        np.vstack(terms),
        np.repeat(np.arange(len(topics)), list(map(len, terms))),
        np.array(posted),
        np.array(kinds),
    )
