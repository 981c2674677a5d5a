"""The `links` stage: the articles that each post refers to."""

from collections.abc import Sequence
from functools import cached_property

import polars as pl

from graphkb.core.progress import Advance
from graphkb.stages.links.linker import Linker
from graphkb.stages.method import RecordMethod
from graphkb.stages.post import Post
from graphkb.stages.timelines import Timelines
from graphkb.store.graph import Run
from graphkb.store.status import current_wiki


class Linking(RecordMethod):
    """With no wiki, no post has a link."""

    fills = shown = ("links",)
    cost = 3

    def inputs(self, timelines: Timelines) -> pl.DataFrame:
        """A post's links do not depend on any other."""
        return timelines.table.select("digest", "language")

    def work(self, timelines: Timelines, rows: list[int], inputs: pl.DataFrame, advance: Advance) -> None:
        """Link the posts."""
        posts = timelines.posts(rows)
        for post in posts:
            post.links = ()
        if self._linker:
            self._linker.link(posts)

    def write(self, run: Run, posts: Sequence[Post]) -> None:
        """Link the posts to their articles."""
        run("stages/links/write", rows=[[post.key, list(map(list, post.links))] for post in posts if post.links])

    @cached_property
    def _linker(self) -> Linker | None:
        if (wiki := current_wiki(self.store)) is None:
            return None
        linker = Linker(self.store, wiki, self.settings.topics.model)
        linker.note_if_no_aliases()
        return linker
