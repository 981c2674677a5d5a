"""How a logger behaves, which decides what its silence means."""

import numpy as np
from numpy.typing import NDArray

from graphkb.core.arrays import Floats, Indices
from graphkb.core.sphere import distances
from graphkb.stages.places.track import Stays, Track

LONG_S = 1800.0
"""A stay this long needs no further evidence."""
COLD_START_M = 1000.0
"""How far someone gets before a logger that wakes up finds its position."""
_NEIGHBOURS = 5
"""Phones and their settings change, so a habit is judged from so many long stays before and after."""
_LEAPS_AN_HOUR = 0.5


def moving_step_s(track: Track, first: Indices) -> float:
    """Return the usual time between two fixes of a journey, given the first fix of each run at one spot."""
    steps = track.seconds[first[1:]] - track.seconds[first[1:] - 1]
    return max(float(np.median(steps)), 1.0) if len(steps) else np.inf


def reports_at_rest(stays: Stays, silence_s: Floats) -> NDArray[np.bool_]:
    """Whether, around each stay, the logger has the habit of going on reporting while it lies still."""
    duration = stays.end - stays.start
    long = np.flatnonzero(duration >= LONG_S)
    # A stay's last silence is what is to be explained, so only what lies between its fixes counts for the habit.
    seen = stays.seen_until - stays.start
    watched = np.append(0, np.cumsum((seen[long] >= LONG_S / 2) & (silence_s[long] <= seen[long] / 2)))
    at = np.searchsorted(long, np.arange(len(stays)))
    low, high = np.maximum(at - _NEIGHBOURS, 0), np.minimum(at + _NEIGHBOURS + 1, len(long))
    return np.asarray(watched[high] - watched[low] > 0.6 * (high - low))


def wakes_within_m(stays: Stays) -> float:
    """Return how far from a stay this logger's next fix may lie without having missed a journey."""
    metres = stays.resumes_at[stays.end - stays.start >= LONG_S]
    return (
        float(np.clip(3 * np.quantile(metres, 0.3), COLD_START_M, 5 * COLD_START_M))
        if len(metres) >= _NEIGHBOURS
        else COLD_START_M
    )


def logs_trips_only(raw: Track, stays: Stays) -> bool:
    """Whether this is a bare GPS receiver that runs on journeys alone, so that a halt it records is part of one.

    Such a logger states no accuracy, and has no fix in the middle of most long stays. A phone that falls asleep in
    nearly every stay is always on, and is told from a receiver by the positions that it takes from masts.
    """
    long = stays.end - stays.start >= LONG_S
    if long.sum() < 2 or not np.isnan(raw.accuracy).all():
        return False
    middles = np.searchsorted(raw.seconds, [stays.start[long] + LONG_S / 3, stays.end[long] - LONG_S / 3])
    silent = np.mean(middles[0] == middles[1])
    return bool(silent >= 0.5) and not (silent >= 2 / 3 and _uses_masts(raw))


def _uses_masts(raw: Track) -> bool:
    """A phone often leaps to a new idea of its position, and keeps to it. A receiver's errors are lone spikes."""
    seconds, metres = np.diff(raw.seconds), distances(raw.points[1:], raw.points[:-1])
    leaps = metres > np.maximum(400, 100 * seconds)
    lasting = leaps[1:-1] & ~leaps[:-2] & ~leaps[2:] & (seconds[:-2] < LONG_S)
    return bool(lasting.sum() >= max(3, _LEAPS_AN_HOUR * seconds[seconds < LONG_S / 2].sum() / 3600))
