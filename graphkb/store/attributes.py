"""The study's own columns about each person. They are properties of `User`, and the `Home` node lists their names."""

import json
from collections.abc import Sequence
from datetime import UTC, date, datetime
from typing import Any, NamedTuple
from zoneinfo import ZoneInfo

import polars as pl

from graphkb.core.errors import one_of
from graphkb.core.types import Row
from graphkb.store.columns import DTYPES
from graphkb.store.graph import Graph
from graphkb.store.records import AWAITED, USERS

CONSENT_FROM, CONSENT_UNTIL = "consent_from", "consent_until"


class Window(NamedTuple):
    """The first and the last moment that a person has consented to. One with no zone is on each record's own clock."""

    since: datetime | None = None
    until: datetime | None = None

    @property
    def is_empty(self) -> bool:
        """Whether it ends before it begins."""
        return bool(self.since and self.until and as_utc(self.since) > as_utc(self.until))


def as_utc(moment: datetime) -> datetime:
    """Return a moment in UTC, which is also what one with no zone is taken for."""
    return moment.replace(tzinfo=moment.tzinfo or UTC).astimezone(UTC)


def strictest(windows: Sequence[Window]) -> Window:
    """Return the time that all of these windows cover."""
    starts, ends = (list(filter(None, each)) for each in zip(Window(), *windows, strict=True))
    return Window(max(starts, key=as_utc, default=None), min(ends, key=as_utc, default=None))


_TYPES = {bool: "flag", int: "integer", float: "number", date: "date", datetime: "time"}


def attribute_names(graph: Graph) -> list[str]:
    """Return the names of the attributes that have been set, in the order in which they came."""
    return list(json.loads(graph.read("store/home/state")[0]["homes"][0].get("attributes", "[]")))


def read_attributes(graph: Graph, names: Sequence[str] | None = None) -> pl.DataFrame:
    """Return a row for each user, with these attributes, or with all that anyone has."""
    known = attribute_names(graph)
    wanted = known if names is None else [one_of("attribute", name, known) for name in dict.fromkeys(names)]
    return _table(graph.read("store/attributes", label=USERS.label, names=wanted), wanted, empty=names is not None)


def read_awaited(graph: Graph) -> pl.DataFrame:
    """Return a row for each person who has attributes, and no record yet."""
    names = attribute_names(graph)
    return _table(graph.read("store/attributes", label=AWAITED.label, names=names), names, empty=False)


def consent_windows(graph: Graph) -> dict[str, Window]:
    """Return the window of each person who has one, also of those who are awaited."""
    windows = {}
    for label in (AWAITED.label, USERS.label):
        for row in graph.read("store/attributes", label=label, names=[CONSENT_FROM, CONSENT_UNTIL, "timezone"]):
            *ends, zone = row["values"]
            if any(window := Window(*(in_zone(_native(end), zone) for end in ends))):
                windows[row["user"]] = window
    return windows


def in_zone(moment: Any, zone: str | None) -> datetime | None:
    """Return an end of a window in a person's zone, if it has none of its own and theirs is set."""
    if not isinstance(moment, datetime):
        return None
    return as_utc(moment.replace(tzinfo=ZoneInfo(zone))) if zone and not moment.tzinfo else moment


def _table(rows: list[Row], names: Sequence[str], empty: bool) -> pl.DataFrame:
    columns = [_column(name, [row["values"][at] for row in rows]) for at, name in enumerate(names)]
    users = pl.Series("user", [row["user"] for row in rows], pl.String)
    return pl.DataFrame([users, *(each for each in columns if empty or each.count())])


def _native(value: Any) -> Any:
    return value.to_native() if hasattr(value, "to_native") else value


def _column(name: str, values: list[Any]) -> pl.Series:
    """Files may disagree on a column's type. It is then a number if it can be, and else text."""
    values = [as_utc(value) if isinstance(value, datetime) else value for value in map(_native, values)]
    types = {_TYPES.get(type(value), "text") for value in values if value is not None}
    kind = "number" if types == {"integer", "number"} else types.pop() if len(types) == 1 else "text"
    if kind == "text":
        values = [None if value is None else str(value) for value in values]
    return pl.Series(name, values, DTYPES[kind], strict=False)
