"""Homes and work places, from local time, each with its dates. `docs/places.md` gives the rules in words."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from typing import Any

import numpy as np
from numpy.typing import NDArray

from graphkb.core.arrays import Floats, Indices
from graphkb.core.sphere import distances, to_points
from graphkb.core.types import Row

Period = tuple[date, date]
Flags = NDArray[np.bool_]

_DAY, _HOUR = 86_400, 3600
_LEAST_NIGHTS, _LEAST_WORKDAYS = 2, 3
_MANY_NIGHTS, _HALF_A_YEAR = 14, 180
HOLIDAY_DAYS = 28
"""One spell somewhere that is shorter than this is a holiday, unless it shows the signs of a move."""
_SAME_TOWN_M = 50_000.0
_BREAK_DAYS = 60


@dataclass(frozen=True)
class _Diary:
    """Hours at each place (a row) on each local day with a visit (a column)."""

    days: Indices
    all: Floats
    night: Floats
    day: Floats
    stated: dict[str, Flags]
    """Where and when a service called the place home, or work."""
    centres: Floats

    @property
    def weekdays(self) -> Flags:
        # Day 0 was a Thursday.
        return np.asarray((self.days + 3) % 7 < 5)


def find_roles(visits: Sequence[Row]) -> dict[str, tuple[str, list[Period]]]:
    """Return the role and its periods for each place that has one.

    The visits are one person's, with `place`, `start` and `end` in milliseconds, `utc_offset_min`, `lat`, `lon` and
    `category`.
    """
    places, diary = _diary(visits)
    if not places:
        return {}
    nights = _won(diary.night + 24 * diary.stated["home"], 1)
    shifts, sleeps = _night_shifts(diary, nights)
    nights = (nights & ~shifts) | sleeps
    by_day = _won((diary.day + 24 * diary.stated["work"]) * ~_mainly_nights(diary, shifts)[:, None], 2)
    working = by_day | shifts
    homes = list(_homes(diary, nights, working[_works(diary, working, shifts, on_weekdays=0.85)]))
    if homes:
        # A beach that someone goes to every day of a holiday is no work place.
        working &= ~np.delete(nights, homes, axis=0).any(axis=0)
    works = _works(diary, working, shifts, on_weekdays=0.5)
    roles = dict.fromkeys(works, ("work", working)) | dict.fromkeys(homes, ("home", nights))
    return {
        places[place]: (role, _periods(diary.days, won, place, homes if role == "home" else works))
        for place, (role, won) in roles.items()
    }


def _diary(visits: Sequence[Row]) -> tuple[list[str], _Diary]:
    def values(name: str) -> NDArray[Any]:
        return np.array([visit[name] for visit in visits])

    start, end = ((values(name) // 1000 + 60 * values("utc_offset_min")).astype(np.int64) for name in ("start", "end"))
    counts = np.maximum(end - 1, start) // _DAY - start // _DAY + 1
    visit = np.repeat(np.arange(len(visits)), counts)
    day = start[visit] // _DAY + np.arange(len(visit)) - np.repeat(np.cumsum(counts) - counts, counts)
    days, column = np.unique(day, return_inverse=True)
    names, first, place = np.unique(values("place"), return_index=True, return_inverse=True)
    says = {role: values("category") == role for role in ("home", "work")}
    # Most places are too slight for a role, and a table of them all would be large.
    weighty = np.bincount(place, end - start + _DAY * (says["home"] | says["work"]), len(names)) >= 4 * _HOUR
    row, kept = (np.cumsum(weighty) - 1)[place[visit]], weighty[place[visit]]

    def table(values: Floats | Flags) -> Floats:
        cells = np.bincount((row * len(days) + column)[kept], values[kept], weighty.sum() * len(days))
        return cells.astype(float).reshape(weighty.sum(), len(days))

    def hours(opens: int, closes: int) -> Floats:
        inside = np.minimum(end[visit], day * _DAY + closes * _HOUR) - np.maximum(
            start[visit], day * _DAY + opens * _HOUR
        )
        return table(np.maximum(inside, 0) / _HOUR)

    stated = {role: table(said[visit]) > 0 for role, said in says.items()}
    centres = to_points(values("lat")[first], values("lon")[first])[weighty]
    return names[weighty].tolist(), _Diary(days, hours(0, 24), hours(0, 6), hours(8, 18), stated, centres)


def _won(hours: Floats, least: float) -> Flags:
    """For each day, the place with the most hours, if those are enough."""
    return np.asarray((np.arange(len(hours))[:, None] == hours.argmax(axis=0)) & (hours >= least))


def _night_shifts(diary: _Diary, nights: Flags) -> tuple[Flags, Flags]:
    """The nights that are spent at work, and where the person then sleeps by day.

    Nearly all nights at such a place end early, and are followed by a day at one other. That has more of those days'
    hours, and nights of its own.
    """
    shifts, sleeps = np.zeros_like(nights), np.zeros_like(nights)
    by_day = _won(diary.day, 4)
    for place in np.flatnonzero(nights.sum(axis=1) >= 3):
        own = nights[place]
        other = int(by_day[:, own].sum(axis=1).argmax())
        between = (diary.days >= diary.days[own][0] - 7) & (diary.days <= diary.days[own][-1] + 7)
        if (
            other != place
            and by_day[other, own].mean() >= 0.75
            and np.median(diary.day[place, own]) <= 1
            and diary.all[other, own].sum() > diary.all[place, own].sum()
            and nights[other, between].sum() >= own.sum() / 6
        ):
            shifts[place] = own
            sleeps[other] |= own
    return shifts, sleeps


def _mainly_nights(diary: _Diary, shifts: Flags) -> Flags:
    """Whether a place has so much of the night that its daytime is that of a home."""
    slept = (diary.night * ~shifts).sum(axis=1)
    return np.asarray((slept > 0.22 * diary.all.sum(axis=1)) & ~diary.stated["work"].any(axis=1))


def _works(diary: _Diary, working: Flags, shifts: Flags, on_weekdays: float) -> list[int]:
    """`on_weekdays` is the least share of its days that a job by day must have from Monday to Friday."""
    least = np.where(shifts.any(axis=1), 0, on_weekdays)
    return [place for place, worked in enumerate(working) if _is_work(diary, place, worked, least[place])]


def _is_work(diary: _Diary, place: int, worked: Flags, on_weekdays: float) -> bool:
    """Whether it has a fair share of the days, and more hours than a weekly club."""
    days = diary.days[worked]
    if len(days) < _LEAST_WORKDAYS or diary.stated["work"][place].any():
        return len(days) >= _LEAST_WORKDAYS
    tracked = np.searchsorted(diary.days, days[-1], side="right") - np.searchsorted(diary.days, days[0])
    regular = len(days) >= max(tracked / 10, min(8, len(diary.days) / 5))
    there = (diary.day[place] >= 1) | worked
    weekly_hours = diary.all[place, there].sum() / len(np.unique((diary.days[there] + 3) // 7))
    return bool(regular and weekly_hours >= 6 and diary.weekdays[worked].mean() >= on_weekdays)


def _homes(diary: _Diary, nights: Flags, jobs: Flags) -> Iterator[int]:
    """The main home, and each place that is returned to, lived in for long, or moved to or from."""
    slept_at = np.flatnonzero(nights.sum(axis=1) >= _LEAST_NIGHTS).tolist()
    if not slept_at:
        return
    days_at = {place: diary.days[nights[place]] for place in slept_at}

    def claim(place: int) -> tuple[bool, int]:
        """In a short log, a holiday may have more nights than the home that was left and returned to."""
        first, last = days_at[place][[0, -1]]
        within = any(
            other[0] < first and other[-1] > last and not ((other > first) & (other < last)).any()
            for other in days_at.values()
        )
        return not within or last - first >= HOLIDAY_DAYS, len(days_at[place]) + 2 * jobs[:, nights[place]].sum()

    main, slept = max(slept_at, key=claim), nights.any(axis=0)
    for place, days in days_at.items():
        own = nights[place]
        spells = 1 + (np.diff(np.flatnonzero(own[slept])) > 1).sum()
        many = (np.searchsorted(days, days + _HALF_A_YEAR) - np.arange(len(days))).max() >= _MANY_NIGHTS
        returned_to = spells >= 3 and (many or len(days) >= max(6, slept.sum() / 5))
        lived_in = many and days[-1] - days[0] >= HOLIDAY_DAYS
        apart = days[0] > days_at[main][-1] or days[-1] < days_at[main][0]
        near = distances(diary.centres[place], diary.centres[main]) <= _SAME_TOWN_M
        working = jobs[:, own].sum(axis=1) >= _LEAST_WORKDAYS
        same_job = (working & jobs[:, nights[main]].any(axis=1)).any()
        moved = apart and (same_job or (near and len(days) >= 7) or (many and working.any()))
        if place == main or returned_to or lived_in or moved:
            yield place


def _periods(days: Indices, won: Flags, place: int, rivals: list[int]) -> list[Period]:
    """From the first day to the last, less each long break during which another place had the role."""
    own = np.flatnonzero(won[place])
    taken = np.cumsum(won[rivals].any(axis=0) & ~won[place])
    breaks = np.flatnonzero((np.diff(days[own]) > _BREAK_DAYS) & (np.diff(taken[own]) > 0)) + 1
    first_day = date(1970, 1, 1)
    return [
        (first_day + timedelta(int(run[0])), first_day + timedelta(int(run[-1]))) for run in np.split(days[own], breaks)
    ]
