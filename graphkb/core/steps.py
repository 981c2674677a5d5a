"""How much of a person's history is the context of their results.

A result that leaned on all of a person's records would shift with each new one. So it leans on the earliest ones, up to
the last count in a row that grows by a quarter: 100, 125, 156 and so on. That depends on the records alone, and not on
the order in which they came.
"""

_FIRST_STEP, _GROWTH = 100, 1.25


def last_step(count: int) -> int:
    """Return how many of so many records are context. Up to the first step, all are."""
    step = float(_FIRST_STEP)
    while int(step * _GROWTH) <= count:
        step *= _GROWTH
    return min(count, int(step))
