"""The study's own columns about each person. They are properties of `User`, and the `Home` node lists their names."""

import json
from collections.abc import Sequence
from datetime import UTC, date, datetime
from typing import Any

import polars as pl

from graphkb.core.errors import one_of
from graphkb.store.columns import DTYPES
from graphkb.store.graph import Graph

CONSENT_FROM, CONSENT_UNTIL = "consent_from", "consent_until"
Window = tuple[datetime | None, datetime | None]
"""The first and the last instant that a person has consented to."""
_TYPES = {bool: "flag", int: "integer", float: "number", date: "date", datetime: "time"}


def attribute_names(graph: Graph) -> list[str]:
    """Return the names of the attributes that have been set, in the order in which they came."""
    return list(json.loads(graph.read("store/home/state")[0]["homes"][0].get("attributes", "[]")))


def read_attributes(graph: Graph, names: Sequence[str] | None = None) -> pl.DataFrame:
    """Return a row for each user, with these attributes, or with all that anyone has."""
    known = attribute_names(graph)
    wanted = known if names is None else [one_of("attribute", name, known) for name in dict.fromkeys(names)]
    rows = graph.read("store/attributes", names=wanted)
    columns = [_column(name, [row["values"][at] for row in rows]) for at, name in enumerate(wanted)]
    users = pl.Series("user", [row["user"] for row in rows], pl.String)
    return pl.DataFrame([users, *(each for each in columns if names is not None or each.count())])


def consent_windows(graph: Graph) -> dict[str, Window]:
    """Return the window of each person who has one."""
    windows = {}
    for row in graph.read("store/attributes", names=[CONSENT_FROM, CONSENT_UNTIL]):
        since, until = (each if isinstance(each, datetime) else None for each in map(_native, row["values"]))
        if since or until:
            windows[row["user"]] = since, until
    return windows


def _native(value: Any) -> Any:
    value = value.to_native() if hasattr(value, "to_native") else value
    return value.replace(tzinfo=value.tzinfo or UTC).astimezone(UTC) if isinstance(value, datetime) else value


def _column(name: str, values: list[Any]) -> pl.Series:
    """Files may disagree on a column's type. It is then a number if it can be, and else text."""
    values = list(map(_native, values))
    types = {_TYPES.get(type(value), "text") for value in values if value is not None}
    kind = "number" if types == {"integer", "number"} else types.pop() if len(types) == 1 else "text"
    if kind == "text":
        values = [None if value is None else str(value) for value in values]
    return pl.Series(name, values, DTYPES[kind], strict=False)
