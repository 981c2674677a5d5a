"""Labelled posts into the graph."""

from collections.abc import Sequence
from functools import partial
from typing import Any, NamedTuple

from graphkb.core.hashing import digest_of
from graphkb.stages.topics.post import Post
from graphkb.store.graph import Graph, Run
from graphkb.store.stages import TOPICS

_POSTS_A_TRANSACTION = 4000


class _Change(NamedTuple):
    key: str
    post: Post
    words: int | None
    """The new digest, if the words have changed."""
    labels: int
    seen_before: bool


def write_posts(graph: Graph, user: str, set_key: str, stored: list[list[Any]], posts: Sequence[Post]) -> None:
    """Write only what differs from the digests that are stored with each post."""
    changes = []
    for (key, *_, old_words, old_labels), post in zip(stored, posts, strict=True):
        words, labels = digest_of(post.language, post.words, post.enriched, post.news), digest_of(post.labels)
        if (words, labels) != (old_words, old_labels):
            changes.append(_Change(key, post, words if words != old_words else None, labels, old_words is not None))
    if changes:
        graph.write("store/analysis/unrecord", users=[user], stages=[TOPICS.name])
    for start in range(0, len(changes), _POSTS_A_TRANSACTION):
        graph.transaction(partial(_write_batch, set_key, changes[start : start + _POSTS_A_TRANSACTION]))


def _write_batch(set_key: str, changes: list[_Change], run: Run) -> None:
    if again := [[change.key, change.words is not None] for change in changes if change.seen_before]:
        run("stages/topics/unlabel", rows=again)
    vocabulary: dict[str, int] = {}
    evidence: dict[tuple[str, str], int] = {}
    worded, labelled, sources = [], [], []
    for key, post, words_digest, labels_digest, _ in changes:
        if words_digest is not None:
            words = [vocabulary.setdefault(word, len(vocabulary)) for word in (*post.words, *post.enriched)]
            worded.append(
                {"key": key, "digest": words_digest, "language": post.language, "words": words, "own": len(post.words)}
            )
            sources += [[key, *item] for item in post.news]
        labels = [
            [
                label.topic,
                label.score,
                evidence.setdefault((label.kind, label.path[0]), len(evidence)),
                label.match,
                label.category,
            ]
            for label in post.labels
        ]
        labelled.append({"key": key, "digest": labels_digest, "labels": labels})
    if worded:
        run("stages/topics/write_words", rows=worded, vocabulary=list(vocabulary))
    if sources:
        run("stages/topics/write_sources", rows=sources)
    run("stages/topics/write_labels", key=set_key, rows=labelled, evidence=[list(each) for each in evidence])
