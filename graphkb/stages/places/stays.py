"""The default stay detector, which needs no tuning.

Fixes are grouped by a running mean, silence is counted as staying where that is plausible, and each short stay is
then weighed by its evidence. `docs/places.md` gives the reasons for each rule.
"""

import math
from functools import partial

import numpy as np
from numpy.typing import NDArray
from scipy.spatial import KDTree

from graphkb.core.arrays import Floats, Indices
from graphkb.core.sphere import distances
from graphkb.stages.places import loops
from graphkb.stages.places.absences import real_fixes, without_stale
from graphkb.stages.places.cleaning import clean
from graphkb.stages.places.habits import COLD_START_M, LONG_S, logs_trips_only, moving_step_s, reports_at_rest
from graphkb.stages.places.silences import by_routine
from graphkb.stages.places.track import Stays, Track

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
_WALK_M_S = 1.0
"""As the crow flies."""
_SAME_PLACE_M = 150.0
_BREAK_S = 300.0
_CORE_M = 50.0
_AWAY_M = 300.0
_SPARSE_S = 120.0
"""A logger whose fixes on a journey are this far apart sees neither the arrival nor the departure."""
_EARLY = 0.15
"""The part of such a step by which a stay is taken to begin before its first fix."""
_NOWHERE = np.empty((0, 3))


Runs = tuple[Indices, Indices, Floats]
"""The first and last fix of each run of fixes at one spot, and its centre."""


def true_track(raw: Track) -> tuple[Track, Runs, float]:
    """Return the fixes that show where the person was, their runs, and the logger's usual step on a journey."""
    track = clean(raw)
    runs = _group(track.seconds, track.points, LONGEST_SILENCE_S)
    step_s = moving_step_s(track, runs[0])
    if (real := without_stale(track.only(real_fixes(track, *runs, step_s)))) is not track:
        runs = _group(real.seconds, real.points, LONGEST_SILENCE_S)
    return real, runs, step_s


def find_stays(raw: Track, visited: Floats = _NOWHERE) -> Stays:
    """Return the stays of a track, by the default method. `visited` are the points of earlier visits."""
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
    keep = _convincing(stays, still_s, silence_s, trips_only, step_s, visited)
    stays = by_routine(stays.only(keep), talkative[keep])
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


def _group(seconds: Floats, points: Floats, longest_s: float) -> Runs:
    """Cut the track into runs of fixes that keep within RADIUS_M of their running mean."""
    starts, centres = np.diff(seconds, prepend=-np.inf) > longest_s, np.zeros((len(seconds), 3))
    loops.group(points, RADIUS_M, starts, centres)
    edges = np.flatnonzero(np.append(starts, True))
    return edges[:-1], edges[1:] - 1, centres[: len(edges) - 1].copy()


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
    # Someone who reappears nearby on foot has walked there.
    pace = np.where((metres <= COLD_START_M) & (onward < _TRAVEL_M_S), _WALK_M_S, pace)
    spare = np.maximum(silence - metres / pace, 0)
    spare[silence > np.where(metres <= _AWAY_M, longest_s, LONGEST_SILENCE_S)] = 0
    # A gap of the usual length is no silence: the person may have left at any moment of it.
    for run in np.flatnonzero(spare >= 60):
        steps = np.diff(track.seconds[max(last[run] - 4, 0) : last[run] + 7])
        if len(steps) > 4 and silence[run] < 2 * np.sort(steps)[len(steps) * 3 // 10]:
            spare[run] = min(spare[run], silence[run] / 2) if last[run] > first[run] else 0
    ends[quiet] += spare
    return ends


def _join(
    seconds: Floats, first: Indices, last: Indices, end: Floats, centres: Floats
) -> tuple[Indices, Indices, Floats, Floats]:
    """Join runs at one place with only a short break between them, as when the position drifts indoors."""
    start, joined = seconds[first], np.zeros(len(first), np.bool_)
    pause = start[1:] - end[:-1]
    unseen = (first[1:] - last[:-1] <= 2) & (pause < LONG_S)
    stay = 0
    for run in (np.flatnonzero((pause <= _BREAK_S) | unseen) + 1).tolist():
        stay = stay if joined[run - 1] else run - 1
        before, this = end[stay] - start[stay], end[run] - start[run]
        longer = max(before, this)
        reach = 2 * RADIUS_M if longer >= LONG_S else RADIUS_M
        if (pause[run - 1] <= longer or unseen[run - 1]) and math.dist(
            centres[run].tolist(), centres[stay].tolist()
        ) <= reach:
            centres[stay] += (centres[run] - centres[stay]) * this / (before + this)
            last[stay], end[stay], joined[run] = last[run], end[run], True
    return first[~joined], last[~joined], end[~joined], centres[~joined]


def _trim(
    seconds: Floats, points: Floats, accuracy: Floats, first: Indices, last: Indices, end: Floats
) -> tuple[Floats, Floats, Floats]:
    """Cut walking in and out off each stay, in place. Returns its centre, time close to that, and longest gap.

    Each fix weighs as much as the time until the next, so the many fixes of arriving and leaving count little.
    """
    sizes = last - first + 1
    heads, tails = np.cumsum(sizes) - sizes, np.cumsum(sizes) - 1
    of_stay = partial(np.repeat, repeats=sizes, axis=0)
    fixes = np.arange(sizes.sum()) + of_stay(first - heads)
    times, own = seconds[fixes], points.take(fixes, 0) - of_stay(points[first])
    spans = np.diff(times, append=0)
    spans[tails] = 0
    silence = np.maximum.reduceat(spans, heads)
    spans[tails], whole = end - seconds[last], end - seconds[first]
    middles = np.add.reduceat(own * spans[:, None], heads) / whole[:, None]
    centres, away = points[first] + middles, distances(own, of_stay(middles))
    # A noisy logger scatters further, which shows in how far its fixes jump from one to the next.
    jumps = np.abs(np.diff(away))
    jitter = np.array(
        [
            _median(jumps[head : head + size - 1 : size // 500 + 1]) if size > 4 else 0
            for head, size in zip(heads.tolist(), sizes.tolist(), strict=True)
        ]
    )
    core = (away <= of_stay(np.maximum(_CORE_M, 4 * jitter))) | (away <= accuracy[fixes]) | (spans >= STILL_S)
    long = whole >= LONG_S
    still = np.maximum(np.add.reduceat(spans * core, heads), long * whole / 2)
    # Of a long stay, only the first and last minutes can be the walk. Any other fix far from the centre is drift.
    settled = (away <= of_stay(np.maximum(_CORE_M / 2, 4 * jitter))) | (spans >= _SPARSE_S)
    settled |= (times >= of_stay(seconds[first] + _BREAK_S)) & (times <= of_stay(end - _BREAK_S))
    inside = fixes[np.where(of_stay(long), settled, core)]
    since, until = np.searchsorted(inside, [first, last + 1])
    found = np.flatnonzero(until > since)
    first[found], leaves = inside[since[found]], inside[until[found] - 1]
    early = leaves < last[found]
    end[found[early]], last[found] = seconds[leaves[early] + 1], leaves
    return centres, still, silence


def _median(values: Floats) -> float:
    """NumPy's takes ten times as long for so few."""
    ordered = np.sort(values)
    return float(ordered[len(values) // 2] + ordered[(len(values) - 1) // 2]) / 2


def _convincing(
    stays: Stays, still_s: Floats, silence_s: Floats, trips_only: bool, step_s: float, visited: Floats
) -> NDArray[np.bool_]:
    track = stays.track
    duration = stays.end - stays.start
    long = duration >= LONG_S
    seen, resumes_at = stays.seen_until - track.seconds[stays.first], stays.resumes_at
    # A logger that falls silent and wakes far away may have died on the road.
    sure = long & ((seen >= STILL_S) | (resumes_at <= COLD_START_M))
    watched = silence_s <= duration / 2

    def again(among: NDArray[np.bool_]) -> NDArray[np.bool_]:
        """Whether another of these stays, or an earlier visit, is at the same place."""
        others = KDTree(np.concatenate([stays.centres[among], visited]))
        nearby = np.isfinite(others.query(stays.centres, 2, distance_upper_bound=_SAME_PLACE_M)[0]).sum(axis=1)
        return np.asarray(nearby - among > 0)

    if trips_only:
        return sure | (long & again(long)) | (~watched & (still_s >= IN_PASSING_S) & again(sure))
    turns_back = _turns_back(track.points, stays.first, stays.last, stays.centres)
    once = (watched | (resumes_at <= max(_AWAY_M, min(_TRAVEL_M_S * step_s, COLD_START_M)))) & (
        turns_back | (still_s >= IN_PASSING_S)
    )
    # With no signal, a phone jumps to a mast's position, reports it now and then, and jumps on.
    few = np.isnan(track.accuracy[stays.last]) & (stays.last - stays.first + 1 < duration / step_s / 2)
    mast = few & (duration < 4 * LONG_S) & (_jumps(track, stays.first - 1) | _jumps(track, stays.last))
    return (sure | ((still_s >= STILL_S) & (once | again(sure | watched | long)))) & (~mast | again(sure & ~mast))


def _jumps(track: Track, fixes: Indices) -> NDArray[np.bool_]:
    """Whether the step from each of these fixes, or one beside it, is one that nobody could make from rest."""
    one = np.clip(fixes[:, None] + np.arange(-1, 2), 0, len(track.seconds) - 2)
    metres, seconds = distances(track.points[one], track.points[one + 1]), track.seconds[one + 1] - track.seconds[one]
    return np.asarray((metres > _CORE_M + 40 * seconds).any(axis=1))


def _turns_back(points: Floats, first: Indices, last: Indices, centres: Floats) -> NDArray[np.bool_]:
    """Whether the person leaves each stay roughly the way they came, as from a destination."""
    before, after = first.copy(), last.copy()
    loops.walk_away(points, centres, _AWAY_M, np.maximum(first - 5000, 0), before)
    loops.walk_away(points, centres, _AWAY_M, np.minimum(last + 5000, len(points) - 1), after)
    came, went = points[before] - centres, points[after] - centres
    return np.asarray((came * went).sum(axis=1) > 0.5 * np.linalg.norm(came, axis=1) * np.linalg.norm(went, axis=1))
