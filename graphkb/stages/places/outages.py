"""Silence from a logger that otherwise reports all the time. It was off, so only habit tells where the person was."""

import dataclasses

import numpy as np
from numpy.typing import NDArray
from scipy.spatial import KDTree

from graphkb.core.arrays import Floats, Indices
from graphkb.core.sphere import to_degrees
from graphkb.stages.places.habits import LONG_S
from graphkb.stages.places.track import Stays

_SAME_PLACE_M = 150.0
_ELSEWHERE_M = 1000.0
_OVER_A_NIGHT_S = 14 * 3600.0
_AROUND_S = 14 * 86_400.0
_SLOT_S = 900
_SLOTS = 86_400 // _SLOT_S
_NIGHT = np.r_[21 * 4 : _SLOTS, : 7 * 4]
_ASLEEP = 3 * 4
"""These are slots of solar time, which needs no time zone."""


def without_outages(stays: Stays, talkative: NDArray[np.bool_], gap_s: Floats) -> Stays:
    """Shorten and split the stays of a logger that is `talkative` at rest. `gap_s` is each one's longest gap."""
    unusual = talkative & (stays.end - stays.seen_until > np.maximum(LONG_S, 3 * np.minimum(gap_s, LONG_S)))
    cut_off = np.flatnonzero(unusual & (stays.resumes_at > _ELSEWHERE_M))
    doubtful = np.flatnonzero(talkative & (gap_s > _OVER_A_NIGHT_S))
    if not len(cut_off) + len(doubtful):
        return stays
    known_until = stays.end.copy()
    known_until[cut_off] = stays.seen_until[cut_off]
    routine = _Routine(dataclasses.replace(stays, end=known_until))
    ends = stays.end.copy()
    ends[cut_off] = np.minimum(ends[cut_off], [routine.end_of(stay) for stay in cut_off.tolist()])
    away = [stay for stay in doubtful.tolist() if not routine.sleeps_at(stay)]
    return _split(dataclasses.replace(stays, end=ends), away)


class _Routine:
    """Where the person is at each time of day."""

    def __init__(self, stays: Stays) -> None:
        self._stays, self._tree, self._seen_until = stays, KDTree(stays.centres), stays.seen_until
        self._solar_s = np.round(to_degrees(stays.centres)[1] / 15) * 3600
        first, last = ((np.array([stays.start, stays.end]) + self._solar_s) // _SLOT_S).astype(np.int64)
        slots = np.arange(_SLOTS)
        self._days = (last[:, None] - slots) // _SLOTS - (first[:, None] - 1 - slots) // _SLOTS

    def _at(self, point: Floats) -> Indices:
        return np.array(self._tree.query_ball_point(point, _SAME_PLACE_M), np.int64)

    def end_of(self, stay: int) -> float:
        """A working day ends when others did, a night at home lasts until morning, and a stop ends at once."""
        stays, silent_from = self._stays, self._seen_until[stay]
        days = self._days[self._at(stays.centres[stay])].sum(axis=0)
        usual = days >= max(1, days.max() / 3) if days.max() > 1 else np.zeros(_SLOTS, np.bool_)
        slot = int((silent_from + self._solar_s[stay]) // _SLOT_S + 1) % _SLOTS
        # Whoever settles somewhere at night sleeps there, unless they turn up where they usually sleep.
        woke_at = self._at(stays.track.points[stays.last[stay] + 1])
        if slot in _NIGHT and silent_from - stays.start[stay] >= LONG_S and not self._days[woke_at, _ASLEEP].any():
            usual[_NIGHT] = True
        return float(silent_from + _SLOT_S * (1 / 3 + np.append(np.roll(usual, -slot), False).argmin()))

    def sleeps_at(self, stay: int) -> bool:
        """Whether a fair share of the nights in the weeks around a stay are spent at its place."""
        around = np.abs(self._stays.start - self._stays.start[stay]) <= _AROUND_S
        there = self._at(self._stays.centres[stay])
        return bool(self._days[there[around[there]], _ASLEEP].sum() >= self._days[around, _ASLEEP].sum() / 3)


def _split(stays: Stays, chosen: list[int]) -> Stays:
    """Cut these stays at each gap that is longer than a night."""
    seconds = stays.track.seconds
    gaps = np.flatnonzero(np.diff(seconds) > _OVER_A_NIGHT_S)
    owner = np.searchsorted(stays.first, gaps, side="right") - 1
    inside = np.isin(owner, chosen) & (gaps < stays.last[owner])
    gaps, owner = gaps[inside], owner[inside]
    return Stays(
        stays.track,
        np.insert(stays.first, owner + 1, gaps + 1),
        np.insert(stays.last, owner, gaps),
        np.insert(stays.start, owner + 1, seconds[gaps + 1]),
        np.insert(stays.end, owner, seconds[gaps] + _SLOT_S / 3),
        np.insert(stays.centres, owner, stays.centres[owner], axis=0),
    )
