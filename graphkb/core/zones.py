"""Local time."""

from datetime import UTC, datetime
from zoneinfo import ZoneInfo


def zone_at(lat: float, lon: float) -> str:
    """Return the name of the time zone at a position."""
    from tzfpy import get_tz

    return get_tz(lon, lat) or "UTC"


def offset_in(zone: str, moment: datetime) -> int:
    """Minutes east of UTC."""
    offset = moment.astimezone(UTC if zone == "UTC" else ZoneInfo(zone)).utcoffset()
    return round(offset.total_seconds() / 60) if offset else 0


def zone_offset(lat: float, lon: float, moment: datetime) -> int:
    """Return the minutes by which local time at a position was ahead of UTC."""
    return offset_in(zone_at(lat, lon), moment)
