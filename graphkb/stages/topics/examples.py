"""Describing a topic by its examples, where its name and anchors fail them."""

import dataclasses
from collections import Counter

import numpy as np
from numpy.typing import NDArray

from graphkb.stages.topics.readings import Readings
from graphkb.stages.topics.rivals import Rivals
from graphkb.stages.topics.semantic import TopicSpace
from graphkb.text.embedding import Vectors, unit

_PULL = 5.0
_FEW = 10
"""So many examples count half."""
_FAILED = 0.8
"""A description fails if the topic's examples are on average this far from a probability of 1."""
_LEAST_EXAMPLES, _LEAST_SHARE = 2, 0.1
_WORDS = 3


def redescribed(
    space: TopicSpace, rivals: Rivals, examples: Readings, answers: NDArray[np.bool_], chances: Vectors, centre: Vectors
) -> tuple[TopicSpace, Rivals]:
    """`chances` are what the examples get now, and `centre` is the embedding of the average post.

    A topic whose description fails has its anchors moved to its examples. Their common words become its phrases, and
    the subjects that they are about are no longer its rivals.
    """
    anchors, covered = space.anchors.copy(), rivals.covered.copy()
    phrases = [rivals.phrases[rivals.phrase_topics == topic] for topic in range(answers.shape[1])]
    for topic, has in enumerate(answers.T):
        if has.sum() < _LEAST_EXAMPLES or 1 - chances[has, topic].mean() < _FAILED:
            continue
        own, least = examples.take(np.flatnonzero(has).tolist()), max(_LEAST_EXAMPLES, _LEAST_SHARE * has.sum())
        others = (examples.vectors[~has].sum(axis=0) + _FEW * centre) / ((~has).sum() + _FEW)
        apart = unit(own.vectors.mean(axis=0) - others)
        anchors[space.anchor_topics == topic] += _PULL * has.sum() / (has.sum() + _FEW) * apart
        nearest = (own.vectors @ rivals.subjects.T).argmax(axis=1)
        covered[:, topic] |= np.bincount(nearest, minlength=len(covered)) >= least
        counts = Counter(row for words in own.words for row in {word.row for word in words})
        common = own.word_vectors[sorted(row for row, count in counts.items() if count >= least)]
        common = unit(common - own.word_vectors.mean(axis=0)) if len(common) else common
        phrases[topic] = np.vstack([phrases[topic], common[np.argsort(-common @ apart)[:_WORDS]]])
    phrase_topics = np.repeat(np.arange(len(phrases)), list(map(len, phrases)))
    moved = dataclasses.replace(space, anchors=unit(anchors))
    return moved, Rivals(rivals.subjects, covered, np.vstack(phrases), phrase_topics)
