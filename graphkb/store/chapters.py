"""A person's log in chapters, so that work on it resumes from the earliest one that has changed.

A chapter is a fixed number of days with fixes. What is found in it rests on the records up to a margin after its end,
and on no later one. So once the log has passed that margin, the chapter is closed, and its results are kept in a file.
All of that depends on the records alone, and not on the order in which they came.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import polars as pl

from graphkb.core.hashing import key_of
from graphkb.core.paths import replacing
from graphkb.store.files import HomeFile
from graphkb.store.fixes import logged_days
from graphkb.store.home import Home


class Chapter(NamedTuple):
    """The time after `since` and up to `until`, in seconds. The default is a whole log."""

    since: float = -math.inf
    until: float = math.inf
    key: str | None = None
    """A hash of all that its results rest on. The last chapter is open, and has none."""


@dataclass(frozen=True)
class Chapters:
    """How one stage cuts logs. Its results are rows with their chapter's key in the column `chapter`."""

    file: HomeFile
    days: int
    margin_s: float
    method: str
    """It changes when the same records give other results."""

    def resume(
        self, home: Home, user: str, others: Sequence[pl.DataFrame], choices: object = None
    ) -> tuple[list[pl.DataFrame], list[Chapter]]:
        """Return the stored results that still hold, if any, and the chapters after them.

        `others` are the records that count beside fixes. The first column of each is a time in seconds. `choices`
        stands for whatever counts at all times.
        """
        chapters, file = self._cut(logged_days(home, user), others, choices), home.file(self.file, user=user)
        keys = [chapter.key for chapter in chapters[:-1]]
        if file.exists() and len(kept := pl.read_parquet(file, glob=False).filter(pl.col("chapter").is_in(keys))):
            return [kept], chapters[keys.index(kept["chapter"][-1]) + 1 :]
        return [], chapters

    def keep(self, home: Home, user: str, results: pl.DataFrame) -> None:
        """Store those of all of a user's results that are in closed chapters."""
        if (closed := results.drop_nulls("chapter")).is_empty():
            home.file(self.file, user=user).unlink(missing_ok=True)
            return
        with replacing(home.new_file(self.file, user=user)) as partial:
            closed.write_parquet(partial, compression="lz4", statistics=False)

    def _cut(self, days: pl.DataFrame, others: Sequence[pl.DataFrame], choices: object) -> list[Chapter]:
        starts = days["time"].to_numpy()
        ends = starts[self.days :: self.days]
        ends = ends[ends + self.margin_s <= starts[-1:].sum()]
        if not len(ends):
            return [Chapter()]
        times = np.concatenate([each.to_series().to_numpy() for each in (days, *others)])
        digests = np.concatenate([each.hash_rows().to_numpy() for each in (days, *others)])
        order = np.argsort(times)
        sums = np.cumsum(digests[order])[np.searchsorted(times[order], ends + self.margin_s) - 1]
        keys = [
            key_of(self.method, choices, end, total) for end, total in zip(ends.tolist(), sums.tolist(), strict=True)
        ]
        return list(map(Chapter, [-math.inf, *ends.tolist()], [*ends.tolist(), math.inf], [*keys, None]))


def between(records: pl.DataFrame, since: float, until: float) -> pl.DataFrame:
    """Return the records from one time in seconds to just before another. They are in order of `time`."""
    first, after = np.searchsorted(records["time"].to_physical().to_numpy(), [_micros(since), _micros(until)]).tolist()
    return records.slice(first, after - first)


def _micros(seconds: float) -> int:
    return int(np.clip(seconds * 1e6, -(2.0**62), 2.0**62))
