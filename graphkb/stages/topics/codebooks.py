"""The `codebooks` stage: each post's labels in the topic sets that are stored beside the main one."""

import dataclasses
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence

import polars as pl

from graphkb.core.hashing import digest_of
from graphkb.core.progress import Advance
from graphkb.core.settings import Settings
from graphkb.core.topic_sets import TopicSet
from graphkb.stages.method import RecordMethod
from graphkb.stages.post import Post
from graphkb.stages.timelines import Timelines
from graphkb.stages.topics.category_graph import place_topics
from graphkb.stages.topics.fitted import classifier_key
from graphkb.stages.topics.in_context import ContextLabeller, label_inputs, with_contexts
from graphkb.stages.topics.labels import Code
from graphkb.store.graph import Run
from graphkb.store.store import Store
from graphkb.store.training_set import training_version

_OWN = "codebook: "
"""What the names of this stage's own columns start with."""


class Codebooks(RecordMethod):
    """As `Topics`, always by the `semantic` method. A change to one codebook labels posts with that one alone."""

    fills = shown = ("codes",)

    def __init__(self, store: Store, settings: Settings) -> None:
        super().__init__(store, settings)
        self._settings, self._sets = dataclasses.replace(settings.topics, method="semantic"), store.home.codebooks()
        self._labellers: dict[str, ContextLabeller] = {}
        self._versions = {
            name: digest_of(
                classifier_key(store, each, self._settings), training_version(store.home, each), self._settings
            )
            for name, each in self._sets.items()
        }
        self.cost = 8 * len(self._sets)
        keep_codebooks(store, self._sets.values())

    def inputs(self, timelines: Timelines) -> pl.DataFrame:
        """A column for each codebook."""
        own = label_inputs(timelines, self._settings)
        hashes = (own.hash_rows(version).alias(f"{_OWN}inputs {name}") for name, version in self._versions.items())
        return pl.DataFrame(list(hashes))

    def pending(self, timelines: Timelines, changed: pl.Series) -> pl.Series:
        """The voices of a context are worked out together."""
        return with_contexts(timelines, changed, self._settings)

    def work(self, timelines: Timelines, rows: list[int], inputs: pl.DataFrame, advance: Advance) -> None:
        """Label the posts with each codebook whose inputs have changed."""
        posts, fresh = timelines.posts(rows), dict[str, Sequence[Sequence[Code]]]()
        for name, hashes in zip(self._sets, inputs, strict=True):
            if hashes.name not in timelines.table.columns or not timelines.table[hashes.name][rows].equals(hashes):
                found = self._labeller(name).label_rows(timelines, rows, advance)
                fresh[name] = [[Code(**vars(label), codebook=name) for label in labels] for labels in found]
                timelines.put(rows, [hashes])
        for at, post in enumerate(posts):
            post.codes = tuple(
                code
                for name in self._sets
                for code in (fresh[name][at] if name in fresh else post.codes)
                if code.codebook == name
            )
        used = [f"{_OWN}{kind} {name}" for kind in ("inputs", "voice") for name in self._sets]
        gone = [name for name in timelines.table.columns if name.startswith(_OWN) and name not in used]
        timelines.table = timelines.table.select(column for column in timelines.table if column.name not in gone)

    def write(self, run: Run, posts: Sequence[Post]) -> None:
        """Link the posts to their topics. The evidence is on those links."""
        write_codes(run, self._sets, posts)

    def _labeller(self, name: str) -> ContextLabeller:
        if name not in self._labellers:
            self._labellers[name] = ContextLabeller(self.store, self._settings, self._sets[name], f"{_OWN}voice {name}")
        return self._labellers[name]


def write_codes(run: Run, sets: Mapping[str, TopicSet], posts: Sequence[Post]) -> None:
    """Put the codes of some posts or items into the graph."""
    for name, topic_set in sets.items():
        topics = defaultdict(list)
        for post in posts:
            for rank, code in enumerate((each for each in post.codes if each.codebook == name), 1):
                topics[code.topic].append([post.key, code.score, rank, list(code.words), code.kind, list(code.path)])
        run("stages/topics/write_codes", key=topic_set.key, topics=dict(topics))


def keep_codebooks(store: Store, sets: Collection[TopicSet]) -> None:
    """Have the graph hold the topics of these codebooks, and of no others."""
    keys = [each.key for each in sets]
    if set(store.graph.read("stages/topics/active")[0]["codebooks"]) != set(keys):
        store.graph.write_in_batches("stages/topics/keep_codebooks", keys=keys)
    for topic_set in sets:
        place_topics(store, topic_set)
    if keys:
        store.graph.write("stages/topics/mark_codebooks", keys=keys)
