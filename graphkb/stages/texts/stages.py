"""The stages `texts` and `languages`."""

from collections.abc import Sequence

import polars as pl

from graphkb.core.progress import Advance
from graphkb.stages.method import RecordMethod
from graphkb.stages.post import Post
from graphkb.stages.texts.reading import look_at, settle_language
from graphkb.stages.texts.stock import stock_sentences
from graphkb.stages.timelines import VOICE, Timelines
from graphkb.store.graph import Run


class Texts(RecordMethod):
    """Cleans each text, and finds what it shows of its language."""

    fills = ("said", "cleaned", "shows", "may_be")

    def inputs(self, timelines: Timelines) -> pl.DataFrame:
        """A post's digest covers its text."""
        return timelines.table.select("digest", stock=stock_sentences(timelines.table))

    def work(self, timelines: Timelines, rows: list[int], inputs: pl.DataFrame, advance: Advance) -> None:
        """Look at each text by itself."""
        for post, stock in zip(timelines.posts(rows), inputs["stock"], strict=True):
            look_at(post, stock.split("\n") if stock else ())


class Languages(RecordMethod):
    """Decides each post's language, once for all stages."""

    fills = shown = ("language",)

    def inputs(self, timelines: Timelines) -> pl.DataFrame:
        """The author's usual language is that of their context."""
        usual = pl.col("shows").filter("context").drop_nulls().mode().min().over(VOICE)
        return timelines.table.select("digest", "said", usual=usual)

    def work(self, timelines: Timelines, rows: list[int], inputs: pl.DataFrame, advance: Advance) -> None:
        """An unclear post is in the stated language or the usual one."""
        for post, usual in zip(timelines.posts(rows), inputs["usual"], strict=True):
            settle_language(post, usual)

    def write(self, run: Run, posts: Sequence[Post]) -> None:
        """Link the posts to their languages."""
        keys: dict[str, list[str]] = {}
        for post in posts:
            keys.setdefault(post.language, []).append(post.key)
        run("stages/texts/write_languages", languages=keys)
