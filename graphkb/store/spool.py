"""What phones and follows need while Neo4j is down: their secrets' hashes, their state, and the fixes that wait.

It is an SQLite file, which the inbox writes without the home's write lock. No backup holds it.
"""

import json
import sqlite3
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from typing import NamedTuple

from graphkb.core.errors import GraphkbError
from graphkb.core.hashing import secret_hash
from graphkb.core.types import Row
from graphkb.store.files import SPOOL
from graphkb.store.home import Home

_SCHEMA = """
PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA secure_delete = ON; PRAGMA foreign_keys = ON;
CREATE TABLE IF NOT EXISTS sources (
    load TEXT PRIMARY KEY, secret TEXT UNIQUE, app TEXT, consent TEXT, state TEXT DEFAULT '{}', heard REAL, error TEXT);
CREATE TABLE IF NOT EXISTS waiting (
    number INTEGER PRIMARY KEY AUTOINCREMENT, load TEXT REFERENCES sources ON DELETE CASCADE, fix TEXT);
"""


class Phone(NamedTuple):
    """What the inbox knows of a secret's owner."""

    load: str
    app: str
    consent: str | None
    """The two ends of the window, as JSON."""


class Contact(NamedTuple):
    """How one phone or follow is doing."""

    state: Row
    heard: float | None = None
    """When the phone last called, or the follow was last current, in seconds since 1970."""
    error: str | None = None
    has_secret: bool = False
    waiting: int = 0


class Spool:
    """One connection, for one thread at a time. Each method is a transaction, and is on disk when it returns."""

    def __init__(self, home: Home) -> None:
        if not (file := home.file(SPOOL)).exists():
            file.touch(mode=0o600)
        self._db = sqlite3.connect(file, timeout=20, check_same_thread=False, isolation_level="IMMEDIATE")
        self._db.executescript(_SCHEMA)

    def close(self) -> None:
        """Close the connection."""
        self._db.close()

    def admit(self, phone: Phone, secret: str | None) -> None:
        """Give a phone a secret in the place of any earlier one, or with None take that away."""
        with self._db:
            self._db.execute(
                "INSERT INTO sources (load, app, consent, secret) VALUES (?, ?, ?, ?) "
                "ON CONFLICT (load) DO UPDATE SET secret = excluded.secret",
                (*phone, secret and secret_hash(secret)),
            )

    def phone(self, secret: str) -> Phone | None:
        """Return the phone that has this secret."""
        found = self._db.execute("SELECT load, app, consent FROM sources WHERE secret = ?", [secret_hash(secret)])
        return next(map(Phone._make, found.fetchall()), None)

    def set_consent(self, consent: Mapping[str, str | None]) -> None:
        """Store the window of each of these loads."""
        known = self._db.execute("SELECT load, consent FROM sources").fetchall()
        with self._db:
            changed = [(consent[load], load) for load, old in known if consent.get(load, old) != old]
            self._db.executemany("UPDATE sources SET consent = ? WHERE load = ?", changed)

    def receive(self, calls: Sequence[tuple[Phone, Sequence[Row], str | None]]) -> list[bool]:
        """Keep each call's fixes and its problem. Say of each whether its phone is still as it was looked up."""
        kept = []
        with self._db:
            for phone, fixes, problem in calls:
                # A heartbeat does not show that a problem is over.
                changed = self._db.execute(
                    "UPDATE sources SET heard = coalesce(?, heard), error = coalesce(?, iif(?, NULL, error)) "
                    "WHERE load = ? AND consent IS ? AND secret IS NOT NULL",
                    (
                        time.time() if fixes or not phone.consent else None,
                        problem,
                        bool(fixes),
                        phone.load,
                        phone.consent,
                    ),
                )
                kept.append(changed.rowcount == 1)
                rows = [(phone.load, json.dumps(fix)) for fix in fixes] * kept[-1]
                self._db.executemany("INSERT INTO waiting (load, fix) VALUES (?, ?)", rows)
        return kept

    def latest(self) -> int | None:
        """Return the number of the last fix that waits. No number is given twice."""
        number: int | None = self._db.execute("SELECT max(number) FROM waiting").fetchall()[0][0]
        return number

    def waiting(self, after: int, until: int, most: int) -> list[tuple[int, str, Row]]:
        """Return the number, load and values of some fixes, in the order in which they came."""
        rows = self._db.execute(
            "SELECT * FROM waiting WHERE number > ? AND number <= ? ORDER BY number LIMIT ?", (after, until, most)
        ).fetchall()
        return [(number, load, json.loads(fix)) for number, load, fix in rows]

    def release(self, numbers: Iterable[int], states: Mapping[str, Row], problems: Mapping[str, str]) -> None:
        """Delete fixes that are stored now, and keep what their loads' next ones need."""
        with self._db:
            self._db.executemany("DELETE FROM waiting WHERE number = ?", zip(numbers))
            self._db.executemany(
                "UPDATE sources SET state = ? WHERE load = ?",
                zip(map(json.dumps, states.values()), states, strict=True),
            )
            self._db.executemany(
                "UPDATE sources SET error = ? WHERE load = ?", zip(problems.values(), problems, strict=True)
            )

    def begin(self, load: str) -> None:
        """Make room for a follow's state. Hold the write lock, so that no erasure has just taken it away."""
        with self._db:
            self._db.execute("INSERT OR IGNORE INTO sources (load) VALUES (?)", [load])

    def note(self, load: str, contact: Contact) -> None:
        """Store how a follow is doing, unless it is gone."""
        with self._db:
            values = (json.dumps(contact.state), contact.heard, contact.error, load)
            self._db.execute("UPDATE sources SET state = ?, heard = ?, error = ? WHERE load = ?", values)

    def contacts(self) -> dict[str, Contact]:
        """Return how each load is doing."""
        rows = self._db.execute(
            "SELECT load, state, heard, error, secret IS NOT NULL, coalesce(fixes, 0) FROM sources "
            "LEFT JOIN (SELECT load, count(*) AS fixes FROM waiting GROUP BY load) USING (load)"
        ).fetchall()
        return {load: Contact(json.loads(state), *rest) for load, state, *rest in rows}

    def drop(self, loads: Iterable[str]) -> None:
        """Delete all of some loads, and leave no byte of anything that was ever deleted."""
        with self._db:
            self._db.executemany("DELETE FROM sources WHERE load = ?", zip(loads))
        if self._db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchall()[0][0]:
            raise sqlite3.OperationalError("it is in use")


def has_spool(home: Home) -> bool:
    """Say whether a home has ever had a phone or a follow."""
    return home.file(SPOOL).exists()


@contextmanager
def opened(home: Home) -> Iterator[Spool]:
    """Yield a connection, and close it afterwards."""
    try:
        with closing(Spool(home)) as spool:
            yield spool
    except sqlite3.Error as error:
        raise GraphkbError(f"cannot use {home.file(SPOOL)}: {error}") from error
