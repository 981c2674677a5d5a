"""Home and work, from local time, each with its dates."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from datetime import date, timedelta
from itertools import groupby
from typing import Any

import numpy as np

_DAY, _HOUR = 86_400, 3600
# Each role's hours, how many of them a day must have, and how many such days a place needs.
_HOME, _WORK = (0, 6, 2, 2), (8, 18, 3, 3)
MOVE_COST = 10
"""A change of home or work must explain more days than this, so that a holiday is no move."""

Period = tuple[date, date]


def find_roles(visits: Iterable[Mapping[str, Any]]) -> dict[str, tuple[str, list[Period]]]:
    """Each visit has `place`, `start` and `end` in milliseconds, `utc_offset_min` and `category`."""
    visits = list(visits)
    homes = _periods(_days_won(visits, "home", *_HOME[:3]), _HOME[3])
    elsewhere = [visit for visit in visits if visit["place"] not in homes]
    # Day 0 was a Thursday.
    working_days = {day: place for day, place in _days_won(elsewhere, "work", *_WORK[:3]).items() if (day + 3) % 7 < 5}
    works = _periods(working_days, _WORK[3])
    return {
        place: (role, periods) for role, found in (("home", homes), ("work", works)) for place, periods in found.items()
    }


def _days_won(visits: list[Mapping[str, Any]], role: str, opens: int, closes: int, least: int) -> dict[int, str]:
    """For each local day, the place with the most time between those hours. A service's own word counts in full."""
    seconds: dict[int, dict[str, float]] = defaultdict(lambda: defaultdict(float))
    for visit in visits:
        start, end = (visit[name] / 1000 + 60 * visit["utc_offset_min"] for name in ("start", "end"))
        for day in range(int(start // _DAY), int(end // _DAY) + 1):
            inside = min(end, day * _DAY + closes * _HOUR) - max(start, day * _DAY + opens * _HOUR)
            seconds[day][visit["place"]] += _DAY if visit["category"] == role else max(inside, 0)
    best = {day: max(sorted(places), key=places.__getitem__) for day, places in sorted(seconds.items())}
    return {day: place for day, place in best.items() if seconds[day][place] >= least * _HOUR}


def _periods(winners: dict[int, str], least_days: int) -> dict[str, list[Period]]:
    """The run of places that agrees with the most days, less MOVE_COST for each change (Viterbi)."""
    places = sorted(set(winners.values()))
    if not places:
        return {}
    scores, came_from = np.zeros(len(places)), []
    for place in winners.values():
        leader = int(scores.argmax())
        stays = scores >= scores[leader] - MOVE_COST
        came_from.append(np.where(stays, np.arange(len(places)), leader))
        scores = np.maximum(scores, scores[leader] - MOVE_COST)
        scores[places.index(place)] += 1
    path, current = [], int(scores.argmax())
    for before in reversed(came_from):
        path.append(places[current])
        current = int(before[current])
    periods = defaultdict(list)
    for place, run in groupby(zip(reversed(path), winners, strict=True), key=lambda pair: pair[0]):
        days = [day for _, day in run if winners[day] == place]
        if len(days) >= least_days:
            periods[place].append((date(1970, 1, 1) + timedelta(days[0]), date(1970, 1, 1) + timedelta(days[-1])))
    return dict(periods)
