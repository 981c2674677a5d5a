"""The `topics` stage: each post's language, words and labels, into the graph."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial

from graphkb.core.background import write_in_background
from graphkb.core.progress import Advance
from graphkb.core.settings import Settings
from graphkb.core.topic_sets import TopicSet, load_topic_set
from graphkb.read.context import posts_of
from graphkb.stages.embedding_ahead import embed_ahead
from graphkb.stages.topics.category_graph import place_topics
from graphkb.stages.topics.labelling import Labeller
from graphkb.stages.topics.writing import read_posts, write_posts
from graphkb.store.post_index import is_indexed, write_index
from graphkb.store.stages import TOPICS
from graphkb.store.status import Fingerprint
from graphkb.store.store import Store
from graphkb.text.encoder import Encoder

_WRITING_SHARE = 0.2
"""Of the progress bar."""


def run(store: Store, settings: Settings, users: Mapping[str, Fingerprint]) -> None:
    """Label these users' posts, and store what differs."""
    graph = store.graph
    topic_set = load_topic_set(settings.topics.set, store.home.path)
    labeller, encoder = Labeller(store, settings.topics, topic_set, keep=True), Encoder(settings.topics, store.reporter)
    activate(store, topic_set)
    total = embed_ahead(store, settings.topics.model, users)

    def labelled(user: str, advance: Advance) -> Callable[[], None]:
        stored = read_posts(graph, user)
        posts = [each.post for each in stored]
        labeller.label(posts, lambda done: advance(done * (1 - _WRITING_SHARE)), user)
        graph.write("store/analysis/unrecord", users=[user], stages=[TOPICS.name])
        write_index(store, encoder, user, [(each.key, each.post.text, each.post.language) for each in stored])

        def write() -> None:
            write_posts(graph, topic_set.key, stored)
            graph.transaction(partial(users[user].record, user=user))
            advance(len(posts) * _WRITING_SHARE)

        return write

    with store.reporter.task("Labelling posts", total) as advance:
        write_in_background(labelled(user, advance) for user in users)
    labeller.finish()


def restore_indexes(store: Store, users: Sequence[str]) -> None:
    """Make the search index again for those of some labelled users whose files have gone."""
    encoder = Encoder(store.home.settings().topics, store.reporter)
    for user in users:
        if not is_indexed(store.home, user, encoder):
            with store.home.writing():
                write_index(store, encoder, user, posts_of(store, user).select("key", "text", "language").rows())


def activate(store: Store, topic_set: TopicSet) -> None:
    """Make this the one set that posts are labelled with."""
    place_topics(store, topic_set)
    if store.graph.read("stages/topics/active")[0]["keys"] != [topic_set.key]:
        store.graph.write_in_batches("stages/topics/clear", keep=topic_set.key)
        store.graph.write("stages/topics/activate", key=topic_set.key)
