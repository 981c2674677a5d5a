"""`users attributes`: from a study's table of people to properties of its users."""

import dataclasses
import json
import re
from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from pathlib import Path
from zoneinfo import ZoneInfo

import polars as pl

from graphkb.core.errors import GraphkbError
from graphkb.core.progress import counted, some_of
from graphkb.core.reading import reading
from graphkb.core.results import AttributeReport
from graphkb.core.types import Row
from graphkb.ingest.consent import count_outside, delete_outside
from graphkb.store.attributes import CONSENT_FROM, CONSENT_UNTIL, Window, attribute_names, consent_windows
from graphkb.store.columns import columns_of
from graphkb.store.records import USERS
from graphkb.store.store import Store
from graphkb_loaders.base import InputError, Options
from graphkb_loaders.tables.people import read_people, times_of, typed_cells

_CONSENT = (CONSENT_FROM, CONSENT_UNTIL)


def set_attributes(store: Store, path: Path, options: Options, agree: Callable[[str], bool]) -> AttributeReport:
    """Set the table's columns for the people whom it names, and delete what their windows leave out.

    Nothing changes unless all of the table is sound, and any deletion is agreed to. The caller holds the write lock.
    """
    with reading(path) as source:
        lines, cells = read_people(source, options)
        cells = cells.rename(_checked_names(cells.columns[1:], attribute_names(store.graph)))
        rows, unmatched = _by_user(store, lines, _typed(cells, lines, options, _zones(store, cells["user"])))
        windows = _windows(store, rows)
    outside = count_outside(store, windows)
    what = f"{counted(outside.total(), 'record')} of {some_of(sorted(outside))}"
    if outside and not agree(f"Delete {what}, which lie outside their consent?"):
        raise GraphkbError(
            f"{what} lie outside their consent, and nothing was changed; confirm at a terminal, or add --yes"
        )
    names = json.dumps(list(dict.fromkeys([*attribute_names(store.graph), *cells.columns[1:]])))
    store.graph.write(
        "ingest/attributes/set", rows=[{"user": user, "values": row} for user, row in rows.items()], names=names
    )
    if outside:
        delete_outside(store, {user: windows[user] for user in outside})
    return AttributeReport(cells.columns[1:], list(rows), unmatched, dict(outside))


def _checked_names(headings: list[str], earlier: list[str]) -> dict[str, str]:
    """A heading that differs only in case from a known attribute is that attribute."""
    own = {
        *USERS.types,
        *USERS.working.split(),
        *(each.name for table in ("users", "panel") for each in columns_of(table)),
    }
    known = {name.casefold(): name for name in (*earlier, *_CONSENT)}
    names: dict[str, str] = {}
    for heading in headings:
        plain = "_".join(heading.casefold().replace("-", " ").split())
        if plain in own or plain.startswith("topic_"):
            raise InputError(f"graphkb has a column {plain!r} of its own; rename the column {heading!r}")
        names[heading] = plain if plain in _CONSENT else known.setdefault(heading.casefold(), heading)
    if len(set(names.values())) < len(names):
        raise InputError("two headings differ only in their case; rename one")
    if not names:
        raise InputError("it has no column beside the one that names the people")
    return names


def _user_of(store: Store, names: pl.Series) -> list[str | None]:
    """The user of each name: by the name itself, by a former one, or by another letter case if only one user fits."""
    users = store.users()
    known = {row["name"]: row["user"] for row in store.graph.read("ingest/identity/former_names")}
    known |= dict(zip(users, users, strict=True))
    folded: dict[str, str | None] = {}
    for user in users:
        folded[user.casefold()] = None if user.casefold() in folded else user
    return [name and (known.get(name) or folded.get(name.casefold())) for name in names]


def _zones(store: Store, names: pl.Series) -> list[str | None]:
    zones = {row["user"]: row["values"][0] for row in store.graph.read("store/attributes", names=["timezone"])}
    return [zones.get(user) for user in _user_of(store, names)]


def _typed(cells: pl.DataFrame, lines: pl.Series, options: Options, zones: list[str | None]) -> pl.DataFrame:
    columns = [typed_cells(column, options) for column in cells.drop("user", *_CONSENT, strict=False)]
    if given := [name for name in _CONSENT if name in cells.columns]:
        # Both columns together settle whether the day comes first. Each person's own zone is applied after that.
        written = pl.concat([cells[name].alias("time") for name in given])
        times = times_of(written, dataclasses.replace(options, timezone=None))
        for number, name in enumerate(given):
            own = zip(lines, cells[name], times.slice(number * len(cells), len(cells)), zones, strict=True)
            ends = [_instant(name, line, text, time, options.timezone or zone) for line, text, time, zone in own]
            columns.append(pl.Series(name, ends, times.dtype))
    return pl.DataFrame([cells["user"], *columns])


def _instant(name: str, line: int, text: str | None, time: datetime | None, zone: str | None) -> datetime | None:
    """`time` was read as UTC. A date without a time covers that whole day."""
    if text is None:
        return None
    if time is None:
        raise InputError(f"line {line}: {text[:40]!r} in {name} is not a date like 2024-03-31")
    if ":" in text and re.search(r"(Z|[A-Z]{3,4}|[+-]\d\d(:?\d\d)?)$", text):
        return time
    whole_day = name == CONSENT_UNTIL and ":" not in text
    local = (time + timedelta(whole_day)).replace(tzinfo=ZoneInfo(zone or "UTC"))
    return local.astimezone(UTC) - timedelta(milliseconds=whole_day)


def _by_user(store: Store, lines: pl.Series, table: pl.DataFrame) -> tuple[dict[str, Row], list[str]]:
    rows: dict[str, Row] = {}
    unmatched = []
    for line, user, row in zip(lines, _user_of(store, table["user"]), table.to_dicts(), strict=True):
        if (name := row.pop("user")) is None:
            raise InputError(f"line {line} names nobody")
        if user is None:
            unmatched.append(name)
        elif rows.setdefault(user, row) != row:
            raise InputError(
                f"line {line}: {user!r} has a second row, which says something else; keep one for each person"
            )
    return rows, list(dict.fromkeys(unmatched))


def _windows(store: Store, rows: dict[str, Row]) -> dict[str, Window]:
    """The windows that these people will have."""
    stored, windows = consent_windows(store.graph), {}
    for user, row in rows.items():
        since, until = (row.get(name, old) for name, old in zip(_CONSENT, stored.get(user, (None, None)), strict=True))
        if since and until and since > until:
            raise InputError(f"the consent of {user!r} would end before it begins")
        if since or until:
            windows[user] = since, until
    return windows
