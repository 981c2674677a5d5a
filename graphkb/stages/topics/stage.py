"""The `topics` stage: each post's language, words and labels, into the graph."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial

from graphkb.core.background import write_in_background
from graphkb.core.progress import Advance
from graphkb.core.settings import Settings
from graphkb.core.topic_sets import TopicSet, load_topic_set
from graphkb.read.context import posts_of
from graphkb.stages.topics.category_graph import place_topics
from graphkb.stages.topics.labelling import Labeller
from graphkb.stages.topics.post import Post
from graphkb.stages.topics.writing import write_posts
from graphkb.store.embeddings import embedding_file, fill
from graphkb.store.files import POST_EMBEDDINGS
from graphkb.store.status import Fingerprint
from graphkb.store.store import Store
from graphkb.text.clean import for_embedding
from graphkb.text.embedding import load_embedder

_WRITING_SHARE = 0.2
"""Of the progress bar."""


def run(store: Store, settings: Settings, users: Mapping[str, Fingerprint]) -> None:
    """Label these users' posts, and store what differs."""
    graph = store.graph
    topic_set = load_topic_set(settings.topics.set, store.home.path)
    labeller = Labeller(store, settings.topics, topic_set)
    activate(store, topic_set)
    total = graph.read("stages/topics/count_posts", users=list(users))[0]["posts"]
    if store.workers.is_remote:
        embed_ahead(store, settings.topics.model, users, total)

    def labelled(user: str, advance: Advance) -> Callable[[], None]:
        stored = graph.read("stages/topics/posts", user=user)[0]["posts"]
        posts = [Post(text, time, language, public) for _, text, time, language, public, _, _ in stored]
        labeller.label(posts, lambda done: advance(done * (1 - _WRITING_SHARE)), user)

        def write() -> None:
            write_posts(graph, user, topic_set.key, stored, posts)
            graph.transaction(partial(users[user].record, user=user))
            advance(len(posts) * _WRITING_SHARE)

        return write

    with store.reporter.task("Labelling posts", total) as advance:
        write_in_background(labelled(user, advance) for user in users)
    labeller.finish()


def embed_ahead(store: Store, model: str, users: Iterable[str], total: int) -> None:
    """Keep a cluster busy with many users' posts at once. A stage then finds their embeddings in place."""
    embedder = load_embedder(model, store.reporter)
    files = (
        (
            embedding_file(store.home, POST_EMBEDDINGS, embedder, user),
            [for_embedding(text) for text in posts_of(store, user)["text"]],
        )
        for user in users
    )
    with store.reporter.task("Embedding on the cluster", total) as advance:
        fill(files, embedder, store.workers, advance)


def activate(store: Store, topic_set: TopicSet) -> None:
    """Make this the one set that posts are labelled with."""
    place_topics(store, topic_set)
    if store.graph.read("stages/topics/active")[0]["keys"] != [topic_set.key]:
        store.graph.write_in_batches("stages/topics/clear", keep=topic_set.key)
        store.graph.write("stages/topics/activate", key=topic_set.key)
