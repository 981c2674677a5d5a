"""Where the logger may have been off, a stay lasts only as long as the person's other stays there do."""

import dataclasses
import math

import numpy as np
from numpy.typing import NDArray
from scipy.spatial import KDTree

from graphkb.core.arrays import Floats
from graphkb.core.sphere import distances, to_degrees
from graphkb.stages.places.habits import LONG_S, wakes_within_m
from graphkb.stages.places.track import Stays

_HOUR, _DAY = 3600.0, 86_400.0
OFF_S = 20 * _HOUR
"""A silence this long is more than any night or working day."""
_TRUSTED_S = np.array([[OFF_S, 4 * _HOUR], [14 * _HOUR, LONG_S]])
"""Of a logger that is silent at rest, and of one that is not: if it wakes at the same spot, and if elsewhere."""
_SAME_PLACE_M = 200.0
_SAME_HOUR_S = 3 * _HOUR
_ASLEEP_H, _MORNING_H, _NOON_H, _EVENING_H = 4, 8, 12, (17, 21)
"""In solar time, which needs no time zone. The evening begins later for a logger that should not be silent then."""


def by_routine(stays: Stays, talkative: NDArray[np.bool_]) -> Stays:
    """Shorten and split the stays that rest on a doubtful silence. `talkative` is the logger's habit at each."""
    if not len(stays):
        return stays
    parts, owner = _split(stays, _TRUSTED_S[talkative.astype(int), 0])
    talks, elsewhere = talkative[owner].astype(int), parts.resumes_at > wakes_within_m(stays)
    doubtful = parts.end - parts.seen_until > _TRUSTED_S[talks, elsewhere.astype(int)]
    routine, ends = _Routine(parts, doubtful), parts.end.copy()
    for part in np.flatnonzero(doubtful).tolist():
        if elsewhere[part] or routine.leaves_for_the_night(part):
            ends[part] = min(ends[part], routine.end_of(part, talks[part]))
    closes = np.append((np.diff(owner) > 0) | (ends < parts.end)[:-1], True)
    opens = np.roll(closes, 1)
    return Stays(
        stays.track, parts.first[opens], parts.last[closes], parts.start[opens], ends[closes], parts.centres[opens]
    )


def _split(stays: Stays, longest_s: Floats) -> tuple[Stays, NDArray[np.int64]]:
    """Cut each stay at the end of every longer gap between its fixes. Also return which stay each part is of."""
    seconds = stays.track.seconds
    gaps = np.flatnonzero(np.diff(seconds) > longest_s.min())
    owner = np.searchsorted(stays.first, gaps, side="right") - 1
    inside = (owner >= 0) & (gaps < stays.last[owner]) & (seconds[gaps + 1] - seconds[gaps] > longest_s[owner])
    gaps, owner = gaps[inside], owner[inside]
    whole = np.insert(np.arange(len(stays)), owner, owner)
    first, last = np.insert(stays.first, owner + 1, gaps + 1), np.insert(stays.last, owner, gaps)
    start, end = np.insert(stays.start, owner + 1, seconds[gaps + 1]), np.insert(stays.end, owner, seconds[gaps + 1])
    return Stays(stays.track, first, last, start, end, stays.centres[whole]), whole


class _Routine:
    """What the stays that are not in doubt say of a person's places."""

    def __init__(self, stays: Stays, doubtful: NDArray[np.bool_]) -> None:
        self._stays = dataclasses.replace(stays, end=np.where(doubtful, stays.seen_until, stays.end))
        self._tree, self._ended, self._latest = KDTree(stays.centres), ~doubtful, stays.end
        self._solar_s = to_degrees(stays.centres)[1] / 15 * _HOUR
        self._seconds = self._stays.end - stays.start
        self._overnight = self._next(_ASLEEP_H, stays.start, self._solar_s) < self._stays.end
        self._beds = stays.centres[self._overnight]

    @staticmethod
    def _next(hour: float, moments: Floats, solar_s: Floats) -> Floats:
        return moments + (hour * _HOUR - moments - solar_s) % _DAY

    def _beside(self, stay: int) -> NDArray[np.int64]:
        return np.array(self._tree.query_ball_point(self._stays.centres[stay], _SAME_PLACE_M), np.int64)

    def leaves_for_the_night(self, stay: int) -> bool:
        """Whether the person is known to leave a stay's place before the night, and spends most time elsewhere."""
        there = self._beside(stay)
        long = there[self._ended[there] & (self._seconds[there] >= LONG_S)]
        by_day = len(long) >= 2 and self._overnight[long].mean() < 1 / 4
        return bool(by_day and self._seconds[there].sum() < self._seconds.sum() / 2)

    def end_of(self, stay: int, talkative: int) -> float:
        """A stay ends when those did that began there at about that hour. With none, only a night is assumed."""
        stays, there = self._stays, self._beside(stay)
        there = there[self._ended[there]]
        later_s = (stays.start[there] - stays.start[stay] + _DAY / 2) % _DAY - _DAY / 2
        ends = stays.start[stay] + later_s + self._seconds[there]
        if len(ends := ends[(np.abs(later_s) <= _SAME_HOUR_S) & (ends > stays.end[stay])]):
            # A first fix that is only a little late costs nothing.
            usual = float(np.median(ends))
            return math.inf if self._latest[stay] <= usual + _HOUR else usual
        silent_from, solar_s = stays.end[stay], self._solar_s[stay]
        night = (silent_from + solar_s - _EVENING_H[talkative] * _HOUR) % _DAY < (
            24 - _EVENING_H[talkative] + _ASLEEP_H
        ) * _HOUR
        settled = (
            self._seconds[stay] >= LONG_S
            if talkative
            else self._latest[stay] < self._next(_NOON_H, silent_from, solar_s)
        )
        woke_at = stays.track.points[stays.last[stay] + 1]
        beds = self._beds[distances(self._beds, stays.centres[stay]) > _SAME_PLACE_M]
        went_to_bed = (distances(beds, woke_at) < distances(stays.centres[stay], woke_at)).any()
        return float(
            self._next(_MORNING_H, silent_from, solar_s) if night and settled and not went_to_bed else silent_from
        )
