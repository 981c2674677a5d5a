"""The `topics` stage: each post's labels, in the context of its author's other posts."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property

import numpy as np
import polars as pl

from graphkb.core.progress import Advance
from graphkb.core.settings import Settings
from graphkb.core.topic_sets import TopicSet
from graphkb.stages.method import RecordMethod
from graphkb.stages.post import Post, values_of
from graphkb.stages.timelines import VOICE, Timelines
from graphkb.stages.topics.category_graph import place_topics
from graphkb.stages.topics.labelling import Labeller
from graphkb.stages.topics.neighbours import Context
from graphkb.stages.topics.readings import Readings
from graphkb.store.embeddings import kept_in
from graphkb.store.files import POST_EMBEDDINGS
from graphkb.store.graph import Run
from graphkb.store.store import Store


class Topics(RecordMethod):
    """A post that comes after its author's context is labelled alone. A change in the context redoes all of theirs."""

    fills, shown = ("labels", "topic", "voice"), ("labels",)
    cost = 8

    def __init__(self, store: Store, settings: Settings) -> None:
        super().__init__(store, settings)
        self._topic_set = store.home.topic_set()
        self._in_context = settings.topics.method == "semantic"
        activate(store, self._topic_set)

    def inputs(self, timelines: Timelines) -> pl.DataFrame:
        """With a digest of the context. Words from the news count only where the strategy uses them."""
        terms = ["terms"] * (self.settings.topics.enrichment in ("append", "merge"))
        table = timelines.table.with_columns(context=pl.col("context") & self._in_context)
        context = (pl.struct("key", "digest", "language", *terms).hash() // 2**20 * pl.col("context")).sum().over(VOICE)
        return table.select("digest", "language", "links", *terms, context=context)

    def pending(self, timelines: Timelines, changed: pl.Series) -> pl.Series:
        """The voices of a context are worked out together."""
        stirred = pl.col("changed") | (pl.col("changed") & pl.col("context") & self._in_context).any().over(VOICE)
        return timelines.table.with_columns(changed=changed).select(stirred).to_series()

    def work(self, timelines: Timelines, rows: list[int], inputs: pl.DataFrame, advance: Advance) -> None:
        """Label the posts, and keep the voices of those in the context."""
        posts, contexts = timelines.posts(rows), list[tuple[Context, list[tuple[Post, str]]]]()
        row_of = dict(zip(map(id, posts), rows, strict=True))

        def contexts_of(readings: Readings) -> list[Context]:
            contexts.extend(self._contexts(timelines, [row_of[id(post)] for post in readings.posts], readings))
            return [context for context, _ in contexts]

        self._labeller.label(posts, advance, contexts_of)
        for post in posts:
            post.topic, post.voice = post.labels[0].topic if post.labels else None, None
        for context, members in contexts:
            voices = dict(zip(context.texts, np.asarray(context.voices), strict=True)) if members else {}
            for post, text in members:
                post.voice = voices.pop(text).tobytes() if text in voices else None

    def _contexts(
        self, timelines: Timelines, rows: list[int], readings: Readings
    ) -> list[tuple[Context, list[tuple[Post, str]]]]:
        """The context of each author of these rows. Where it is being labelled too, it comes with its posts."""
        authors: dict[tuple[object, ...], list[int]] = defaultdict(list)
        for at, author in enumerate(timelines.table[rows].select(VOICE).iter_rows()):
            authors[author].append(at)
        inside, found = timelines.table["context"].gather(rows).to_list(), []
        for author, own in authors.items():
            members = [at for at in own if inside[at]]
            context = (
                Context.among(own, members, readings.texts, readings.vectors)
                if members
                else self._kept(timelines, author, own)
            )
            found.append((context, [(readings.posts[at], readings.texts[at]) for at in members]))
        return found

    def _kept(self, timelines: Timelines, author: tuple[object, ...], rows: list[int]) -> Context:
        theirs = dict(zip(VOICE, author, strict=True))
        table = timelines.table.select(*VOICE, "context", "cleaned", "terms", "language", "voice")
        members = table.filter("context", pl.col("voice").is_not_null(), **theirs)
        texts = list(map(self._labeller.embedded_text, members["cleaned"], values_of(members["terms"])))
        embed_with = kept_in(self.store, POST_EMBEDDINGS, str(theirs["user"]))
        vectors = self._labeller.encoder.embed(texts, members["language"].to_list(), embed_with)
        voices = np.frombuffer(b"".join(members["voice"]), np.float32).reshape(-1, 2 * len(self._topic_set.topics))
        return Context(np.array(rows), texts, vectors, voices)

    def write(self, run: Run, posts: Sequence[Post]) -> None:
        """Link the posts to their topics, and to the evidence for each."""
        evidence: dict[tuple[str, str], int] = {}
        rows = [
            [
                post.key,
                [
                    [
                        each.topic,
                        each.score,
                        evidence.setdefault((each.kind, each.path[0]), len(evidence)),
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
        run("stages/topics/write_labels", key=self._topic_set.key, rows=rows, evidence=list(map(list, evidence)))

    def finish(self) -> None:
        """Say what could not be labelled."""
        if "_labeller" in vars(self):
            self._labeller.finish()

    @cached_property
    def _labeller(self) -> Labeller:
        return Labeller(self.store, self.settings.topics, self._topic_set, stored=True)


def activate(store: Store, topic_set: TopicSet) -> None:
    """Make this the one set that posts are labelled with."""
    place_topics(store, topic_set)
    if store.graph.read("stages/topics/active")[0]["keys"] != [topic_set.key]:
        store.graph.write_in_batches("stages/topics/clear", keep=topic_set.key)
        store.graph.write("stages/topics/activate", key=topic_set.key)
