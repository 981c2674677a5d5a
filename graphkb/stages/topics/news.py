"""Finding the loaded news of a post's time."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cache

from graphkb.core.hashing import digest_of
from graphkb.core.settings import TopicSettings
from graphkb.core.types import Row
from graphkb.stages.topics.post import Post
from graphkb.stages.topics.search import ensure_index, quoted
from graphkb.store.news_windows import DAY_MS, NewsWindows
from graphkb.store.store import Store
from graphkb.text.bundle import PINNED, version_of

DOCUMENTS = 10
MOST_WORDS = 40
FIELDS = {"both": ("title", "text"), "title": ("title",), "body": ("text",)}
_POSTS_A_QUERY = 500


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
        packed = store.graph.read("stages/topics/search/news_by_day")[0]["packed"] if wanted else None
        windows = NewsWindows(packed, settings.news_days)
        self._of_day = cache(windows.of_day)
        model = settings.model if settings.model in PINNED else version_of(settings.model)
        self._how = (settings.enrichment, settings.cutoff, settings.news_days, settings.news_part, model)
        if settings.enrichment not in ("auto", "none") and not windows:
            store.reporter.note("No dated news is loaded, so there is nothing to enrich posts from.")

    def window(self, post: Post) -> int | None:
        """Return a digest of all that a search for this post depends on, or None if no news is of its time."""
        news = None if post.time is None else self._of_day(self._until(post) // DAY_MS)
        return None if news is None else digest_of(news, post.time, self._how)

    def items(self, posts: Sequence[Post]) -> Iterator[list[tuple[Post, list[Row]]]]:
        """Yield the posts in batches, each with its best items. All must have a `window`."""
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
