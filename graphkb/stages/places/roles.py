"""Homes and work places, from local time, each with its dates. `docs/places.md` gives the rules in words."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import date, timedelta

import numpy as np

from graphkb.core.arrays import Floats, Indices
from graphkb.core.sphere import distances
from graphkb.core.types import Row
from graphkb.stages.places.diary import Diary, Flags, diary_of

Period = tuple[date, date]

_LEAST_NIGHTS, _LEAST_WORKDAYS = 2, 3
_MANY_NIGHTS, _HALF_A_YEAR = 10, 180
HOLIDAY_DAYS = 28
"""One spell somewhere that is shorter than this is a holiday, unless it shows the signs of a move."""
_SAME_TOWN_M = 50_000.0
_BREAK_DAYS = 60


def find_roles(visits: Sequence[Row], said: Mapping[str, str]) -> dict[str, tuple[str, list[Period]]]:
    """Return the role and its periods for each place that has one. `said` is the person's word: home, work or none.

    The visits are one person's, with `place`, `start` and `end` in milliseconds, `utc_offset_min`, `assumed`, `lat`,
    `lon` and `category`.
    """
    diary = diary_of(visits, said)
    if not diary.places:
        return {}
    may_be = {role: np.array([[said.get(place, role) == role] for place in diary.places]) for role in diary.stated}
    shifts, sleeps = _night_shifts(diary, _won(diary, diary.night + 24 * diary.stated["home"], 1))
    # A receiver that is left on a desk looks like a night there.
    night = diary.night * ~(diary.by_day & ~sleeps.any(axis=1))[:, None]
    nights = (_won(diary, (night + 24 * diary.stated["home"]) * may_be["home"], 1) & ~shifts) | sleeps & may_be["home"]
    lived_in = ((night * ~shifts).sum(axis=1) > 0.22 * diary.all.sum(axis=1)) & ~diary.stated["work"].any(axis=1)
    day = (diary.day + 24 * diary.stated["work"]) * may_be["work"] * ~lived_in[:, None]
    working = _won(diary, day, 2) | shifts & may_be["work"]
    homes = list(_homes(diary, nights, working[_works(diary, working, shifts, on_weekdays=0.85)]))
    if homes:
        # A beach that someone goes to every day of a holiday is no work place.
        working &= ~np.delete(nights, homes, axis=0).any(axis=0)
    works = _works(diary, working, shifts, on_weekdays=0.5)
    roles = dict.fromkeys(works, ("work", working, works)) | dict.fromkeys(homes, ("home", nights, homes))
    for place, role in said.items():
        if role in may_be:
            roles[diary.places.index(place)] = role, diary.visited, []
    return {
        diary.places[place]: (role, _periods(diary.days, won, place, rivals))
        for place, (role, won, rivals) in roles.items()
    }


def _won(diary: Diary, hours: Floats, least: float) -> Flags:
    """For each day, the place with the most trusted hours, if it has enough."""
    return np.asarray((np.arange(len(hours))[:, None] == (hours * diary.trust).argmax(axis=0)) & (hours >= least))


def _night_shifts(diary: Diary, nights: Flags) -> tuple[Flags, Flags]:
    """The nights that are spent at work, and where the person then sleeps by day.

    Nearly all nights at such a place end early, and are followed by a day at one other. That has more of those days'
    hours, and nights of its own.
    """
    shifts, sleeps = np.zeros_like(nights), np.zeros_like(nights)
    by_day = _won(diary, diary.day, 4)
    for place in np.flatnonzero(nights.sum(axis=1) >= 3):
        own = nights[place]
        other = int(by_day[:, own].sum(axis=1).argmax())
        between = (diary.days >= diary.days[own][0] - 7) & (diary.days <= diary.days[own][-1] + 7)
        if (
            other != place
            and by_day[other, own].mean() >= 0.75
            and np.median(diary.day[place, own]) <= 1
            and diary.all[other, own].sum() > diary.all[place, own].sum()
            and (diary.night[other, between] >= 5).sum() >= own.sum() / 6
        ):
            shifts[place] = own
            sleeps[other] |= own
    return shifts, sleeps


def _works(diary: Diary, working: Flags, shifts: Flags, on_weekdays: float) -> list[int]:
    """`on_weekdays` is the least share of its days that a job by day must have from Monday to Friday."""
    least = np.where(shifts.any(axis=1), 0, on_weekdays)
    return [place for place, worked in enumerate(working) if _is_work(diary, place, worked, least[place])]


def _is_work(diary: Diary, place: int, worked: Flags, on_weekdays: float) -> bool:
    """Whether it has a fair share of the days, and more hours than a weekly club."""
    days = diary.days[worked]
    if len(days) < _LEAST_WORKDAYS or diary.stated["work"][place].any():
        return len(days) >= _LEAST_WORKDAYS
    tracked = np.searchsorted(diary.days, days[-1], side="right") - np.searchsorted(diary.days, days[0])
    regular = len(days) >= max(tracked / 10, min(8, len(diary.days) / 5))
    there = (diary.day[place] >= 1) | worked
    weekly_hours = diary.all[place, there].sum() / len(np.unique((diary.days[there] + 3) // 7))
    return bool(regular and weekly_hours >= 6 and diary.weekdays[worked].mean() >= on_weekdays)


def _homes(diary: Diary, nights: Flags, jobs: Flags) -> Iterator[int]:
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
        counted = np.append(0, np.cumsum(diary.trust[place, own]))
        many = (counted[np.searchsorted(days, days + _HALF_A_YEAR)] - counted[:-1]).max() >= _MANY_NIGHTS
        returned_to = spells >= 3 and len(days) >= max(6, slept.sum() / 5)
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
