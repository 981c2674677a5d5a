"""Cutting spans of time at local midnight, also on days of 23 and 25 hours."""

from collections.abc import Iterator
from datetime import date, datetime, time, timedelta, tzinfo


def by_day(start: float, end: float, clock: tzinfo) -> Iterator[tuple[date, float, float]]:
    """Yield each local day that a span touches, with the span's start and end in it. A span of no length has one."""
    day = datetime.fromtimestamp(start, clock).date()
    while (midnight := datetime.combine(day + timedelta(1), time(), clock).timestamp()) < end:
        yield day, start, midnight
        day, start = day + timedelta(1), midnight
    yield day, start, end
