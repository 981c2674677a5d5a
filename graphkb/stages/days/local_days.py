"""Cutting spans of time at local midnight, also on days of 23 and 25 hours."""

from collections.abc import Iterator
from datetime import UTC, date, datetime, time, timedelta, timezone, tzinfo
from zoneinfo import ZoneInfo

from graphkb.core.zones import offset_in, zone_at


def clock_at(lat: float, lon: float, seconds: float, offset_min: int | None) -> tzinfo:
    """Return the zone of a position, unless a file states an offset for that moment which the zone does not have."""
    zone = zone_at(lat, lon)
    if offset_min is None or offset_in(zone, datetime.fromtimestamp(seconds, UTC)) == offset_min:
        return ZoneInfo(zone)
    return timezone(timedelta(minutes=offset_min))


def by_day(start: float, end: float, clock: tzinfo) -> Iterator[tuple[date, float, float]]:
    """Yield each local day that a span touches, with the span's start and end in it. A span of no length has one."""
    day = datetime.fromtimestamp(start, clock).date()
    while (midnight := datetime.combine(day + timedelta(1), time(), clock).timestamp()) < end:
        yield day, start, midnight
        day, start = day + timedelta(1), midnight
    yield day, start, end
