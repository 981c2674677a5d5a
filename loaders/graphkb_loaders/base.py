"""What every loader is given and raises."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

import webencodings

MAX_RECORD_CHARS = 8_000_000
MAX_NAME_CHARS = 500
BATCH_ROWS = 20_000


class InputError(Exception):
    """A file cannot be read, or not to its end. The message gives the cause; callers add the file's name."""


class NotUnicode(InputError):
    """A text's bytes do not fit its encoding."""


class Unused(InputError):
    """A file of a known kind that holds no records of a person's, such as a map of saved places."""


@dataclass(frozen=True)
class Options:
    """What a file cannot say about itself."""

    timezone: str | None = None
    """The zone of times that name none; UTC if None."""
    columns: Mapping[str, str] = field(default_factory=dict)
    """For plain tables: field -> the heading of the column that holds it."""
    date_order: str | None = None
    """`day-first` or `month-first`, for a table whose own dates do not settle it."""
    personal: bool = False
    """Whether the file was given as someone's own."""
    named: bool = False
    """Whether its person is given, so that the names in it do not matter."""
    encoding: str | None = None
    """Of delimited tables that have no byte order mark; UTF-8 if None."""
    scratch: Path | None = None
    """A folder on disk for large working files. The system's own may lie in memory."""
    news: bool = False
    """Whether a table of titled texts that names nobody is news."""
    descriptions: bool = False
    """Whether a table says what some addresses show."""
    profile: str | None = None
    """Whose rows to read, of a file that holds a whole household's."""

    def __post_init__(self) -> None:
        if self.date_order not in (None, "day-first", "month-first"):
            raise InputError(f"unknown date order {self.date_order!r}; choose day-first or month-first")
        if self.encoding is not None and webencodings.lookup(self.encoding) is None:
            raise InputError(f"unknown encoding {self.encoding!r}; give a name like cp1252, macintosh or shift_jis")
        if self.timezone is not None:
            try:
                ZoneInfo(self.timezone)
            except (ZoneInfoNotFoundError, ValueError, OSError):
                raise InputError(f"unknown time zone {self.timezone!r}; give a name like Europe/Rome") from None
