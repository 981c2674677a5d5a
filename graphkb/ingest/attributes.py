"""`users attributes`: from a study's table of people to properties of its users, and of those who are awaited."""

import dataclasses
import json
import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from pathlib import Path

import polars as pl

from graphkb.core.errors import GraphkbError
from graphkb.core.progress import counted, some_of
from graphkb.core.reading import reading
from graphkb.core.results import AttributeReport
from graphkb.core.types import Row
from graphkb.ingest.admission import READMIT
from graphkb.ingest.consent import count_outside
from graphkb.ingest.erasure import Erasure, carry_out, check_additions
from graphkb.ingest.names import Spellings, name_trace
from graphkb.ingest.options import LoadOptions
from graphkb.store.attributes import (
    CONSENT_FROM,
    CONSENT_UNTIL,
    Window,
    attribute_names,
    consent_windows,
    in_zone,
    read_awaited,
)
from graphkb.store.columns import columns_of
from graphkb.store.forgotten import Forgotten
from graphkb.store.graph import Run
from graphkb.store.records import USERS
from graphkb.store.store import Store
from graphkb_loaders.base import InputError, Options
from graphkb_loaders.tables.inference import times_of, typed_columns
from graphkb_loaders.tables.people import read_people

_CONSENT = {
    CONSENT_FROM: "from|since|starts?|begins?",
    CONSENT_UNTIL: "untill?|till?|to|through|thru|ends?|ended|expires|expiry",
}
"""With the words that people write for each end."""


@dataclass(frozen=True)
class Narrowing:
    """What happens to stored records that lie outside a new window."""

    agree: Callable[[str], bool]
    erase: bool | None
    """Whether the database is rebuilt. By default it is if anything is deleted."""
    drop_additions: bool


def set_attributes(store: Store, path: Path, options: LoadOptions, narrowing: Narrowing) -> AttributeReport:
    """Set the table's columns for the people whom it names, and delete what their windows leave out.

    Nothing changes unless all of the table is sound, and any deletion is agreed to. The caller holds the write lock.
    """
    store.graph.write("ingest/attributes/arrive")
    people = _People(store)
    with reading(path) as source:
        lines, cells, separator = read_people(source, options.reading, people.is_known, store.reporter.note)
        cells = cells.rename(_checked_names(cells.columns[1:], attribute_names(store.graph)))
        ordinary = cells.drop("user", *_CONSENT, strict=False)
        cells = cells.with_columns(typed_columns(ordinary, lines, separator, options.reading, store.reporter.note))
        rows = _rows(cells, lines, options.reading, people)
        windows = _windows(store, rows, people)
    names = cells.columns[1:]
    _note_unheeded(store, names, rows)
    outside = count_outside(store, {user: window for user, window in windows.items() if user in people.users})
    erasure = Erasure(confined=sorted(outside), rebuild=bool(outside) if narrowing.erase is None else narrowing.erase)
    check_additions(store, erasure, narrowing.drop_additions, "--no-erase or --drop-additions")
    what = f"{counted(outside.total(), 'record')} of {some_of(sorted(outside))}"
    if outside and not narrowing.agree(f"Delete {what}, which lie outside their consent?"):
        raise GraphkbError(
            f"{what} lie outside their consent, and nothing was changed; confirm at a terminal, or add --yes"
        )
    rows = _without_forgotten(store, rows, people, options.readmit)
    every = json.dumps(list(dict.fromkeys([*attribute_names(store.graph), *names])))

    def write(run: Run) -> None:
        changes = [{"user": user, "was": people.awaited_as(user), "values": row} for user, row in rows.items()]
        run("ingest/attributes/set", rows=changes, names=every)

    carry_out(store, erasure, write)
    present = [user for user in rows if user in people.users]
    return AttributeReport(names, present, [user for user in rows if user not in people.users], dict(outside))


class _People:
    """Whom the names of a table stand for."""

    def __init__(self, store: Store) -> None:
        rows = store.graph.read("store/attributes", label=USERS.label, names=["timezone"])
        self.zones: dict[str, str | None] = {row["user"]: row["values"][0] for row in rows}
        self.users, self._awaited = Spellings(self.zones), Spellings(read_awaited(store.graph)["user"])
        self._former = {row["name"]: row["user"] for row in store.graph.read("ingest/identity/former_names")}

    def named(self, name: str, line: int) -> str:
        """A user by their name, a former one, or one that differs in zeros or letter case; or else someone new."""
        if name not in self.users and name in self._former:
            return str(self._former[name])
        if len(like := [] if name in self._awaited else self.users.like(name)) > 1:
            raise InputError(f"line {line}: {name!r} could be any of {some_of(like)}; spell it as that user's name")
        return like[0] if like else name

    def is_known(self, name: str) -> bool:
        """Say whether a name stands for a user, or for someone who is awaited."""
        return bool(self.users.like(name) or self._awaited.like(name)) or name in self._former

    def awaited_as(self, name: str) -> str | None:
        """A later table may correct how an awaited name is spelled."""
        return None if name in self.users else next(iter(self._awaited.like(name)), None)


def _checked_names(headings: list[str], earlier: list[str]) -> dict[str, str]:
    """A heading that differs only in case from a known attribute is that attribute."""
    own = {
        *USERS.types,
        *USERS.working.split(),
        *(each.name for table in ("users", "panel") for each in columns_of(table)),
    }
    known = {name.casefold(): name for name in earlier}
    names: dict[str, str] = {}
    for heading in headings:
        plain = "_".join(heading.casefold().replace("-", " ").split())
        if plain in own or plain.startswith("topic_"):
            raise InputError(f"graphkb has a column {plain!r} of its own; rename the column {heading!r}")
        names[heading] = _end_of_consent(heading) or known.setdefault(heading.casefold(), heading)
    for name, count in Counter(names.values()).items():
        if count > 1:
            raise InputError(f"two headings both stand for {name!r}; rename one")
    if not names:
        raise InputError("it has no column beside the one that names the people")
    return names


def _end_of_consent(heading: str) -> str | None:
    letters = re.sub(r"[\W_]|date|day", "", heading.casefold())
    forms = "consent(ed)?(valid)?({0})|({0})(of)?consent"
    return next((name for name, words in _CONSENT.items() if re.fullmatch(forms.format(words), letters)), None)


def _note_unheeded(store: Store, names: list[str], rows: dict[str, Row]) -> None:
    """A date that seems to be about consent must not pass for a window."""
    for name in names:
        dated = name not in _CONSENT and any(isinstance(row[name], date) for row in rows.values())
        if dated and re.search("(?i)con[sc]e?n|withdr|revok|opt.?out", name):
            store.reporter.note(
                f"{name!r} is an ordinary attribute, and limits no record. "
                f"A consent window is headed {CONSENT_FROM} and {CONSENT_UNTIL}."
            )


def _rows(cells: pl.DataFrame, lines: pl.Series, options: Options, people: _People) -> dict[str, Row]:
    """Each person's values, from all their rows. The ends of consent are still text."""
    given = [name for name in _CONSENT if name in cells.columns]
    # Both columns together settle whether the day comes first. Each person's own zone is applied after that.
    written = pl.concat([cells["user"].clear(), *(cells[name] for name in given)])
    times = times_of(written, dataclasses.replace(options, timezone=None)).to_list() if given else []
    rows: dict[str, Row] = {}
    spelled: dict[str, str] = {}
    for at, (line, row) in enumerate(zip(lines, cells.to_dicts(), strict=True)):
        if (name := row.pop("user")) is None:
            raise InputError(f"line {line} names nobody")
        user = people.named(name, line)
        user = user if user in people.users else spelled.setdefault(name_trace(user), user)
        for number, end in enumerate(given):
            moment = _moment(end, line, cells[end][at], times[number * len(cells) + at])
            row[end] = in_zone(moment, options.timezone or people.zones.get(user))
        earlier = rows.setdefault(user, row)
        for name, value in row.items():
            if earlier[name] is None:
                earlier[name] = value
            elif value not in (None, earlier[name]):
                raise InputError(
                    f"line {line}: {user!r} has a second row, which says something else in {name!r}; "
                    "keep one for each person"
                )
    return rows


def _moment(name: str, line: int, text: str | None, time: datetime | None) -> datetime | None:
    """`time` was read as UTC, and keeps a zone only if it named one. A date without a time covers that whole day."""
    if text is None:
        return None
    if time is None:
        raise InputError(f"line {line}: {text[:40]!r} in {name} is not a date like 2024-03-31")
    if ":" in text and re.search(r"(Z|[A-Z]{3,4}|[+-]\d\d(:?\d\d)?)$", text):
        return time
    whole_day = name == CONSENT_UNTIL and ":" not in text
    return time.replace(tzinfo=None) + whole_day * timedelta(days=1, milliseconds=-1)


def _windows(store: Store, rows: dict[str, Row], people: _People) -> dict[str, Window]:
    """The windows that these people will have."""
    stored, windows = consent_windows(store.graph), {}
    for user, row in rows.items():
        before = stored.get(people.awaited_as(user) or user, Window())
        window = Window(*(row.get(name, old) for name, old in zip(_CONSENT, before, strict=True)))
        if window.is_empty:
            raise InputError(f"the consent of {user!r} would end before it begins")
        if any(window):
            windows[user] = window
    return windows


def _without_forgotten(store: Store, rows: dict[str, Row], people: _People, readmit: bool) -> dict[str, Row]:
    forgotten = Forgotten(store.home)
    if not (barred := [user for user in rows if user not in people.users and name_trace(user) in forgotten]):
        return rows
    if readmit:
        forgotten.change(removed=map(name_trace, barred))
        return rows
    store.reporter.note(f"Stored no row of {some_of(barred)}, who had been forgotten; {READMIT}.")
    return {user: row for user, row in rows.items() if user not in barred}
