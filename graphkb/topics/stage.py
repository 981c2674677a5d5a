"""The `topics` stage: each post's language, words and labels, into the graph."""

from collections.abc import Mapping, Sequence
from typing import Any

from graphkb.progress import Advance
from graphkb.settings import Settings
from graphkb.store.digests import digest_of
from graphkb.store.embeddings import cached_embeddings, embedding_file
from graphkb.store.graph import Graph, Run
from graphkb.store.stamps import Stamp
from graphkb.store.store import Store
from graphkb.text.embedding import Embedder, Vectors
from graphkb.topics.category_graph import place_topics
from graphkb.topics.labelling import Labeller, Post
from graphkb.topics.topic_sets import TopicSet, load_topic_set

_POSTS_A_TRANSACTION = 4000
_EMBEDDING_SHARE = 0.8
"""Of the progress bar."""


def run(store: Store, settings: Settings, users: Mapping[str, Stamp]) -> None:
    graph = store.graph
    topic_set = load_topic_set(settings.topics.set, store.home.path)
    labeller = Labeller(store, settings.topics, topic_set)
    activate(store, topic_set)
    total = graph.read("topics/count_posts", users=list(users))[0]["posts"]
    with store.reporter.task("Labelling posts", total) as advance:
        for user, stamp in users.items():
            stored = graph.read("topics/posts", user=user)[0]["posts"]
            posts = [Post(text, time, language, public) for _, text, time, language, public, _, _ in stored]
            labeller.label(posts, _Embeddings(store, user, len(posts), advance))
            write_posts(graph, user, topic_set.key, stored, posts)
            graph.transaction(stamp.recorder(user))
            advance(len(posts) * (1 - _EMBEDDING_SHARE))
    labeller.finish()


def activate(store: Store, topic_set: TopicSet) -> None:
    """Make this the one set that posts are labelled with."""
    place_topics(store, topic_set)
    if store.graph.read("topics/active")[0]["keys"] != [topic_set.key]:
        store.graph.write_in_batches("topics/clear", keep=topic_set.key)
        store.graph.write("topics/activate", key=topic_set.key)


class _Embeddings:
    def __init__(self, store: Store, user: str, posts: int, advance: Advance) -> None:
        self._store, self._user, self._posts, self._advance = store, user, posts, advance

    def __call__(self, embedder: Embedder, texts: Sequence[str]) -> Vectors:
        file = embedding_file(self._store.home.user_folder(self._user), embedder)
        step = _EMBEDDING_SHARE * self._posts / max(len(texts), 1)
        return cached_embeddings(file, embedder, texts, self._store.workers, lambda done: self._advance(done * step))


def write_posts(graph: Graph, user: str, set_key: str, stored: list[list[Any]], posts: Sequence[Post]) -> None:
    """Write only what differs from the digests that are stored with each post."""
    changes = []
    for (key, *_, old_words, old_labels), post in zip(stored, posts, strict=True):
        words, labels = digest_of(post.language, post.words), digest_of(post.labels)
        if (words, labels) != (old_words, old_labels):
            changes.append((key, post, words if words != old_words else None, labels, old_words is not None))
    if changes:
        graph.write("analysis/unrecord", user=user, stage="topics")
    for start in range(0, len(changes), _POSTS_A_TRANSACTION):
        batch = changes[start : start + _POSTS_A_TRANSACTION]
        graph.transaction(lambda run, batch=batch: _write_batch(run, set_key, batch))  # type: ignore[misc]


def _write_batch(run: Run, set_key: str, batch: list[tuple[str, Post, int | None, int, bool]]) -> None:
    vocabulary: dict[str, int] = {}
    worded = [
        {
            "key": key,
            "digest": digest,
            "language": post.language,
            "words": [vocabulary.setdefault(word, len(vocabulary)) for word in post.words],
        }
        for key, post, digest, _, _ in batch
        if digest is not None
    ]
    if again := [{"key": key, "words": words is not None} for key, _, words, _, seen in batch if seen]:
        run("topics/unlabel", rows=again)
    if worded:
        run("topics/write_words", rows=worded, vocabulary=list(vocabulary))
    evidence: dict[tuple[str, str], int] = {}
    labelled = [
        {
            "key": key,
            "digest": digest,
            "labels": [
                [
                    label.topic,
                    label.score,
                    evidence.setdefault((label.kind, label.path[0]), len(evidence)),
                    label.match,
                    label.category,
                ]
                for label in post.labels
            ],
        }
        for key, post, _, digest, _ in batch
    ]
    run("topics/write_labels", key=set_key, rows=labelled, evidence=[list(each) for each in evidence])
