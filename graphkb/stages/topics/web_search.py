"""Finding web pages for a post on a SearXNG server: the thesis's online source. The post's words are sent to it."""

from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from typing import Any
from urllib.parse import urlsplit

import requests

from graphkb.core.downloads import user_agent
from graphkb.core.errors import GraphkbError
from graphkb.core.progress import Reporter
from graphkb.core.types import Row
from graphkb.stages.post import Post
from graphkb.stages.topics.news import DOCUMENTS, MOST_WORDS, Item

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
        reporter.note(f"The texts' words are sent to {self._host}, which passes them on to its search engines.")

    def items(self, posts: Sequence[Post]) -> Iterator[list[tuple[Post, list[Item]]]]:
        """Yield each post with its best pages, but for those that are known to be later than the post."""
        for post in posts:
            if (query := " ".join(post.words[:MOST_WORDS])) not in self._answers:
                self._answers[query] = self._ask(query)
            pages = [page for time, page in self._answers[query] if post.time is None or time <= post.time]
            yield [(post, pages[:DOCUMENTS])]

    def _ask(self, query: str) -> list[tuple[float, Item]]:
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
            return [_page(result) for result in reply.json()["results"]]
        except (ValueError, LookupError, TypeError, AttributeError) as error:
            raise GraphkbError(f"{self._host} does not answer as a SearXNG server does") from error


def _page(result: Row) -> tuple[float, Item]:
    title, text = (str(result.get(name) or "")[:_MOST_CHARS] for name in ("title", "content"))
    time = _milliseconds(result.get("publishedDate"))
    return time, Item(key=str(result.get("url")), title=title, text=text, score=0.0)


def _milliseconds(date: Any) -> float:
    try:
        moment = datetime.fromisoformat(date)
    except (TypeError, ValueError):
        return -float("inf")
    return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp() * 1000
