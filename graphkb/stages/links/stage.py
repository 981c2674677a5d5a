"""The stages `candidates` and `links`: what each post refers to by itself, and with its author's others in view."""

from collections import Counter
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
from graphkb.store.graph import Run
from graphkb.store.status import current_wiki
from graphkb.text.embedding import Vectors
from graphkb.text.encoder import Encoder, remembered

_POSTS_A_PART = 500
_PART = ((~pl.col("context")).cum_sum().over(VOICE) + _POSTS_A_PART - 1) // _POSTS_A_PART
"""0 for a post of its author's context."""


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
    """An author's context is read as a whole, and then the later posts in parts. What is settled holds from then on."""

    fills = shown = ("subjects",)
    cost = 3
    _corrected: Corrected

    def inputs(self, timelines: Timelines) -> pl.DataFrame:
        """A digest of the posts up to the end of each one's part, and of what has been said of their author."""
        self._corrected = Corrected(self.store, timelines.table["user"].unique().to_list())
        own = pl.struct("key", "time", "said", "language", "links", OWN).hash() // 2**20
        rows = timelines.table.select(*VOICE, part=_PART, seen=own.cum_sum().over(VOICE))
        told = pl.col("user").replace_strict(self._corrected.digests)
        return rows.select(pl.last("seen").over(*VOICE, "part"), told=told)

    def pending(self, timelines: Timelines, changed: pl.Series) -> pl.Series:
        """A part is read whole, even where only some of its rows of facts are new."""
        rows = timelines.table.select(*VOICE, part=_PART, changed=changed)
        return rows.select(pl.col("changed").any().over(*VOICE, "part")).to_series()

    def work(self, timelines: Timelines, rows: list[int], inputs: pl.DataFrame, advance: Advance) -> None:
        """Read all the contexts, then all the first parts after those, and so on."""
        table = timelines.table.with_row_index("at").with_columns(voice=pl.min("at").over(VOICE), part=_PART)
        for part in table[rows].sort("part", maintain_order=True).partition_by("part"):
            earlier = table.with_columns(timelines.table["subjects"]).filter(pl.col("part") < part["part"][0])
            self._read(timelines, part, _meanings(earlier.filter(pl.col("voice").is_in(part["voice"].implode()))))

    def _read(self, timelines: Timelines, table: pl.DataFrame, settled: pl.DataFrame) -> None:
        table, corrected = table.with_row_index("row"), self._corrected
        voices = table.select("voice", "user").unique()
        known = pl.concat([corrected.meanings(voices), settled.with_columns(sure=SETTLED_SCORE)], how="diagonal")
        found = self._reader.subjects(
            table.select("voice", "said", "language", day=pl.col("time") // DAY_MS, own=OWN),
            np.vstack([self._vectors(some) for some in table.partition_by("user")]),
            _links_in(table),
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


def _links_in(posts: pl.DataFrame) -> pl.DataFrame:
    """A row for each link that some posts have by themselves, with the post's `row` and `voice`."""
    found = [(row, *link) for row, links in enumerate(values_of(posts["links"])) for link in links]
    links = pl.DataFrame(found, {"row": pl.UInt32, **LINK.to_schema()}, orient="row")
    return links.with_columns(posts["voice"].gather(links["row"]))


def _meanings(posts: pl.DataFrame) -> pl.DataFrame:
    """What some posts have settled, by most of their mentions. A link that weighs nothing is not settled."""
    counts = Counter(
        (voice, each.key, each.plain, each.title, each.phrase)
        for voice, subjects in zip(posts["voice"], values_of(posts["subjects"]), strict=True)
        for each in subjects
        if each.weight
    )
    rows, key = pl.DataFrame([each for each, _ in counts.most_common()], MEANINGS, orient="row"), pl.col("key")
    plurals = rows.filter(key.str.contains(r"^.{3,}[^s]$")).with_columns(key + "s")
    return pl.concat([rows, plurals]).unique(SENSE, keep="first")
