"""Posts out of the graph, and their labels into it."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from graphkb.core.hashing import digest_of
from graphkb.stages.topics.post import Post
from graphkb.store.graph import Graph, Run

_POSTS_A_TRANSACTION = 4000


class Stored(NamedTuple):
    """A post, with what the graph held of it before it was labelled."""

    key: str
    post: Post
    words: tuple[int | None, int | None, list[str]]
    """The digest of its words, its window and its terms."""
    labels: int | None


def read_posts(graph: Graph, user: str) -> list[Stored]:
    """Return a user's posts in order."""
    stored = []
    for row in graph.read("stages/topics/posts", user=user)[0]["posts"]:
        key, text, time, language, public, links, words, labels, window, terms, news = row
        post = Post(text, time, language, public, links, window=window, terms=terms, news=list(map(tuple, news)))
        post.words_digest = words
        stored.append(Stored(key, post, (words, window, terms), labels))
    return stored


def write_posts(graph: Graph, set_key: str, stored: Sequence[Stored]) -> None:
    """Write only what differs from the digests that are stored with each post."""
    now = (
        each._replace(words=(each.post.digest(), each.post.window, each.post.terms), labels=digest_of(each.post.labels))
        for each in stored
    )
    changes = [(old, new) for old, new in zip(stored, now, strict=True) if old != new]
    for start in range(0, len(changes), _POSTS_A_TRANSACTION):
        graph.transaction(partial(_write_batch, set_key, changes[start : start + _POSTS_A_TRANSACTION]))


def _write_batch(set_key: str, changes: list[tuple[Stored, Stored]], run: Run) -> None:
    if again := [[old.key, old.words != new.words] for old, new in changes if old.words[0] is not None]:
        run("stages/topics/unlabel", rows=again)
    vocabulary: dict[str, int] = {}
    evidence: dict[tuple[str, str], int] = {}
    worded, labelled, sources = [], [], []
    for old, new in changes:
        key, post = new.key, new.post
        if old.words != new.words:
            words = [vocabulary.setdefault(word, len(vocabulary)) for word in (*post.words, *post.enriched)]
            written = {"words": new.words[0], "window": post.window, "terms": post.terms or None}
            worded.append(
                {"key": key, "written": written, "language": post.language, "words": words, "own": len(post.words)}
            )
            sources += [[key, *item] for item in post.news]
        labels = [
            [
                label.topic,
                label.score,
                evidence.setdefault((label.kind, label.path[0]), len(evidence)),
                label.match,
                label.category,
                list(label.words),
            ]
            for label in post.labels
        ]
        labelled.append({"key": key, "digest": new.labels, "labels": labels})
    if worded:
        run("stages/topics/write_words", rows=worded, vocabulary=list(vocabulary))
    if sources:
        run("stages/topics/write_sources", rows=sources)
    run("stages/topics/write_labels", key=set_key, rows=labelled, evidence=[list(each) for each in evidence])
