"""The options of `load`."""

import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property

from graphkb.errors import GraphkbError
from graphkb.times import Moment, window
from graphkb_loaders.base import MAX_NAME_CHARS, InputError, Options


def checked_name(given: str, what: str = "a user's name") -> str:
    """Spelled as the loaders spell the names in files."""
    name = unicodedata.normalize("NFC", given).strip()
    if not 0 < len(name) <= MAX_NAME_CHARS or any(unicodedata.category(char) in ("Cc", "Cs") for char in name):
        raise GraphkbError(f"{what} is 1 to {MAX_NAME_CHARS} characters of text, not {given[:40]!r}")
    return name


@dataclass(frozen=True)
class LoadOptions:
    user: str | None = None
    """Whose the records are, whatever the files say."""
    columns: Mapping[str, str] = field(default_factory=dict)
    """For plain tables: field -> heading."""
    timezone: str | None = None
    """Of the times that name no zone, also in `since` and `until`."""
    date_order: str | None = None
    since: Moment | None = None
    until: Moment | None = None
    """People's records outside this window are never stored."""
    replace_wiki: bool = False

    def __post_init__(self) -> None:
        _ = self.reading, self.window, self.name

    @cached_property
    def reading(self) -> Options:
        try:
            return Options(self.timezone, self.columns, self.date_order)
        except InputError as error:
            raise GraphkbError(str(error)) from error

    @cached_property
    def window(self) -> tuple[datetime | None, datetime | None]:
        return window(self.since, self.until, self.timezone)

    @cached_property
    def name(self) -> str | None:
        return None if self.user is None else checked_name(self.user)
