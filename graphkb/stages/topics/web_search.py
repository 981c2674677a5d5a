"""Finding web pages for a post on a SearXNG server: the thesis's online source. The post's words are sent to it."""

import time
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from typing import Any
from urllib.parse import urlsplit

import requests

from graphkb.core.downloads import user_agent
from graphkb.core.errors import GraphkbError
from graphkb.core.progress import Reporter, counted
from graphkb.core.types import Row
from graphkb.stages.post import Post
from graphkb.stages.topics.news import DOCUMENTS, MOST_WORDS, Item

PAUSE_S = 1.0
"""Between two searches. Engines shut out a server that asks faster, some of them for days."""
_MOST_BLOCKED = 3
_TIMEOUT_S = 30
_MOST_CHARS = 10_000
_HINTS = {403: "add json to search.formats in its settings.yml", 429: "its limiter must let this machine through"}


class WebSearch:
    """One server, which is asked each question once."""

    def __init__(self, url: str, reporter: Reporter) -> None:
        try:
            parts = urlsplit(url)
        except ValueError:
            parts = urlsplit("")
        if parts.scheme not in ("http", "https") or not parts.hostname:
            raise GraphkbError("--enrich-from takes the address of a SearXNG server, such as http://localhost:8888")
        self._url = parts._replace(path=parts.path.rstrip("/").removesuffix("/search") + "/search").geturl()
        self._host = parts.netloc.rpartition("@")[2]
        self._answers: dict[str, list[tuple[float, Item]]] = {}
        self._reporter, self._next_s, self._blocked_in_a_row = reporter, 0.0, 0
        reporter.note(f"The texts' words are sent to {self._host}, which passes them on to its search engines.")

    def items(self, posts: Sequence[Post]) -> Iterator[list[tuple[Post, list[Item]]]]:
        """Yield each post with its best pages, but for those that are known to be later than the post."""
        blocked = 0
        for post in posts:
            query = " ".join(post.words[:MOST_WORDS])
            if query not in self._answers and (answer := self._unless_blocked(query)) is not None:
                self._answers[query] = answer
            blocked += query not in self._answers
            pages = [page for at, page in self._answers.get(query, ()) if post.time is None or at <= post.time]
            yield [(post, pages[:DOCUMENTS])]
        if blocked:
            self._reporter.note(
                f"The engines of {self._host} did not answer, and left {counted(blocked, 'text')} unenriched."
            )

    def _unless_blocked(self, query: str) -> list[tuple[float, Item]] | None:
        time.sleep(max(self._next_s - time.monotonic(), 0))
        pages, silent = self._ask(query)
        self._next_s = time.monotonic() + PAUSE_S
        self._blocked_in_a_row = self._blocked_in_a_row + 1 if silent and not pages else 0
        if self._blocked_in_a_row >= _MOST_BLOCKED:
            raise GraphkbError(
                f"{self._host} had no results for {_MOST_BLOCKED} searches in a row, as its engines do not answer "
                f"({silent!r}); try again later, or turn on other engines"
            )
        return None if self._blocked_in_a_row else pages

    def _ask(self, query: str) -> tuple[list[tuple[float, Item]], str]:
        """The pages, and which engines did not answer, and why."""
        try:
            reply = requests.get(
                self._url,
                {"q": query, "format": "json"},
                headers={"User-Agent": user_agent()},
                timeout=_TIMEOUT_S,
                # The words go to the server that was named, and to no other.
                allow_redirects=False,
            )
        except requests.RequestException as error:
            raise GraphkbError(f"no SearXNG server answers at {self._host} ({type(error).__name__})") from error
        if reply.status_code != requests.codes.ok:
            hint = _HINTS.get(reply.status_code, "check the address")
            raise GraphkbError(f"{self._host} answered a search with status {reply.status_code}; {hint}")
        try:
            answer = reply.json()
            silent = ", ".join(": ".join(map(str, each)) for each in answer.get("unresponsive_engines") or ())
            return [_page(result) for result in answer["results"]], silent[:200]
        except (ValueError, LookupError, TypeError, AttributeError) as error:
            raise GraphkbError(f"{self._host} does not answer as a SearXNG server does") from error


def _page(result: Row) -> tuple[float, Item]:
    title, text = (str(result.get(name) or "")[:_MOST_CHARS] for name in ("title", "content"))
    published = _milliseconds(result.get("publishedDate"))
    return published, Item(key=str(result.get("url")), title=title, text=text, score=0.0)


def _milliseconds(date: Any) -> float:
    try:
        moment = datetime.fromisoformat(date)
    except (TypeError, ValueError):
        return -float("inf")
    return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp() * 1000
