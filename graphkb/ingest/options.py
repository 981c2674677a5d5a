"""The options of `load`."""

import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from typing import Any

from graphkb.core.errors import GraphkbError
from graphkb.core.times import Moment, window
from graphkb_loaders.base import MAX_NAME_CHARS, InputError, Options


def checked_name(given: str, what: str = "a user's name") -> str:
    """Spelled as the loaders spell the names in files."""
    name = unicodedata.normalize("NFC", given).strip()
    if not 0 < len(name) <= MAX_NAME_CHARS or any(unicodedata.category(char) in ("Cc", "Cs") for char in name):
        raise GraphkbError(f"{what} is 1 to {MAX_NAME_CHARS} characters of text, not {given[:40]!r}")
    return name


@dataclass(frozen=True)
class LoadOptions:
    """They are checked as they are made, before any file is read."""

    user: str | None = None
    """Whose the records are, whatever the files say."""
    user_from_folder: bool = False
    """Each folder of a study is one person."""
    columns: Mapping[str, str] = field(default_factory=dict)
    """For plain tables: field -> heading."""
    timezone: str | None = None
    """Of the times that name no zone, also in `since` and `until`."""
    date_order: str | None = None
    since: Moment | None = None
    until: Moment | None = None
    """People's records outside this window are never stored."""
    replace_wiki: bool = False
    encoding: str | None = None
    """Of delimited tables."""
    news: bool = False
    """A table with titles is news."""
    readmit: bool = False
    """People who were forgotten may come back."""
    activity: bool = False
    """Folders and archives give up their activity too."""
    profile: str | None = None
    """Whose rows to read, of a household's file."""
    descriptions: bool = False
    """A table says what some addresses show."""

    def __post_init__(self) -> None:
        _ = self.reading, self.window, self.name
        if self.user is not None and self.user_from_folder:
            raise GraphkbError("give either a user or --user-from-folder")
        if self.user is not None and self.news:
            raise GraphkbError("give either --user or --news, since news belongs to nobody; load the two apart")

    def recorded(self, kind: str) -> dict[str, Any]:
        """Return the options that bear on a file of this kind, apart from whose it is."""
        if kind == "map":
            return {}
        options: dict[str, Any] = {"columns": dict(self.columns), "encoding": self.encoding}
        if kind != "wikipedia":
            options |= {"timezone": self.timezone, "date_order": self.date_order}
        if kind not in ("wikipedia", "news", "descriptions"):
            options |= {
                name: moment and moment.isoformat()
                for name, moment in zip(("since", "until"), self.window, strict=True)
            }
        options["profile"] = kind == "activity" and self.profile
        return {name: value for name, value in options.items() if value}

    @cached_property
    def reading(self) -> Options:
        """What the loaders need."""
        given = self.user is not None
        try:
            return Options(
                self.timezone,
                self.columns,
                self.date_order,
                given,
                given or self.user_from_folder,
                self.encoding,
                news=self.news,
                descriptions=self.descriptions,
                profile=self.profile,
            )
        except InputError as error:
            raise GraphkbError(str(error)) from error

    @cached_property
    def window(self) -> tuple[datetime | None, datetime | None]:
        """The consent window, in UTC."""
        return window(self.since, self.until, self.timezone)

    @cached_property
    def name(self) -> str | None:
        """`user`, checked."""
        return None if self.user is None else checked_name(self.user)
