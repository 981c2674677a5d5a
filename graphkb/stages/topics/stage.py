"""The `topics` stage: each post's labels, in the context of its author's other posts."""

from collections.abc import Sequence
from functools import cached_property

import polars as pl

from graphkb.core.progress import Advance
from graphkb.core.settings import Settings
from graphkb.core.topic_sets import TopicSet
from graphkb.stages.method import RecordMethod
from graphkb.stages.post import Post
from graphkb.stages.timelines import Timelines
from graphkb.stages.topics.category_graph import place_topics
from graphkb.stages.topics.in_context import ContextLabeller, label_inputs, with_contexts
from graphkb.store.graph import Run
from graphkb.store.store import Store


class Topics(RecordMethod):
    """A post that comes after its author's context is labelled alone. A change in the context redoes all of theirs."""

    fills = shown = ("labels",)
    cost = 8

    def __init__(self, store: Store, settings: Settings) -> None:
        super().__init__(store, settings)
        self._topic_set = store.home.topic_set()
        activate(store, self._topic_set)

    def inputs(self, timelines: Timelines) -> pl.DataFrame:
        """With a digest of the context."""
        return label_inputs(timelines, self.settings.topics)

    def pending(self, timelines: Timelines, changed: pl.Series) -> pl.Series:
        """The voices of a context are worked out together."""
        return with_contexts(timelines, changed, self.settings.topics)

    def work(self, timelines: Timelines, rows: list[int], inputs: pl.DataFrame, advance: Advance) -> None:
        """Label the posts."""
        found = self._labeller.label_rows(timelines, rows, advance)
        for post, labels in zip(timelines.posts(rows), found, strict=True):
            post.labels = labels

    def write(self, run: Run, posts: Sequence[Post]) -> None:
        """Link the posts to their topics, and to the evidence for each."""
        write_labels(run, self._topic_set, posts)

    def finish(self) -> None:
        """Say what could not be labelled."""
        if "_labeller" in vars(self):
            self._labeller.finish()

    @cached_property
    def _labeller(self) -> ContextLabeller:
        return ContextLabeller(self.store, self.settings.topics, self._topic_set, "voice")


def write_labels(run: Run, topic_set: TopicSet, posts: Sequence[Post]) -> None:
    """Put the labels of some posts or items into the graph."""
    evidence: dict[tuple[str, str], int] = {}
    rows = [
        [
            post.key,
            [
                [
                    each.topic,
                    each.score,
                    evidence.setdefault((each.kind, each.path[0] if each.path else ""), len(evidence)),
                    each.match,
                    each.category,
                    list(each.words),
                ]
                for each in post.labels
            ],
        ]
        for post in posts
        if post.labels
    ]
    run("stages/topics/write_labels", key=topic_set.key, rows=rows, evidence=list(map(list, evidence)))


def activate(store: Store, topic_set: TopicSet) -> None:
    """Make this the one set that posts are labelled with."""
    place_topics(store, topic_set)
    if store.graph.read("stages/topics/active")[0]["keys"] != [topic_set.key]:
        store.graph.write_in_batches("stages/topics/clear", keep=topic_set.key)
        store.graph.write("stages/topics/activate", key=topic_set.key)
