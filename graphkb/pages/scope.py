"""What one page is about: its people, its period and its other arguments; and the addresses that lead on from it."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property
from urllib.parse import urlencode

import polars as pl

from graphkb.core.errors import GraphkbError, NotFound
from graphkb.core.topic_sets import TopicSet
from graphkb.read.comparison import grouped
from graphkb.read.viewer import Viewer
from graphkb.store.files import MAP
from graphkb.store.status import Status
from graphkb.store.store import Store

FIRST_DAY, LAST_DAY = date(1000, 1, 1), date(9000, 1, 1)
CARRIED = ("user", "attribute", "group", "since", "until", "topics")
"""The arguments that hold from one page to the next."""
_GROUP, _PERIOD = ("attribute", "group"), ("since", "until")
_PEOPLE = ("user", *_GROUP)
_UNUSED = {
    "graph": ("topics",),
    **dict.fromkeys(["corrections", "collection"], _PERIOD),
    "post": _PEOPLE,
    **dict.fromkeys(["codebooks", "code"], (*_PEOPLE, *_PERIOD)),
    **dict.fromkeys(["queries", "query"], (*_PEOPLE, "topics")),
}
"""Those that mean nothing on a page, and are dropped on the way there."""


@dataclass
class Scope:
    """One request for a page."""

    store: Store
    viewer: Viewer
    page: str
    arguments: Mapping[str, str]
    served: bool = True
    """False in a report, where nothing is a link."""
    among: list[str] | None = None
    """In a report on a group, its people. Nobody else is named."""

    def given(self, name: str) -> str:
        """Return an argument that the page cannot do without."""
        if name not in self.arguments:
            raise NotFound(f"this address lacks its {name}")
        return self.arguments[name]

    def number(self, name: str, least: int, most: int) -> int | None:
        """Return an argument that is a whole number, or None if it is absent."""
        if (text := self.arguments.get(name)) is None:
            return None
        if not (text.isdecimal() and len(text) < 15 and least <= int(text) <= most):
            raise GraphkbError(f"{name} is a whole number from {least} to {most:,}, not {text!r}")
        return int(text)

    def day(self, name: str) -> date | None:
        """Return an argument that is a date, or None if it is absent."""
        if (text := self.arguments.get(name)) is None:
            return None
        try:
            return max(FIRST_DAY, min(LAST_DAY, date.fromisoformat(text)))
        except ValueError:
            raise GraphkbError(f"{text!r} is not a date like 2024-03-31") from None

    @cached_property
    def period(self) -> tuple[date, date]:
        """The first and the last local day."""
        since, until = self.day("since") or FIRST_DAY, self.day("until") or LAST_DAY
        if since > until:
            raise GraphkbError(f"the period ends on {until}, before it starts on {since}")
        return since, until

    @property
    def has_period(self) -> bool:
        """Whether the page is about less than all of the time."""
        return self.period != (FIRST_DAY, LAST_DAY)

    @property
    def has_map(self) -> bool:
        """Whether a map is loaded."""
        return bool(self.store.home.files(MAP))

    @cached_property
    def status(self) -> Status:
        """Whose results are up to date."""
        return Status(self.store)

    @cached_property
    def topic_set(self) -> TopicSet:
        """The set whose topics the page shows: the main one, or a codebook."""
        home, name = self.store.home, self.arguments.get("topics")
        if name is not None and name not in (home.topic_set().name, *home.codebooks()):
            raise NotFound(f"there is no codebook {name!r}")
        return home.topic_set(name)

    @cached_property
    def codebook(self) -> str | None:
        """Its name, unless it is the main one."""
        return self.store.home.codebook_name(self.topic_set) if "topics" in self.arguments else None

    @cached_property
    def everyone(self) -> list[str]:
        """All users' names."""
        return self.store.users()

    @cached_property
    def attributes(self) -> pl.DataFrame:
        """A row for each user, with those of the study's attributes that are shown."""
        return self.viewer.attributes_of(self.store)

    def person(self, name: str = "user") -> str:
        """Return the user whom an argument names."""
        if (user := self.given(name)) not in self.everyone:
            raise NotFound(f"there is no person {user!r}")
        return user

    @cached_property
    def users(self) -> list[str]:
        """Whom the page is about: one person, a group, or everyone."""
        if "user" in self.arguments:
            return [self.person()]
        if (attribute := self.arguments.get("attribute")) is None:
            return self.everyone if self.among is None else self.among
        if attribute not in self.attributes.columns[1:]:
            raise NotFound(f"there is no attribute {attribute!r}")
        return self.attributes["user"].filter(grouped(self.attributes[attribute]) == self.given("group")).to_list()

    def but(self, changes: Mapping[str, object]) -> "Scope":
        """Return the scope of a page that this one leads to."""
        other = replace(self, arguments=self._carried(changes))
        other.everyone = self.everyone
        return other

    def address(self, page: str, changes: Mapping[str, object]) -> str | None:
        """Return another page's address, with this one's people and period unless they are changed. None drops one."""
        # The graph around a person leads on to other people.
        unused = _UNUSED.get(page, ()) + _PEOPLE * (changes.get("kind") == "user")
        return _address(page, self._carried({**changes, **dict.fromkeys(unused)})) if self.served else None

    def again(self, changes: Mapping[str, object]) -> str | None:
        """Return this page's address with some changes. Unless those turn a page, its lists start anew."""
        turning = any(name.endswith("page") for name in changes)
        kept = {name: value for name, value in self.arguments.items() if turning or not name.endswith("page")}
        return _address(self.page, _changed(kept, changes)) if self.served else None

    @property
    def here(self) -> str:
        """This page's address."""
        return _address(self.page, self.arguments)

    def _carried(self, changes: Mapping[str, object]) -> dict[str, str]:
        """One person takes the place of a group."""
        kept = {name: self.arguments.get(name) for name in CARRIED}
        return _changed(kept | dict.fromkeys(_GROUP if kept["user"] or changes.get("user") else ()), changes)


def _changed(arguments: Mapping[str, object], changes: Mapping[str, object]) -> dict[str, str]:
    return {name: str(value) for name, value in {**arguments, **changes}.items() if value is not None}


def _address(page: str, arguments: Mapping[str, str]) -> str:
    return f"/{page}?{urlencode(arguments)}" if arguments else f"/{page}"
