"""A person's routine as terms that name no position, so that people in different cities can be compared."""

import math
from bisect import bisect
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

_HOUR_MS = 3_600_000
_WEEK_MS = 168 * _HOUR_MS
# Bounds, and what lies below, between and above them.
_AREAS = ([300.0, 1000.0], ["small", "medium", "large"])
_HOURS_A_VISIT = ([0.5, 2, 6], ["brief", "short", "long", "day-long"])
_VISITS_A_WEEK = ([0.5, 3], ["rare", "weekly", "daily"])


def routine(visits: Sequence[Mapping[str, Any]]) -> list[dict[str, Any]]:
    """Two halves of equal weight: where each hour of the week is spent, and visits by area, intensity and frequency."""
    timing: Counter[str] = Counter()
    kinds: Counter[str] = Counter()
    weeks = max(1.0, len({visit["start"] // (24 * _HOUR_MS) for visit in visits}) / 7)
    for visit in visits:
        start, end = (visit[name] + 60_000 * visit["utc_offset_min"] for name in ("start", "end"))
        for hour in range(start // _HOUR_MS, min(end, start + _WEEK_MS) // _HOUR_MS + 1):
            days = "weekend" if (hour // 24 + 3) % 7 >= 5 else "weekday"
            inside = min(end, (hour + 1) * _HOUR_MS) - max(start, hour * _HOUR_MS)
            # A check-in has no length, but still says when someone is out.
            timing[f"{days} {hour % 24:02}h at {visit['role'] or 'other places'}"] += max(inside, 60_000)
        measures = (visit["area_m"], (end - start) / _HOUR_MS, visit["frequency"] / weeks)
        area, length, often = (
            names[bisect(bounds, value)]
            for value, (bounds, names) in zip(measures, (_AREAS, _HOURS_A_VISIT, _VISITS_A_WEEK), strict=True)
        )
        kinds[f"{length} visits to a {area} {often} place"] += 1
    # Square roots, or the nights at home that everyone shares would drown what differs.
    weights = {term: math.sqrt(count / half.total()) for half in (timing, kinds) for term, count in half.items()}
    most = max(weights.values(), default=1.0)
    return [
        {"term": term, "weight": round(weight / most, 6)}
        for term, weight in sorted(weights.items(), key=lambda item: (-item[1], item[0]))
    ]
