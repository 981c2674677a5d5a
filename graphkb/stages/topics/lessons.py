"""What a classifier learns from: the codebook's own examples, and the labelled posts that `train` has stored."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from graphkb.core.progress import counted
from graphkb.core.settings import TopicSettings
from graphkb.core.topic_sets import TopicSet
from graphkb.stages.post import Post
from graphkb.stages.texts.reading import prepared
from graphkb.stages.topics.classifier import Classifier
from graphkb.stages.topics.readings import Readings, read, readable
from graphkb.stages.topics.references import References
from graphkb.stages.topics.residual import Answers
from graphkb.stages.topics.scoring import Signs
from graphkb.store.embeddings import kept_in
from graphkb.store.files import TRAINING_EMBEDDINGS
from graphkb.store.store import Store
from graphkb.store.training_set import learned_from
from graphkb.text.embedding import Vectors
from graphkb.text.encoder import Encoder


@dataclass(frozen=True)
class Lessons:
    """Labelled texts, with what the untrained classifier makes of them."""

    readings: Readings
    signs: Signs
    log_odds: Vectors
    answers: Answers
    in_codebook: NDArray[np.bool_]
    """Whether each is one of the codebook's own examples."""


def lessons_of(store: Store, classifier: Classifier, topic_set: TopicSet, settings: TopicSettings) -> Lessons | None:
    """Return them, or None if there is no text that can be read."""
    names, stored = topic_set.names, learned_from(store.home, topic_set).select("text", "labels", "judged").rows()
    # A post whose topic is gone may now belong under another, so nothing is known of it but its other topics.
    rows = [(text, labels, judged if set(labels) <= set(names) else labels) for text, labels, judged in stored]
    if lost := sum(set(judged).isdisjoint(names) for _, _, judged in rows):
        store.reporter.note(f"Left out {counted(lost, 'labelled post')} whose topic {topic_set.name} no longer has.")
    own: dict[str, tuple[str, list[str], list[str]]] = {}
    for topic in topic_set.topics:
        for text in (*topic.examples, *topic.counterexamples):
            _, labels, judged = own.setdefault(text, (text, [], []))
            labels += [topic.name] * (text in topic.examples)
            judged += names if topic_set.exhaustive and labels else [topic.name]
    rows = [row for row in rows if not set(row[2]).isdisjoint(names)] + list(own.values())
    encoder, posts = Encoder(settings), prepared(Post(text) for text, _, _ in rows)
    if not (chosen := sorted({posts[row].cleaned: row for row in readable(encoder, posts)}.values())):
        return None
    posts, embed_with = [posts[row] for row in chosen], kept_in(store, TRAINING_EMBEDDINGS)
    references = References(store, settings, topic_set, embed_with)
    references.link(posts)
    readings = read(encoder, posts, references.of(posts), embed_with)
    signs = classifier.signs(readings)
    answers = Answers(*(np.array([[name in rows[row][part] for name in names] for row in chosen]) for part in (1, 2)))
    in_codebook = np.array(chosen) >= len(rows) - len(own)
    return Lessons(readings, signs, signs.log_odds(topic_set.exhaustive), answers, in_codebook)
