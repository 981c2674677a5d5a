"""Labelling stored posts with one topic set, each in the context of its author's other posts."""

import base64
from collections import defaultdict
from collections.abc import Sequence

import numpy as np
import polars as pl

from graphkb.core.progress import Advance
from graphkb.core.settings import TopicSettings
from graphkb.core.topic_sets import TopicSet
from graphkb.stages.post import Post, values_of
from graphkb.stages.timelines import VOICE, Timelines
from graphkb.stages.topics.labelling import Labeller
from graphkb.stages.topics.labels import Label
from graphkb.stages.topics.neighbours import Context
from graphkb.stages.topics.readings import Readings
from graphkb.store.embeddings import kept_in
from graphkb.store.files import POST_EMBEDDINGS
from graphkb.store.store import Store


def label_inputs(timelines: Timelines, settings: TopicSettings) -> pl.DataFrame:
    """Return what each post's labels depend on. Words from the news count only where the strategy uses them."""
    terms = ["terms"] * (settings.enrichment in ("append", "merge"))
    own = pl.struct("key", "digest", "said", "language", *terms).hash() // 2**20
    context = (own * _in_context(settings)).sum().over(VOICE)
    return timelines.table.select("digest", "said", "language", "links", *terms, context=context)


def with_contexts(timelines: Timelines, changed: pl.Series, settings: TopicSettings) -> pl.Series:
    """Return which posts to label, given those whose inputs have changed. A context is worked out as a whole."""
    stirred = pl.col("changed") | (pl.col("changed") & _in_context(settings)).any().over(VOICE)
    return timelines.table.with_columns(changed=changed).select(stirred).to_series()


def _in_context(settings: TopicSettings) -> pl.Expr:
    return pl.col("context") & (settings.method == "semantic")


class ContextLabeller(Labeller):
    """It keeps, in a `column` of the facts, the voice of each post of a context: the scores that it lends to others."""

    def __init__(self, store: Store, settings: TopicSettings, topic_set: TopicSet, column: str) -> None:
        super().__init__(store, settings, topic_set, stored=True)
        self._column = column

    def label_rows(self, timelines: Timelines, rows: list[int], advance: Advance) -> list[tuple[Label, ...]]:
        """Return the labels of some rows, among which each author's context is whole or absent."""
        posts, contexts = timelines.posts(rows), list[tuple[Context, list[tuple[Post, str]]]]()
        row_of = dict(zip(map(id, posts), rows, strict=True))

        def contexts_of(readings: Readings) -> list[Context]:
            contexts.extend(self._contexts(timelines, [row_of[id(post)] for post in readings.posts], readings))
            return [context for context, _ in contexts]

        labels, kept = self.label(posts, advance, contexts_of), dict[int, str]()
        for context, members in contexts:
            voices = dict(zip(context.texts, np.asarray(context.voices), strict=True)) if members else {}
            kept |= {
                id(post): base64.b64encode(voices.pop(text).tobytes()).decode()
                for post, text in members
                if text in voices
            }
        timelines.put(rows, [pl.Series(self._column, [kept.get(id(post)) for post in posts], pl.String)])
        return labels

    def _contexts(
        self, timelines: Timelines, rows: list[int], readings: Readings
    ) -> list[tuple[Context, list[tuple[Post, str]]]]:
        """The context of each author of these rows. Where it is being labelled too, it comes with its posts."""
        authors: dict[tuple[object, ...], list[int]] = defaultdict(list)
        for at, author in enumerate(timelines.table.select(VOICE)[rows].iter_rows()):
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

    def _kept(self, timelines: Timelines, author: Sequence[object], rows: list[int]) -> Context:
        theirs = dict(zip(VOICE, author, strict=True))
        voice = timelines.table.get_column(self._column, default=pl.Series(dtype=pl.String).clear(len(timelines.table)))
        table = timelines.table.select(*VOICE, "context", "cleaned", "terms", "language", voice=voice)
        members = table.filter("context", pl.col("voice").is_not_null(), **theirs)
        texts = list(map(self.embedded_text, members["cleaned"], values_of(members["terms"])))
        embed_with = kept_in(self._store, POST_EMBEDDINGS, str(theirs["user"]))
        vectors = self.encoder.embed(texts, members["language"].to_list(), embed_with)
        voices = np.frombuffer(b"".join(members["voice"].str.decode("base64")), np.float32).reshape(
            len(texts), -1 if texts else 0
        )
        return Context(np.array(rows), texts, vectors, voices)
