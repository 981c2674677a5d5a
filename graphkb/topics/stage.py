"""The `topics` stage: each post's language, words and labels, into the graph."""

from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

from graphkb.settings import Settings
from graphkb.store.digests import digest_of
from graphkb.store.embeddings import embedding_file, fill
from graphkb.store.graph import Graph, Run
from graphkb.store.situations import posts_of
from graphkb.store.stamps import Stamp
from graphkb.store.store import Store
from graphkb.text.clean import for_embedding
from graphkb.text.embedding import load_embedder
from graphkb.topics.category_graph import place_topics
from graphkb.topics.labelling import Labeller
from graphkb.topics.post import Post
from graphkb.topics.topic_sets import TopicSet, load_topic_set

_POSTS_A_TRANSACTION = 4000
_WRITING_SHARE = 0.2
"""Of the progress bar."""


class _Change(NamedTuple):
    key: str
    post: Post
    words: int | None
    """The new digest, if the words have changed."""
    labels: int
    seen_before: bool


def run(store: Store, settings: Settings, users: Mapping[str, Stamp]) -> None:
    graph = store.graph
    topic_set = load_topic_set(settings.topics.set, store.home.path)
    labeller = Labeller(store, settings.topics, topic_set)
    activate(store, topic_set)
    total = graph.read("topics/count_posts", users=list(users))[0]["posts"]
    if store.workers.is_remote:
        _embed_ahead(store, settings.topics.model, users, total)
    with store.reporter.task("Labelling posts", total) as advance:
        for user, stamp in users.items():
            stored = graph.read("topics/posts", user=user)[0]["posts"]
            posts = [Post(text, time, language, public) for _, text, time, language, public, _, _ in stored]
            labeller.label(posts, lambda done: advance(done * (1 - _WRITING_SHARE)), user)
            write_posts(graph, user, topic_set.key, stored, posts)
            graph.transaction(partial(stamp.record, user=user))
            advance(len(posts) * _WRITING_SHARE)
    labeller.finish()


def _embed_ahead(store: Store, model: str, users: Iterable[str], total: int) -> None:
    """Keep a cluster busy with many users' posts at once. Labelling then finds their embeddings in place."""
    embedder = load_embedder(model, store.reporter)
    files = (
        (
            embedding_file(store.home.user_folder(user), embedder),
            [for_embedding(text) for text in posts_of(store, user)["text"]],
        )
        for user in users
    )
    with store.reporter.task("Embedding on the cluster", total) as advance:
        fill(files, embedder, store.workers, advance)


def activate(store: Store, topic_set: TopicSet) -> None:
    """Make this the one set that posts are labelled with."""
    place_topics(store, topic_set)
    if store.graph.read("topics/active")[0]["keys"] != [topic_set.key]:
        store.graph.write_in_batches("topics/clear", keep=topic_set.key)
        store.graph.write("topics/activate", key=topic_set.key)


def write_posts(graph: Graph, user: str, set_key: str, stored: list[list[Any]], posts: Sequence[Post]) -> None:
    """Write only what differs from the digests that are stored with each post."""
    changes = []
    for (key, *_, old_words, old_labels), post in zip(stored, posts, strict=True):
        words, labels = digest_of(post.language, post.words, post.enriched, post.news), digest_of(post.labels)
        if (words, labels) != (old_words, old_labels):
            changes.append(_Change(key, post, words if words != old_words else None, labels, old_words is not None))
    if changes:
        graph.write("analysis/unrecord", user=user, stage="topics")
    for start in range(0, len(changes), _POSTS_A_TRANSACTION):
        graph.transaction(partial(_write_batch, set_key, changes[start : start + _POSTS_A_TRANSACTION]))


def _write_batch(set_key: str, changes: list[_Change], run: Run) -> None:
    if again := [[change.key, change.words is not None] for change in changes if change.seen_before]:
        run("topics/unlabel", rows=again)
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
        run("topics/write_words", rows=worded, vocabulary=list(vocabulary))
    if sources:
        run("topics/write_sources", rows=sources)
    run("topics/write_labels", key=set_key, rows=labelled, evidence=[list(each) for each in evidence])
