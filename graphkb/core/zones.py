"""Local time."""

from datetime import UTC, datetime, timedelta, timezone, tzinfo
from zoneinfo import ZoneInfo


def zone_at(lat: float, lon: float) -> str:
    """Return the name of the time zone at a position."""
    from tzfpy import get_tz

    return get_tz(lon, lat) or "UTC"


def offset_in(zone: str, moment: datetime) -> int:
    """Minutes east of UTC."""
    return offset_on(UTC if zone == "UTC" else ZoneInfo(zone), moment.timestamp())


def zone_offset(lat: float, lon: float, moment: datetime) -> int:
    """Return the minutes by which local time at a position was ahead of UTC."""
    return offset_in(zone_at(lat, lon), moment)


def clock_at(lat: float, lon: float, seconds: float, offset_min: int | None) -> tzinfo:
    """Return the zone of a position, unless a file states an offset for that moment which the zone does not have."""
    zone = zone_at(lat, lon)
    if offset_min is None or offset_in(zone, datetime.fromtimestamp(seconds, UTC)) == offset_min:
        return ZoneInfo(zone)
    return timezone(timedelta(minutes=offset_min))


def offset_on(clock: tzinfo, seconds: float) -> int:
    """Return the minutes by which a clock is ahead of UTC at a moment."""
    return round((datetime.fromtimestamp(seconds, clock).utcoffset() or timedelta()).total_seconds() / 60)
