"""Finding the loaded news of a post's time."""

import math
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Literal, TypedDict

from graphkb.core.hashing import digest_of
from graphkb.core.settings import TopicSettings
from graphkb.core.times import DAY_MS
from graphkb.core.types import Row
from graphkb.stages.post import Post
from graphkb.stages.topics.search import ensure_index, quoted
from graphkb.store.store import Store

DOCUMENTS = 10
MOST_WORDS = 40
FIELDS: dict[str, tuple[Literal["title", "text"], ...]] = {
    "both": ("title", "text"),
    "title": ("title",),
    "body": ("text",),
}
_POSTS_A_QUERY = 500


class Item(TypedDict):
    """An item of news, or a web page, that a search has found."""

    key: str
    title: str | None
    text: str | None
    score: float


@dataclass(frozen=True)
class NewsFilter:
    """Which news an experiment may use."""

    kind: str | None = None
    sources: tuple[str, ...] | None = None
    share: float = 1.0
    days_earlier: int = 0

    def parameters(self) -> Row:
        """Return the filter as the parameters of the search for news."""
        # Keys are hashes, so those below a bound are a random sample, and each sample holds the smaller ones.
        below = "g" if self.share >= 1 else f"{int(self.share * 16**6):06x}"
        return {"kind": self.kind, "sources": self.sources and list(self.sources), "below": below}


class NewsSearch:
    """Searches the news of the days before each post."""

    def __init__(self, store: Store, settings: TopicSettings, allowed: NewsFilter) -> None:
        self._store, self._settings, self._allowed = store, settings, allowed
        wanted = settings.enrichment != "none" and store.home.exists
        self._digests = sorted(map(tuple, store.graph.stream("stages/topics/search/news_by_day"))) if wanted else []
        if settings.enrichment not in ("auto", "none") and not self:
            store.reporter.note("No dated news is loaded, so there is nothing to enrich posts from.")

    def __bool__(self) -> bool:
        return bool(self._digests)

    def window(self, day: int) -> int | None:
        """Return a digest of the news that a post of a day since 1970 may draw on, or None if there is none."""
        last = day - self._allowed.days_earlier
        first = last - math.ceil(self._settings.news_days)
        found = self._digests[bisect_left(self._digests, (first,)) : bisect_left(self._digests, (last + 1,))]
        return digest_of(*found) if found else None

    def covers(self, post: Post) -> bool:
        """Say whether any news is of a post's time."""
        return bool(self) and post.time is not None and self.window(post.time // DAY_MS) is not None

    def items(self, posts: Sequence[Post]) -> Iterator[list[tuple[Post, list[Item]]]]:
        """Yield the posts in batches, each with its best items. It must `cover` them all."""
        if posts:
            ensure_index(self._store, "news")
        for start in range(0, len(posts), _POSTS_A_QUERY):
            some = posts[start : start + _POSTS_A_QUERY]
            answers = self._store.graph.read(
                "stages/topics/search/news",
                searches=list(map(self._search, some)),
                top=DOCUMENTS,
                **self._allowed.parameters(),
            )
            yield [(post, answer["items"]) for post, answer in zip(some, answers, strict=True)]

    def _until(self, post: Post) -> int:
        return (post.time or 0) - self._allowed.days_earlier * DAY_MS

    def _search(self, post: Post) -> Row:
        until = self._until(post)
        first, last = _day(until - int(self._settings.news_days * DAY_MS)), _day(until)
        words = " ".join(quoted(post.words[:MOST_WORDS]))
        fields = " ".join(f"{field}:({words})" for field in FIELDS[self._settings.news_part])
        return {"query": f"+day:[{first} TO {last}] +({fields})", "until": until}


def _day(milliseconds: int) -> str:
    return f"{datetime.fromtimestamp(max(milliseconds, 0) / 1000, UTC):%Y%m%d}"
