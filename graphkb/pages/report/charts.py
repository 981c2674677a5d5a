"""The geometry of the report's charts. The template draws them, and escapes every text."""

import math
from collections.abc import Sequence
from datetime import date
from typing import Any

import numpy as np
import polars as pl

from graphkb.core.types import Row

WIDTH = 520
_PERIODS = [(120, "1w", "%d %b"), (1500, "1mo", "%b %Y"), (4500, "1q", "%b %Y"), (math.inf, "1y", "%Y")]
_WORDS_A_TOPIC = 6


def timeline(days: Sequence[Row], topics: Sequence[str]) -> dict[str, Any] | None:
    """For each topic, its share of the posts in each period."""
    if not days:
        return None
    frame = pl.DataFrame(days).with_columns(pl.col("day").cast(pl.Date))
    first, last = frame["day"].sort()[[0, -1]]
    _, every, spelling = next(period for period in _PERIODS if (last - first).days < period[0])
    frame = frame.with_columns(pl.col("day").dt.truncate(every))
    totals: dict[date, int] = dict(frame.group_by("day").agg(pl.col("posts").sum()).iter_rows())
    counts = {
        (topic, day): posts
        for topic, day, posts in frame.group_by("topic", "day").agg(pl.col("posts").sum()).iter_rows()
    }
    periods = pl.date_range(min(totals), max(totals), every, eager=True).to_list()
    rows = [
        {
            "topic": topic,
            "bars": [
                (f"{day:{spelling}}", counts.get((topic, day), 0), counts.get((topic, day), 0) / totals.get(day, 1))
                for day in periods
            ],
        }
        for topic in topics
    ]
    unit = {"1w": "week", "1mo": "month", "1q": "quarter", "1y": "year"}[every]
    return {"rows": rows, "unit": unit, "first": f"{periods[0]:{spelling}}", "last": f"{periods[-1]:{spelling}}"}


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
        if value < 3.4 * max(place["frequency"] for place in places)
    ]
    up = [
        value
        for value in (0.1, 1, 10, 100, 1000, 10_000, 100_000)
        if value < 10 * max(1, *(place["intensity_s"] / 3600 for place in places))
    ]

    def x(visits: float) -> float:
        return round(75 + 415 * math.log(visits) / math.log(max(across[-1], 3)), 1)

    def y(hours: float) -> float:
        return round(280 - 255 * math.log(max(hours, 0.1) * 10) / math.log(up[-1] * 10), 1)

    dots = [
        place
        | {
            "x": x(place["frequency"]),
            "y": y(place["intensity_s"] / 3600),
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
    """Keep the labels of the foremost dots, where they do not run into each other."""
    shown: list[Row] = []
    for dot in dots:
        if dot["label"] and all(abs(dot["x"] - each["x"]) > 95 or abs(dot["y"] - each["y"]) > 18 for each in shown):
            shown.append(dot)
    return [dot | {"label": dot["label"] if dot in shown else None} for dot in reversed(dots)]


def week_of_posts(rows: Sequence[Row]) -> list[list[float]] | None:
    """Return posts by weekday and hour as shares of the busiest hour, or None if there are none."""
    grid = np.zeros((7, 24))
    for row in rows:
        grid[row["weekday"], row["hour"]] += row["posts"]
    return (grid / grid.max()).round(2).tolist() if rows else None


def week_away(visits: pl.DataFrame) -> list[list[float]] | None:
    """For each hour of the week, the share of the visited time that is spent anywhere but at home."""
    hour = (pl.col("start", "end").dt.epoch("s") + 60 * pl.col("utc_offset_min") + 1800) // 3600
    hours = (
        visits.select(hour, away=pl.col("role").ne_missing("home"))
        .select("away", hour=pl.int_ranges("start", "end"))
        .explode("hour")
    )
    shares = hours.drop_nulls().group_by((pl.col("hour") + 72) % 168).agg(pl.col("away").mean())
    grid = np.zeros(168)
    grid[shares["hour"].to_numpy()] = shares["away"].to_numpy()
    return grid.reshape(7, 24).round(2).tolist() if len(shares) else None
