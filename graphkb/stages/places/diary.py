"""One person's hours at each place on each local day."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from graphkb.core.arrays import Floats, Indices
from graphkb.core.sphere import to_points
from graphkb.core.types import Row
from graphkb.stages.places.assumed import spans_of

Flags = NDArray[np.bool_]
_DAY, _HOUR = 86_400, 3600


@dataclass(frozen=True)
class Diary:
    """Each table has a row for each place, and a column for each day with a visit."""

    places: list[str]
    days: Indices
    visited: Flags
    all: Floats
    night: Floats
    day: Floats
    trust: Floats
    """What those hours count for: 1 if they were seen, and a half if they are assumed."""
    stated: dict[str, Flags]
    """Where and when a service called the place home, or work."""
    centres: Floats
    by_day: Flags
    """Whether each place is more often reached in the morning than left, and hardly a night there was seen."""

    @property
    def weekdays(self) -> Flags:
        """Whether each day is one from Monday to Friday. Day 0 was a Thursday."""
        return np.asarray((self.days + 3) % 7 < 5)


def diary_of(visits: Sequence[Row], always: Collection[str] = ()) -> Diary:
    """Leave out the places that are too slight for a role, of which there are many, unless they are wanted `always`."""

    def values(name: str) -> NDArray[Any]:
        return np.array([visit[name] for visit in visits])

    start, end = ((values(name) // 1000 + 60 * values("utc_offset_min")).astype(np.int64) for name in ("start", "end"))
    names, first, place = np.unique(values("place"), return_index=True, return_inverse=True)
    says = {role: values("category") == role for role in ("home", "work")}
    weighty = np.bincount(place, end - start + _DAY * (says["home"] | says["work"]), len(names)) >= 4 * _HOUR
    weighty |= np.isin(names, list(always))
    spans = [(row, *span) for row, visit in enumerate(visits) for span in spans_of(visit["assumed"], start[row])]
    whole, assumed = _by_day(np.arange(len(visits)), start, end), _by_day(*np.array(spans, np.int64).reshape(-1, 3).T)
    days = np.unique(whole[1])

    def table(parts: Indices, amounts: Floats | Flags) -> Floats:
        cells = (np.cumsum(weighty) - 1)[place[parts[0]]] * len(days) + np.searchsorted(days, parts[1])
        kept = weighty[place[parts[0]]]
        sums = np.bincount(cells[kept], amounts[kept], weighty.sum() * len(days))
        return sums.astype(float).reshape(weighty.sum(), len(days))

    def hours(parts: Indices, opens: int, closes: int) -> Floats:
        return table(parts, np.diff(np.clip(parts[2:] / _HOUR, opens, closes), axis=0)[0])

    def mornings(moments: Indices, since: int) -> Floats:
        return np.bincount(place, (moments // _HOUR - since) % 24 < 8, len(names))[weighty].astype(float)

    everything, night = hours(whole, 0, 24), hours(whole, 0, 6)
    return Diary(
        names[weighty].tolist(),
        days,
        table(whole, np.ones(whole.shape[1])) > 0,
        everything,
        night,
        hours(whole, 8, 18),
        1 - hours(assumed, 0, 24) / np.maximum(2 * everything, 1e-6),
        {role: table(whole, said[whole[0]]) > 0 for role, said in says.items()},
        to_points(values("lat")[first], values("lon")[first])[weighty],
        (mornings(start, 6) > mornings(end, 5))
        & ((night - hours(assumed, 0, 6) >= 1).sum(axis=1) < 0.1 * (night >= 1).sum(axis=1)),
    )


def _by_day(visits: Indices, start: Indices, end: Indices) -> Indices:
    """Cut spans at midnight. Rows are each part's visit and day, and the span's two ends on that day's clock."""
    counts = np.maximum(end - 1, start) // _DAY - start // _DAY + 1
    span = np.repeat(np.arange(len(start)), counts)
    day = start[span] // _DAY + np.arange(len(span)) - np.repeat(np.cumsum(counts) - counts, counts)
    return np.array([visits[span], day, start[span] - day * _DAY, end[span] - day * _DAY])
