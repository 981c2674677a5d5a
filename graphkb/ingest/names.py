"""When two names of people are one, and what is remembered of someone who is forgotten."""

import re
import unicodedata
from collections.abc import Iterable

from graphkb.core.types import Row
from graphkb.text.tags import retweeted


def loosely(name: str) -> str:
    """Return a name without what spreadsheets and typists change: its letter case, and the zeros around a number."""
    return re.sub(r"(?<!\d)0+(?=\d)|(?<=\d)\.0+$", "", unicodedata.normalize("NFKC", name).casefold())


class Spellings:
    """Finds a name among others, as it is or else loosely."""

    def __init__(self, names: Iterable[str]) -> None:
        self._names = set(names)
        self._loose: dict[str, list[str]] = {}
        for name in sorted(self._names):
            self._loose.setdefault(loosely(name), []).append(name)

    def __contains__(self, name: str) -> bool:
        return name in self._names

    def like(self, name: str) -> list[str]:
        """Return the name itself if it is among them, and else those that differ from it only loosely."""
        return [name] if name in self._names else self._loose.get(loosely(name), [])


def name_trace(name: str) -> str:
    """Return what stands for a person's name among the forgotten."""
    return f"name {loosely(name)}"


def account_trace(source: str | None, id_or_handle: str) -> str:
    """Return what stands for an account among the forgotten."""
    return f"account {source or ''}:{id_or_handle.removeprefix('@')}".casefold()


def reposted_traces(post: Row) -> list[str]:
    """Return what stands for the author whose words a repost repeats."""
    authors = filter(None, [post["author_reposted"], retweeted(post["text"] or "")]) if post["repost"] else ()
    return [account_trace(post["source"], author) for author in authors]
