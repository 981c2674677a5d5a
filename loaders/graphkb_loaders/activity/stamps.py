"""The times in Takeout's HTML, which are spelled in the account's language."""

import re
from collections.abc import Iterable
from datetime import UTC, datetime
from functools import cache
from zoneinfo import ZoneInfo

from graphkb_loaders.base import InputError, Options
from graphkb_loaders.tables.zones import zone_of

_LANGUAGES = "en en_GB de fr es it pt nl sv da nb fi pl tr ro ru uk el ca hu hr sl lt lv et id vi hi th he ar"
_ZONES = {
    "MEZ": 1,
    "MESZ": 2,
    "OEZ": 2,
    "OESZ": 3,
    "WEZ": 0,
    "WESZ": 1,
    "WET": 0,
    "WEST": 1,
    "BST": 1,
    "CST": -6,
    "CDT": -5,
}
_ZONES |= {"BRT": -3, "BRST": -2, "KST": 9, "MSK": 3, "NZST": 12, "NZDT": 13, "AWST": 8, "SGT": 8, "HKT": 8, "WIB": 7}
"""Beside the abbreviations that have one meaning. Google writes others' zones of the same letters as offsets."""
_STAMP = re.compile(
    r"(?P<date>.*?\d.*?)(?P<hour>\d\d?)(?P<mark>[:.])(?P<minute>\d\d)(?P=mark)(?P<second>\d\d)(?!\d)(?P<rest>\D.*)?"
)
_WORD = re.compile(r"[^\d\s.,/-]{2,}")
_AFTERNOON = re.compile(r"(?i)\bp\.?\s?m\b\.?|오후|下午|午後|μ\.μ\.|\bÖS\b|\bCH\b")
_MORNING = re.compile(r"(?i)\ba\.?\s?m\b\.?|오전|上午|午前|π\.μ\.|\bÖÖ\b|\bSA\b")


@cache
def _months(language: str) -> dict[str, int]:
    from babel.dates import get_month_names

    names = (get_month_names(width, locale=language).items() for width in ("abbreviated", "wide"))
    return {
        str(name).casefold().removeprefix("de ").removeprefix("d’").strip("."): month
        for each in names
        for month, name in each
    }


class Stamps:
    """Reads one file's times. Their zone is the one in force when the file was made, so it is a fixed offset."""

    def __init__(self, options: Options, saved: float) -> None:
        self._zone, self._saved = options.timezone, saved
        self._words: set[str] = set()
        self._months: dict[str, int] = {}

    def learn(self, stamps: Iterable[str]) -> None:
        """Take the language whose months fit most of the words so far."""
        words = {word.casefold() for stamp in stamps for word in _WORD.findall(stamp.replace("d’", ""))}
        if not words <= self._words:
            self._words |= words
            self._months = max(map(_months, _LANGUAGES.split()), key=lambda months: len(self._words & months.keys()))

    def seconds(self, stamp: str) -> int | str:
        """Return a time as seconds since 1970, or as it stands if it is unreadable."""
        if not (found := _STAMP.fullmatch(stamp.strip())):
            return stamp
        numbers = list(map(int, re.findall(r"\d+", found["date"])))
        words = _WORD.findall(found["date"].casefold().replace("d’", ""))
        named = next((self._months[word] for word in words if word in self._months), None)
        hour, late, early = int(found["hour"]), _AFTERNOON.search(stamp), _MORNING.search(stamp)
        zone = _MORNING.sub("", _AFTERNOON.sub("", found["rest"] or "")).strip()
        try:
            numbers[1:1] = [named] if named and len(numbers) == 2 else []
            year, month, day = numbers if numbers[0] > 31 else numbers[::-1]
            hour = hour % 12 + 12 * bool(late) if late or early else hour
            wall = datetime(year, month, day, hour, int(found["minute"]), int(found["second"]), tzinfo=UTC)
        except (ValueError, OverflowError):
            return stamp
        return round(wall.timestamp() - self._offset_s(zone))

    def _offset_s(self, name: str) -> float:
        if not name or name in _ZONES:
            return 3600 * _ZONES.get(name, 0)
        if isinstance(minutes := zone_of(name), int):
            return 60 * minutes
        if self._zone is None:
            raise InputError(f"its times are in {name[:20]!r}, which may be one of several zones; give --timezone")
        offset = datetime.fromtimestamp(self._saved, ZoneInfo(self._zone)).utcoffset()
        return offset.total_seconds() if offset else 0
