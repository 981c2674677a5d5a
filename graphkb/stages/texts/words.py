"""The `words` stage: each post's own words, and those that the news of its time adds."""

from collections.abc import Sequence

import polars as pl

from graphkb.core.progress import Advance
from graphkb.core.settings import Settings
from graphkb.core.times import DAY_MS
from graphkb.stages.method import RecordMethod
from graphkb.stages.post import Post
from graphkb.stages.texts.reading import find_words
from graphkb.stages.timelines import Timelines
from graphkb.stages.topics.enrichment import Enricher
from graphkb.stages.topics.news import NewsFilter, NewsSearch
from graphkb.store.graph import Run
from graphkb.store.store import Store


class Words(RecordMethod):
    """New items of news concern only the posts in whose days they lie."""

    fills = shown = ("words", "terms", "news")

    def __init__(self, store: Store, settings: Settings) -> None:
        super().__init__(store, settings)
        self._news = NewsSearch(store, settings.topics, NewsFilter())
        self._enricher = Enricher(store, settings.topics, self._news)

    def inputs(self, timelines: Timelines) -> pl.DataFrame:
        """With a digest of the news that each post may draw on."""
        days = timelines.table["time"] // DAY_MS
        windows = {day: self._news.window(day) for day in days.unique().drop_nulls()} if self._news else {}
        news = days.replace_strict(windows, default=None, return_dtype=pl.Int64)
        return timelines.table.select("digest", "said", "language", news=news)

    def work(self, timelines: Timelines, rows: list[int], inputs: pl.DataFrame, advance: Advance) -> None:
        """Find the words, and search the news with them."""
        posts = timelines.posts(rows)
        for post in posts:
            find_words(post)
        self._enricher.enrich(posts)

    def write(self, run: Run, posts: Sequence[Post]) -> None:
        """Link the posts to their words, and to the items that enriched them."""
        numbers: dict[str, int] = {}
        rows = [
            [
                post.key,
                [numbers.setdefault(word, len(numbers)) for word in (*post.words, *post.enriched)],
                len(post.words),
            ]
            for post in posts
        ]
        run("stages/texts/write_words", rows=rows, vocabulary=list(numbers))
        if sources := [[post.key, *item] for post in posts for item in post.news]:
            run("stages/texts/write_sources", rows=sources)
