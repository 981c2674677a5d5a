"""The geometry of the charts. The templates draw them, and escape every text."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from functools import cached_property
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import ArrayLike, NDArray

from graphkb.core.types import Row

WIDTH = 520
WHEREABOUTS = ("home", "work", "elsewhere", "travel")
_WEEK_S, _THURSDAY_S = 168 * 3600, 72 * 3600
"""Time is counted from a Thursday."""
_WORDS_A_TOPIC = 6
# The longest span in days for which each unit serves, and its name in polars.
_UNITS = {
    "day": (62, "1d"),
    "week": (420, "1w"),
    "month": (1850, "1mo"),
    "quarter": (5500, "1q"),
    "year": (math.inf, "1y"),
}


@dataclass(frozen=True)
class Calendar:
    """A span of days, cut into some sixty periods at most."""

    first: date
    last: date
    unit: str

    @classmethod
    def of(cls, days: pl.Series) -> "Calendar | None":
        """Return the calendar that covers some days, or None if there are none."""
        if days.is_empty():
            return None
        first, last = days.to_frame("day").select(first=pl.min("day"), last=pl.max("day")).row(0)
        return cls(first, last, next(unit for unit, (most, _) in _UNITS.items() if (last - first).days < most))

    @cached_property
    def periods(self) -> list[Row]:
        """Each period's `start`, its `label`, and its part from `since` to `until` that lies in the span."""
        _, every = _UNITS[self.unit]
        starts = pl.date_range(pl.Series([self.first]).dt.truncate(every)[0], self.last, every, eager=True).to_list()
        ends = [start - timedelta(1) for start in starts[1:]] + [self.last]
        return [
            {"start": start, "since": (since := max(start, self.first)), "until": end, "label": _spelled(since, end)}
            for start, end in zip(starts, ends, strict=True)
        ]

    def series(self, rows: pl.DataFrame, value: pl.Expr) -> list[float]:
        """Return a measure of some rows, which have a `day`, for each period."""
        values = dict(rows.group_by(pl.col("day").dt.truncate(_UNITS[self.unit][1])).agg(value).iter_rows())
        return [values.get(period["start"], 0) for period in self.periods]


def _spelled(first: date, last: date) -> str:
    """Some days, as whole years or months if they are that. What both ends share is said once."""
    ends = [[str(day.day), f"{day:%b}", str(day.year)] for day in (first, last)]
    after = last + timedelta(1)
    whole = (first.day == after.day == 1) * (1 + (first.month == after.month == 1))
    start, end = (each[whole:] for each in ends)
    while start and start[-1] == end[len(start) - 1]:
        start.pop()
    return " ".join([*start, *["to"] * bool(start), *end])


def network(pairs: Sequence[Row], topics: Sequence[str]) -> dict[str, Any] | None:
    """Topics on an inner ring, and around them the words that set each apart."""
    uses: dict[str, dict[str, int]] = {}
    for pair in pairs:
        uses.setdefault(pair["word"], {})[pair["topic"]] = pair["posts"]
    own: dict[str, list[str]] = {topic: [] for topic in topics}
    for word, counts in sorted(
        uses.items(), key=lambda item: (-(max(item[1].values()) ** 2) / sum(item[1].values()), item[0])
    ):
        if len(word) <= 14 and len(words := own[max(sorted(counts), key=counts.__getitem__)]) < _WORDS_A_TOPIC:
            words.append(word)
    own = {topic: words for topic, words in own.items() if words}
    slots, slot = sum(len(words) + 1 for words in own.values()), 0
    hubs = {}
    leaves: dict[str, tuple[str, float]] = {}
    for topic, words in own.items():
        angles = [2 * math.pi * (slot + step + 1) / slots - math.pi / 2 for step in range(len(words))]
        hubs[topic] = _on_ring(sum(angles) / len(angles), 82 if len(own) > 1 else 0)
        leaves |= {word: (topic, angle) for word, angle in zip(words, angles, strict=True)}
        slot += len(words) + 1
    most = max((count for word in leaves for count in uses[word].values()), default=0)
    links = [
        {
            "a": hubs[topic],
            "b": _on_ring(angle, 155),
            "topic": topic,
            "width": round(0.5 + 3 * math.sqrt(count / most), 1),
        }
        for word, (_, angle) in leaves.items()
        for topic, count in sorted(uses[word].items())
        if topic in hubs and count >= 0.2 * max(uses[word].values())
    ]
    spokes = [
        {
            "text": word,
            "topic": topic,
            "at": _on_ring(angle, 155),
            "turn": round(math.degrees(angle), 1),
            "left": math.cos(angle) < 0,
        }
        for word, (topic, angle) in leaves.items()
    ]
    return {"hubs": hubs, "links": links, "words": spokes} if leaves else None


def _on_ring(angle: float, radius: float) -> tuple[float, float]:
    return round(WIDTH / 2 + radius * math.cos(angle), 1), round(WIDTH / 2 + radius * math.sin(angle), 1)


def feature_space(places: Sequence[Row]) -> dict[str, Any]:
    """The thesis's Figure 7.9 in a plane: frequency across and intensity up, on log scales, with area as size."""
    across = [
        value
        for value in (1, 3, 10, 30, 100, 300, 1000, 3000)
        if value < 3.4 * max(place["visits"] for place in places)
    ]
    up = [
        value
        for value in (0.1, 1, 10, 100, 1000, 10_000, 100_000)
        if value < 10 * max(1, *(place["hours"] for place in places))
    ]

    def x(visits: float) -> float:
        return round(75 + 415 * math.log(visits) / math.log(max(across[-1], 3)), 1)

    def y(hours: float) -> float:
        return round(280 - 255 * math.log(max(hours, 0.1) * 10) / math.log(up[-1] * 10), 1)

    dots = [
        place
        | {
            "x": x(place["visits"]),
            "y": y(place["hours"]),
            "r": round(3 + math.sqrt(min(place["area_m"], 3000)) / 2.5, 1),
        }
        for place in places
    ]
    return {
        "dots": labelled(dots),
        "across": [(value, x(value)) for value in across],
        "up": [(f"{value:,g}", y(value)) for value in up],
    }


def labelled(dots: list[Row]) -> list[Row]:
    """Keep the labels of the foremost dots, where they do not run into each other. Each is moved into the picture."""
    shown: list[Row] = []
    for dot in dots:
        label = (dot["label"] or "").removeprefix("place ")
        label = label if len(label) <= 28 else f"{label[:27]}…"
        half = 4 * len(label)
        x = min(max(dot["x"], 30 + half), WIDTH - half)
        clear = all(
            abs(x - each["label_x"]) > half + 4 * len(each["label"]) or abs(dot["y"] - each["y"]) > 18
            for each in shown
            if each["label"]
        )
        shown.append(dot | {"label": label if clear else None, "label_x": x})
    return shown[::-1]


def week_of_posts(rows: Sequence[Row]) -> list[list[int]] | None:
    """Return the number of posts by weekday and hour, or None if there are none."""
    grid = np.zeros((7, 24), int)
    for row in rows:
        grid[row["weekday"] - 1, row["hour"]] += row["posts"]
    return grid.tolist() if rows else None


Span = tuple[int, int, str, Sequence[int]]
"""A start and an end in local seconds, one of `WHEREABOUTS`, and the starts and ends of what is assumed of it."""


def week_of_whereabouts(people: Sequence[Sequence[Span]], period: tuple[date, date]) -> list[list[list[float]]] | None:
    """For each weekday and hour, the share of its time that is seen, and that is assumed, in each of `WHEREABOUTS`.

    The rest is not known. What counts of the period is each person's weeks with a span, from their first day to their
    last. An hour that never counts has no shares.
    """
    opens, closes = (86_400 * (day - date(1970, 1, 1)).days for day in (period[0], period[1] + timedelta(1)))
    seconds, possible = np.zeros((168, len(WHEREABOUTS), 2)), np.zeros(168)
    for spans in filter(None, ([span for span in spans if span[1] > span[0]] for spans in people)):
        for column, kind in enumerate(WHEREABOUTS):
            own = [span for span in spans if span[2] == kind]
            assumed = [min(max(edge, start), end) for start, end, _, edges in own for edge in edges]
            whole, unseen = (_in_hours(np.clip(each, opens, closes)) for each in ([span[:2] for span in own], assumed))
            seconds[:, column] += np.column_stack([whole - unseen, unseen])
        edges = np.array([span[:2] for span in spans])
        weeks = {week for first, last in (edges - [0, 1] + _THURSDAY_S) // _WEEK_S for week in range(first, last + 1)}
        counted = (np.array(list(weeks))[:, None] + [0, 1]) * _WEEK_S - _THURSDAY_S
        possible += _in_hours(
            counted.clip(max(opens, edges.min() // 86_400 * 86_400), min(closes, -(-edges.max() // 86_400) * 86_400))
        )
    # Visits that a service reports may overlap.
    whole = np.maximum(np.maximum(possible, seconds.sum(axis=(1, 2))), 1)
    shares = (seconds.reshape(168, -1) / whole[:, None]).round(4)
    cells: list[list[float]] = [row if hours else [] for row, hours in zip(shares.tolist(), possible, strict=True)]
    return [cells[day * 24 : day * 24 + 24] for day in range(7)] if seconds.any() else None


def week_of_checkins(people: Sequence[Sequence[Span]]) -> list[list[int]] | None:
    """Return the number of visits with no length by weekday and hour, or None if there are none."""
    hours = [(span[0] + _THURSDAY_S) % _WEEK_S // 3600 for spans in people for span in spans if span[0] == span[1]]
    return np.bincount(hours, minlength=168).reshape(7, 24).tolist() if hours else None


def _in_hours(edges: ArrayLike) -> NDArray[np.int64]:
    """The seconds that spans have in each hour of the week, given their starts and ends in turn."""
    starts, ends = np.asarray(edges, np.int64).reshape(-1, 2).T

    def until(moments: NDArray[np.int64]) -> NDArray[np.int64]:
        weeks, rest = np.divmod(moments + _THURSDAY_S, _WEEK_S)
        return np.asarray(weeks.sum() * 3600 + np.clip(rest[:, None] - 3600 * np.arange(168), 0, 3600).sum(axis=0))

    return until(ends) - until(starts)
