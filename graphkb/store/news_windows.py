"""Which news lies in the days before a post, so that new items leave the posts of other times alone."""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Collection, Iterable

from graphkb.core.hashing import digest_of

DAY_MS = 86_400_000


def pack_days(days: Collection[int]) -> str | None:
    """Return some days since 1970 as a short text: the first, and a bit for each from then on."""
    if not days:
        return None
    first = min(days)
    return f"{first}:{sum(1 << day - first for day in days):x}"


def pack_news(digests: Iterable[tuple[int, int]]) -> str | None:
    """Return each day that has news, with the digest of its items, as a text."""
    return " ".join(f"{day}:{digest}" for day, digest in sorted(digests)) or None


class NewsWindows:
    """The news of each day, from `pack_news`, and how many days a post looks back."""

    def __init__(self, packed: str | None, news_days: float) -> None:
        self._entries = (packed or "").split()
        self._days = [int(entry.partition(":")[0]) for entry in self._entries]
        self._reach = math.ceil(news_days)

    def __bool__(self) -> bool:
        return bool(self._days)

    def of_day(self, day: int) -> int | None:
        """Return a digest of the news that a post of this day may draw on, or None if there is none."""
        entries = self._entries[bisect_left(self._days, day - self._reach) : bisect_right(self._days, day)]
        return digest_of(*entries) if entries else None

    def of_days(self, packed: str | None) -> int | None:
        """Return the same for the posts of several days, from `pack_days`."""
        if not (packed and self._days):
            return None
        first, _, number = packed.partition(":")
        bits, starts = f"{int(number, 16):b}"[::-1], (day - int(first) for day in self._days)
        entries = [
            entry
            for entry, start in zip(self._entries, starts, strict=True)
            if "1" in bits[max(start, 0) : max(start + self._reach + 1, 0)]
        ]
        return digest_of(*entries) if entries else None
