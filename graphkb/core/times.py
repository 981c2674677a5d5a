"""Moments that a user types."""

from contextlib import suppress
from datetime import UTC, date, datetime, timedelta
from zoneinfo import ZoneInfo

from graphkb.core.errors import GraphkbError

Moment = str | date | datetime
DAY_MS = 86_400_000
PERIOD_LENGTHS = {"day": "1d", "week": "1w", "month": "1mo", "quarter": "1q", "year": "1y"}
"""As Polars writes them."""


def window(
    since: Moment | None, until: Moment | None, zone: str | None = None
) -> tuple[datetime | None, datetime | None]:
    """From `since` up to but not including `until`. A date without a time covers that whole day."""
    start, end = _instant(since, zone, 0), _instant(until, zone, 1)
    if start and end and start >= end:
        raise GraphkbError(f"since ({since}) is not before until ({until})")
    return start, end


def _instant(moment: Moment | None, zone: str | None, days_later: int) -> datetime | None:
    if moment is None:
        return None
    try:
        if isinstance(moment, str):
            moment = date.fromisoformat(moment) if len(moment) <= 10 else datetime.fromisoformat(moment)
        if not isinstance(moment, datetime):
            moment = datetime.combine(moment + timedelta(days_later), datetime.min.time())
        return (moment if moment.tzinfo else moment.replace(tzinfo=ZoneInfo(zone) if zone else UTC)).astimezone(UTC)
    except (ValueError, OverflowError):
        raise GraphkbError(f"{moment!r} is not a date like 2024-03-31, or a time like 2024-03-31T18:00+02:00") from None


def local_moment(seconds: float) -> str:
    """Return seconds since 1970 as a date and time on this machine's clock, for a message."""
    return f"{datetime.fromtimestamp(seconds).astimezone():%Y-%m-%d %H:%M:%S}"


def typed_time(moment: Moment) -> datetime:
    """Return a date with a time of day, which has a zone only if it names one."""
    with suppress(ValueError):
        typed = datetime.fromisoformat(moment) if isinstance(moment, str) and len(moment) > 10 else moment
        if isinstance(typed, datetime) and 1900 < typed.year < 9000:
            return typed
    raise GraphkbError(f"{str(moment)!r} is not a time like 2024-03-31T18:00")


def names_a_zone(moment: Moment | None) -> bool:
    """Say whether a moment that `window` accepts is the same on every clock."""
    return bool(getattr(datetime.fromisoformat(moment) if isinstance(moment, str) else moment, "tzinfo", None))
