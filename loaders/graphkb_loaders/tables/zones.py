"""Time zones as a table's cells and headings name them."""

import re
from functools import lru_cache
from zoneinfo import available_timezones

Zone = str | int
"""A name of the time zone database, or minutes east of UTC."""
# Only abbreviations with one meaning. CST, IST and BST each stand for several zones.
HOURS = {"UTC": 0, "GMT": 0, "Z": 0, "CET": 1, "CEST": 2, "EET": 2, "EEST": 3, "JST": 9, "AEST": 10, "AEDT": 11}
HOURS |= {"EST": -5, "EDT": -4, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7}
_MOST_MINUTES = 14 * 60


@lru_cache(maxsize=1)
def _names() -> dict[str, str]:
    return {name.casefold(): name for name in available_timezones() if "/" in name}


def zone_of(text: str) -> Zone | None:
    """Read a name, an abbreviation, or an offset such as -08:00, UTC+2, +0530, 5.5, -480 or -28800."""
    if text.upper() in HOURS:
        return HOURS[text.upper()] * 60
    if not (found := re.fullmatch(r"(?i)'?(?:UTC|GMT)? ?([-+−]?)(\d{1,8})(?::(\d\d)(?::00)?|[.,](\d+))?", text)):
        return _names().get(text.casefold().replace(" ", "_"))
    number, clock_like = (
        int(found[2]),
        len(found[2]) == 4 and int(found[2]) <= 1400 and found[2][2:] in ("00", "30", "45"),
    )
    if number <= 14 and len(found[2]) <= 2:
        minutes = 60 * number + (int(found[3] or 0) or 60 * float(f"0.{found[4] or 0}"))
    elif clock_like or (number < 1000 and number % 15):
        minutes = number // 100 * 60 + number % 100
    else:
        minutes = next(
            each for each in (number, number / 60, number / 60_000) if each <= _MOST_MINUTES or each == number / 60_000
        )
    return None if minutes % 15 or minutes > _MOST_MINUTES else int(minutes) * (-1 if found[1] in ("-", "−") else 1)


def zone_in_heading(heading: str) -> Zone | None:
    """Return the zone that a heading names, as `Time (UTC+2)` and `time_utc` do."""
    if found := re.search(r"[(\[]\s*((?:[A-Za-z]).*?)\s*[)\]]", heading):
        return zone_of(found[1])
    return 0 if re.search(r"(?i)^(utc|gmt)|(utc|gmt)$", heading) else None
