"""The stages `candidates` and `links`: what each post refers to by itself, and with its author's others in view."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
import polars as pl

from graphkb.core.hashing import key_of
from graphkb.core.progress import Advance
from graphkb.core.times import DAY_MS
from graphkb.core.types import Subject
from graphkb.read.viewer import OWN
from graphkb.stages.links.corrected import Corrected
from graphkb.stages.links.linker import LINK, Linker, lexicon_of, wiki_language
from graphkb.stages.links.senses import SENSE, Articles
from graphkb.stages.links.subjects import MEANINGS, SETTLED_SCORE, Reader
from graphkb.stages.links.weights import Embed, everyday_posts
from graphkb.stages.method import RecordMethod
from graphkb.stages.post import Post, values_of
from graphkb.stages.timelines import VOICE, Timelines
from graphkb.store.embeddings import kept_in
from graphkb.store.files import ARTICLE_EMBEDDINGS, POST_EMBEDDINGS, WORD_EMBEDDINGS, HomeFile
from graphkb.store.frames import Schema
from graphkb.store.graph import Run
from graphkb.store.status import current_wiki
from graphkb.text.embedding import Vectors
from graphkb.text.encoder import Encoder, remembered

_SUBJECT: Schema = dict(
    zip(
        Subject._fields,
        [pl.Int64, pl.Int64, pl.String, pl.String, pl.Float64, pl.Float64, pl.String, pl.Boolean],
        strict=True,
    )
)


class Candidates(RecordMethod):
    """With no wiki, no post has a link."""

    fills = ("links",)
    cost = 3

    def inputs(self, timelines: Timelines) -> pl.DataFrame:
        """These links do not depend on any other post."""
        return timelines.table.select("said", "language")

    def work(self, timelines: Timelines, rows: list[int], inputs: pl.DataFrame, advance: Advance) -> None:
        """Link the posts."""
        posts = timelines.posts(rows)
        for post in posts:
            post.links = ()
        if self._linker:
            self._linker.link(posts)

    @cached_property
    def _linker(self) -> Linker | None:
        if (wiki := current_wiki(self.store)) is None:
            return None
        linker = Linker(self.store, wiki, self.settings.topics.model)
        linker.note_if_no_aliases()
        return linker


class Linking(RecordMethod):
    """An author's context is read as a whole. So are the posts after it, in which its meanings hold."""

    fills = shown = ("subjects",)
    cost = 3
    _corrected: Corrected

    def inputs(self, timelines: Timelines) -> pl.DataFrame:
        """A digest of the posts that are read together, of the context, and of what the author has been told."""
        self._corrected = Corrected(self.store, timelines.table["user"].unique().to_list())
        own = pl.struct("key", "time", "said", "language", "links", OWN).hash() // 2**20
        seen = pl.when("context").then((own * pl.col("context")).sum().over(VOICE)).otherwise(own.sum().over(VOICE))
        return timelines.table.select(seen=seen, told=pl.col("user").replace_strict(self._corrected.digests))

    def pending(self, timelines: Timelines, changed: pl.Series) -> pl.Series:
        """A post's new row of facts has no results, even where its inputs are as before."""
        return (
            timelines.table.with_columns(changed=changed)
            .select(pl.col("changed").any().over(*VOICE, "context"))
            .to_series()
        )

    def work(self, timelines: Timelines, rows: list[int], inputs: pl.DataFrame, advance: Advance) -> None:
        """Read the contexts, and then the later posts."""
        table = timelines.table.with_row_index("at").with_columns(voice=pl.struct(VOICE).rle_id())
        table = table.with_columns(pl.min("voice").over(VOICE))
        early, late = (table[rows].filter(context=each) for each in (True, False))
        self._read(timelines, early, pl.DataFrame(schema=MEANINGS))
        context = table.with_columns(timelines.table["subjects"]).filter("context").join(late, on="voice", how="semi")
        self._read(timelines, late, _meanings(context))

    def _read(self, timelines: Timelines, table: pl.DataFrame, settled: pl.DataFrame) -> None:
        if table.is_empty():
            return
        table, corrected = table.with_row_index("row"), self._corrected
        voices = table.select("voice", "user").unique()
        known = pl.concat([corrected.meanings(voices), settled.with_columns(sure=SETTLED_SCORE)], how="diagonal")
        found = self._reader.subjects(
            table.select("voice", "said", "language", day=pl.col("time") // DAY_MS, own=OWN),
            np.vstack([self._vectors(some) for some in table.partition_by("user")]),
            _rows_of(table, "links", LINK.to_schema()),
            known.unique(SENSE, keep="first"),
            corrected.names(voices),
        )
        rows, subjects = table["at"].to_list(), [list[Subject]() for _ in range(len(table))]
        for row, *fields in corrected.interests(found, voices).select("row", *Subject._fields).iter_rows():
            subjects[row].append(Subject(*fields))
        for post, some in zip(timelines.posts(rows), subjects, strict=True):
            post.subjects = tuple(some)
        timelines.fill(rows, self.fills)

    def write(self, run: Run, posts: Sequence[Post]) -> None:
        """Link the posts to their articles and phrases."""
        phrases: dict[tuple[str, str], int] = {}
        rows = [
            [
                post.key,
                [[each.start, each.end, each.title, each.score, each.weight] for each in post.subjects if each.title],
                [
                    [each.start, each.end, phrases.setdefault((post.user, each.phrase), len(phrases)), each.weight]
                    for each in post.subjects
                    if each.phrase
                ],
            ]
            for post in posts
            if post.subjects
        ]
        run("stages/links/write", rows=rows, phrases=[[key_of(*each), *each] for each in phrases])
        run("stages/links/unused_phrases", users=list({post.user for post in posts}))

    def _vectors(self, posts: pl.DataFrame) -> Vectors:
        return self._embedding(POST_EMBEDDINGS, posts["user"][0])(
            posts["cleaned"].to_list(), posts["language"].to_list()
        )

    def _embedding(self, kind: HomeFile, user: str | None = None) -> Embed:
        def embed(texts: Sequence[str], languages: Sequence[str]) -> Vectors:
            rows = encoder.readable(texts, languages)
            vectors = np.zeros((len(texts), encoder.main.dimensions), np.float32)
            vectors[rows] = encoder.embed([texts[row] for row in rows], [languages[row] for row in rows], embed_with)
            return vectors

        encoder, embed_with = self._encoder, kept_in(self.store, kind, user)
        return embed

    @cached_property
    def _encoder(self) -> Encoder:
        return Encoder(self.settings.topics, self.store.reporter)

    @cached_property
    def _reader(self) -> Reader:
        store, wiki = self.store, current_wiki(self.store)
        articles = wiki and Articles(
            lexicon_of(store, wiki), wiki_language(store, wiki), self._embedding(ARTICLE_EMBEDDINGS)
        )
        return Reader(
            self._embedding(WORD_EMBEDDINGS), remembered(self._encoder.main, everyday_posts()), articles or None
        )


def _rows_of(posts: pl.DataFrame, field: str, schema: Schema) -> pl.DataFrame:
    """A row for each item of a field of some posts, with the post's `row` and `voice`."""
    values = values_of(posts[field])
    rows = pl.Series(np.repeat(np.arange(len(posts)), list(map(len, values))), dtype=pl.UInt32)
    items = pl.DataFrame([item for some in values for item in some], schema, orient="row")
    return items.with_columns(row=rows, voice=posts["voice"].gather(rows))


def _meanings(context: pl.DataFrame) -> pl.DataFrame:
    """What the contexts have settled. A link that weighs nothing is not settled."""
    rows = _rows_of(context, "subjects", _SUBJECT).filter(pl.col("weight") > 0)
    rows = rows.select(*SENSE, meant="title", phrase="phrase").group_by(pl.all()).len()
    rows = rows.sort("len", "meant", "phrase", descending=[True, False, False])
    key = pl.col("key")
    plurals = rows.filter(key.str.contains(r"^.{3,}[^s]$")).with_columns(key + "s")
    return pl.concat([rows, plurals]).unique(SENSE, keep="first").select(*MEANINGS)
