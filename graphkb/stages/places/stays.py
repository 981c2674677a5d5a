"""The default stay detector, which needs no tuning.

Fixes are grouped by a running mean, silence is counted as staying where that is plausible, and each short stay is
then weighed by its evidence. `docs/places.md` gives the reasons for each rule.
"""

import numpy as np
from numba import njit
from numpy.typing import NDArray
from scipy.spatial import KDTree

from graphkb.core.arrays import Floats, Indices
from graphkb.core.sphere import distances
from graphkb.stages.places.absences import quickest_s, real_fixes
from graphkb.stages.places.cleaning import clean
from graphkb.stages.places.habits import LONG_S, logs_trips_only, moving_step_s, reports_at_rest
from graphkb.stages.places.outages import without_outages
from graphkb.stages.places.track import Stays, Track, apart

RADIUS_M = 100.0
STILL_S = 330.0
"""Every stay has at least this much time close to its centre."""
IN_PASSING_S = 480.0
"""A halt on the way, at a place where the person stops on no other occasion, needs this much."""
LONGEST_SILENCE_S = 48 * 3600.0
LONG_WEEKEND_S = 120 * 3600.0
"""A phone that reports only on the move may be silent for this long."""
_TRAVEL_M_S = 3.0
"""Silence before a distant fix counts as travel at this speed, so that a tunnel is no stay."""
_WALK_M_S = 1.3
_COLD_START_M = 1000.0
"""How far someone gets before a logger that wakes up finds its position."""
_SAME_PLACE_M = 150.0
_BREAK_S = 300.0
_CORE_M = 50.0
_AWAY_M = 300.0
_SPARSE_S = 120.0
"""A logger whose fixes on a journey are this far apart sees neither the arrival nor the departure."""
_EARLY = 0.15
"""The part of such a step by which a stay is taken to begin before its first fix."""


Runs = tuple[Indices, Indices, Floats]
"""The first and last fix of each run of fixes at one spot, and its centre."""


def true_track(raw: Track) -> tuple[Track, Runs, float]:
    """Return the fixes that show where the person was, their runs, and the logger's usual step on a journey."""
    track = clean(raw)
    runs = _group(track.seconds, track.points, LONGEST_SILENCE_S)
    step_s = moving_step_s(track, runs[0])
    if (real := track.only(real_fixes(track, *runs, step_s))) is not track:
        runs = _group(real.seconds, real.points, LONGEST_SILENCE_S)
    return real, runs, step_s


def find_stays(raw: Track) -> Stays:
    """Return the stays of a track, by the default method."""
    track, runs, step_s = true_track(raw)
    stays, still_s, silence_s, gap_s = _candidates(track, runs, LONGEST_SILENCE_S, step_s)
    if not len(stays):
        return stays
    trips_only, talkative = logs_trips_only(raw, stays), reports_at_rest(stays, gap_s)
    steps = np.diff(track.seconds)
    if not trips_only and talkative.mean() < 0.5 and ((steps > LONGEST_SILENCE_S) & (steps <= LONG_WEEKEND_S)).any():
        runs = _group(track.seconds, track.points, LONG_WEEKEND_S)
        stays, still_s, silence_s, gap_s = _candidates(track, runs, LONG_WEEKEND_S, step_s)
        talkative = reports_at_rest(stays, gap_s)
    keep = _convincing(stays, still_s, silence_s, trips_only, step_s)
    stays = without_outages(stays.only(keep), talkative[keep], gap_s[keep])
    return stays.only(stays.end - stays.start >= STILL_S)


def _candidates(track: Track, runs: Runs, longest_s: float, step_s: float) -> tuple[Stays, Floats, Floats, Floats]:
    """Whatever lasts long enough, with its time close to the centre, its longest silence, and that between fixes."""
    first, last, centres = runs
    end = _ends(track, first, last, centres, longest_s)
    worth = end - track.seconds[first] >= STILL_S / 4
    first, last, end, centres = _join(track.seconds, first[worth], last[worth], end[worth], centres[worth])
    # The person arrived some time before the first fix, which matters where fixes are minutes apart.
    free_s = track.seconds[first] - np.maximum(np.append(-np.inf, end[:-1]), track.seconds[np.maximum(first - 1, 0)])
    early = np.clip(free_s, 0, _EARLY * min(step_s, LONG_S) * (step_s >= _SPARSE_S))
    worth = end - track.seconds[first] + early >= STILL_S
    first, last, end, early, arrived = first[worth], last[worth], end[worth], early[worth], first[worth]
    centres, still_s, gap_s = _trim(track.seconds, track.points, track.accuracy, first, last, end)
    early *= first == arrived
    # A long stay's only fix was taken on the way in, and the next on the way out, so it lay about between them.
    onward = track.points[np.minimum(last + 1, len(track.seconds) - 1)] - centres
    lone = (first == last) & (end - track.seconds[first] >= LONG_S) & (np.linalg.norm(onward, axis=1) <= 2 * _AWAY_M)
    centres[lone] += onward[lone] / 2 * (step_s >= _SPARSE_S)
    stays = Stays(track, first, last, track.seconds[first] - early, end, centres)
    return stays, still_s + early, np.maximum(gap_s, end - stays.seen_until), gap_s


@njit(cache=True, nogil=True)
def _group(seconds: Floats, points: Floats, longest_s: float) -> Runs:
    """Cut the track into runs of fixes that keep within RADIUS_M of their running mean."""
    first, last = np.empty(len(seconds), np.int64), np.empty(len(seconds), np.int64)
    centres = np.empty((len(seconds), 3))
    group = -1
    for i in range(len(seconds)):
        if group < 0 or apart(points, i, centres, group) > RADIUS_M or seconds[i] - seconds[i - 1] > longest_s:
            group += 1
            first[group] = i
            centres[group] = points[i]
        else:
            for axis in range(3):
                centres[group, axis] += (points[i, axis] - centres[group, axis]) / (i - first[group] + 1)
        last[group] = i
    return first[: group + 1].copy(), last[: group + 1].copy(), centres[: group + 1].copy()


def _ends(track: Track, first: Indices, last: Indices, centres: Floats, longest_s: float) -> Floats:
    """When each run ended: at its next fix, less the time needed to get there."""
    ends = track.seconds[last]
    following = np.minimum(last + 1, len(track.seconds) - 1)
    # Only a run that silence follows can last beyond its fixes, and most runs are steps of a journey.
    quiet = np.flatnonzero(track.seconds[following] - ends > 10)
    first, last, following, centres = first[quiet], last[quiet], following[quiet], centres[quiet]
    silence = track.seconds[following] - track.seconds[last]
    # Someone who waited and then reappears in a vehicle has boarded it, and covered the distance at about its pace.
    later = np.minimum(np.searchsorted(track.seconds, track.seconds[following] + 120), len(track.seconds) - 1)
    onward_s = np.maximum(track.seconds[later] - track.seconds[following], 1)
    onward = distances(track.points[later], track.points[following]) / onward_s
    waited = track.seconds[last] - track.seconds[first] >= STILL_S / 2
    # Where fixes are minutes apart, a wait leaves only one, which the person came to on foot.
    before = np.maximum(first - 1, 0)
    coming_s = track.seconds[first] - track.seconds[before]
    waited |= (coming_s >= _SPARSE_S) & (distances(track.points[before], centres) < 2 * coming_s)
    pace = np.where(waited, np.maximum(onward * 2 / 3, _TRAVEL_M_S), _TRAVEL_M_S)
    metres = distances(track.points[following], centres)
    # After hours, someone who reappears nearby on foot has walked there.
    pace = np.where((silence >= LONG_S) & (metres <= _COLD_START_M) & (onward < _TRAVEL_M_S), _WALK_M_S, pace)
    spare = np.maximum(silence - metres / pace, 0)
    spare[silence > np.where(metres <= _AWAY_M, longest_s, LONGEST_SILENCE_S)] = 0
    # A gap of the usual length is no silence: the person may have left at any moment of it.
    for run in np.flatnonzero(spare >= 60):
        steps = np.diff(track.seconds[max(last[run] - 4, 0) : last[run] + 7])
        if len(steps) > 4 and silence[run] < 2 * np.sort(steps)[len(steps) * 3 // 10]:
            spare[run] = min(spare[run], silence[run] / 2) if last[run] > first[run] else 0
    ends[quiet] += spare
    return ends


@njit(cache=True, nogil=True)
def _join(
    seconds: Floats, first: Indices, last: Indices, end: Floats, centres: Floats
) -> tuple[Indices, Indices, Floats, Floats]:
    """Join runs at one place with only a short break between them, as when the position drifts indoors."""
    count = 0
    for run in range(len(first)):
        if count:
            before, this = end[count - 1] - seconds[first[count - 1]], end[run] - seconds[first[run]]
            pause = seconds[first[run]] - end[count - 1]
            longer = max(before, this)
            unseen = first[run] - last[count - 1] <= 2 and pause < LONG_S
            reach = 2 * RADIUS_M if longer >= LONG_S else RADIUS_M
            if (pause <= min(_BREAK_S, longer) or unseen) and apart(centres, run, centres, count - 1) <= reach:
                centres[count - 1] += (centres[run] - centres[count - 1]) * this / (before + this)
                last[count - 1], end[count - 1] = last[run], end[run]
                continue
        first[count], last[count], end[count], centres[count] = first[run], last[run], end[run], centres[run]
        count += 1
    return first[:count], last[:count], end[:count], centres[:count]


@njit(cache=True, nogil=True)
def _trim(
    seconds: Floats, points: Floats, accuracy: Floats, first: Indices, last: Indices, end: Floats
) -> tuple[Floats, Floats, Floats]:
    """Cut walking in and out off each stay, in place. Returns its centre, time close to that, and longest gap.

    Each fix weighs as much as the time until the next, so the many fixes of arriving and leaving count little.
    """
    centres, still, silence = np.zeros((len(first), 3)), np.zeros(len(first)), np.zeros(len(first))
    for stay in range(len(first)):
        own = points[first[stay] : last[stay] + 1]
        spans, away = np.empty(len(own)), np.empty(len(own))
        for fix in range(len(own)):
            spans[fix] = (seconds[first[stay] + fix + 1] if fix + 1 < len(own) else end[stay]) - seconds[
                first[stay] + fix
            ]
            for axis in range(3):
                centres[stay, axis] += (own[fix, axis] - own[0, axis]) * spans[fix]
        centres[stay] = own[0] + centres[stay] / spans.sum()
        for fix in range(len(own)):
            away[fix] = apart(own, fix, centres, stay)
        # A noisy logger scatters further, which shows in how far its fixes jump from one to the next.
        jitter = np.median(np.abs(np.diff(away))[:: len(own) // 500 + 1]) if len(own) > 4 else 0.0
        within_error = away <= accuracy[first[stay] : last[stay] + 1]
        core = (away <= max(_CORE_M, 4 * jitter)) | within_error | (spans >= STILL_S)
        still[stay], silence[stay] = spans[core].sum(), spans[:-1].max() if len(own) > 1 else 0.0
        if spans.sum() >= LONG_S:
            still[stay] = max(still[stay], spans.sum() / 2)
            # Only the first and last minutes can be the walk. Any other fix that is far from the centre is drift.
            since = seconds[first[stay] : last[stay] + 1] - seconds[first[stay]]
            core = (away <= max(_CORE_M / 2, 4 * jitter)) | (spans >= _SPARSE_S)
            core |= (since >= _BREAK_S) & (since <= spans.sum() - _BREAK_S)
        if core.any():
            inside = np.flatnonzero(core)
            end[stay] -= spans[inside[-1] + 1 :].sum()
            first[stay], last[stay] = first[stay] + inside[0], first[stay] + inside[-1]
    return centres, still, silence


def _convincing(stays: Stays, still_s: Floats, silence_s: Floats, trips_only: bool, step_s: float) -> NDArray[np.bool_]:
    track = stays.track
    duration = stays.end - stays.start
    long = duration >= LONG_S
    seen, resumes_at = stays.seen_until - track.seconds[stays.first], stays.resumes_at
    # A logger that falls silent and wakes far away may have died on the road.
    sure = long & ((seen >= STILL_S) | (resumes_at <= _COLD_START_M))
    watched = silence_s <= duration / 2

    def again(among: NDArray[np.bool_]) -> NDArray[np.bool_]:
        """Whether another of these stays is at the same place."""
        nearby = KDTree(stays.centres[among]).query_ball_point(stays.centres, _SAME_PLACE_M, return_length=True)
        return np.asarray(nearby - among > 0)

    if trips_only:
        return sure | (long & again(long)) | (~watched & (still_s >= IN_PASSING_S) & again(sure))
    turns_back = _turns_back(track.points, stays.first, stays.last, stays.centres)
    once = (watched | (resumes_at <= max(_AWAY_M, min(_TRAVEL_M_S * step_s, _COLD_START_M)))) & (
        turns_back | (still_s >= IN_PASSING_S)
    )
    # Underground, a phone gives a mast's position for minutes, and then leaps to where the train has got to.
    few = stays.last - stays.first + 1 < duration / step_s / 2
    mast = np.isnan(track.accuracy[stays.last]) & (_leaps(track, stays.last) | (few & _leaps(track, stays.first - 1)))
    return sure | ((still_s >= STILL_S) & ~mast & (once | again(sure | watched | long)))


def _leaps(track: Track, fixes: Indices) -> NDArray[np.bool_]:
    """Whether the step from each of these fixes to the next is one that nobody could make from rest."""
    one, other = (np.clip(each, 0, len(track.seconds) - 1) for each in (fixes, fixes + 1))
    metres = distances(track.points[one], track.points[other])
    return (metres > _COLD_START_M) & (track.seconds[other] - track.seconds[one] < quickest_s(metres))


@njit(cache=True, nogil=True)
def _turns_back(points: Floats, first: Indices, last: Indices, centres: Floats) -> NDArray[np.bool_]:
    """Whether the person leaves each stay roughly the way they came, as from a destination."""
    turns = np.zeros(len(first), np.bool_)
    for stay in range(len(first)):
        before, after = first[stay], last[stay]
        while before > max(first[stay] - 5000, 0) and apart(points, before, centres, stay) < _AWAY_M:
            before -= 1
        while after < min(last[stay] + 5000, len(points) - 1) and apart(points, after, centres, stay) < _AWAY_M:
            after += 1
        came, went = points[before] - centres[stay], points[after] - centres[stay]
        turns[stay] = (came * went).sum() > 0.5 * np.sqrt((came * came).sum() * (went * went).sum())
    return turns
