"""Which time is seen, and which is only assumed. A record bears out the quarter of an hour before and after it."""

from collections.abc import Sequence

import numpy as np

from graphkb.core.arrays import Floats

_BEARS_OUT_S = 900


def assumed_in(start: float, end: float, seconds: Floats, reported: Sequence[Sequence[float]] = ()) -> list[int]:
    """Return the spans that nothing bears out, as a flat list of their starts and ends in seconds after `start`.

    `seconds` are the times of fixes, in order. `reported` are spans that a service says it saw.
    """
    own = seconds[np.searchsorted(seconds, start - 1) : np.searchsorted(seconds, end + 1, side="right")]
    breaks = np.flatnonzero(np.diff(own) > 2 * _BEARS_OUT_S)
    runs = zip([*own[:1], *own[breaks + 1]], [*own[breaks], *own[-1:]], strict=True)
    edges, reached = [], start
    for since, until in sorted(
        [*((a - _BEARS_OUT_S, b + _BEARS_OUT_S) for a, b in runs), *map(tuple, reported), (end, end)]
    ):
        if min(since, end) - reached >= 1:
            edges += [round(reached - start), round(min(since, end) - start)]
        reached = max(reached, until)
    return edges


def spans_of(edges: Sequence[int], start: float = 0) -> list[tuple[float, float]]:
    """Return such a list as pairs of moments."""
    return [(start + since, start + until) for since, until in zip(edges[::2], edges[1::2], strict=True)]


def observed_s(duration_s: float, edges: Sequence[int]) -> int:
    """Return how much of a duration is left beside what is assumed."""
    return round(duration_s - sum(edges[1::2]) + sum(edges[::2]))
