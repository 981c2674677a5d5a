"""Repairing who is who: `users merge`, `users rename` and `users timezone`."""

import json
import shutil
from collections.abc import Collection

import polars as pl

from graphkb.core.errors import GraphkbError
from graphkb.core.progress import counted, some_of
from graphkb.ingest.consent import count_outside
from graphkb.ingest.live.intake import take_in
from graphkb.ingest.marks import move_marks
from graphkb.ingest.names import Spellings
from graphkb.ingest.options import LoadOptions, checked_name
from graphkb.ingest.owners import NOBODY
from graphkb.ingest.training import rename_author
from graphkb.ingest.versions import Records
from graphkb.store import files
from graphkb.store.additions import carry_additions
from graphkb.store.attributes import (
    CONSENT_FROM,
    CONSENT_UNTIL,
    attribute_names,
    consent_windows,
    read_attributes,
    read_awaited,
    strictest,
)
from graphkb.store.fingerprints import settle, unsettle
from graphkb.store.graph import Run
from graphkb.store.loads import read_loads
from graphkb.store.logs import LOGS
from graphkb.store.records import CLARIFICATIONS, CORRECTIONS, FROM_LOADS, USERS
from graphkb.store.results import clear_results
from graphkb.store.stages import STAGES
from graphkb.store.store import Store
from graphkb.store.tokens import remove_people

_ONE_WINDOW = "give all of these users one window with `users attributes` first"


def set_timezone(store: Store, user: str, zone: str | None) -> None:
    """Set the zone of a user's posts where no fix tells it, or with None remove it."""
    store.users(user)
    LoadOptions(timezone=zone)
    with store.writing("users timezone"):
        store.graph.write("ingest/identity/timezone", user=user, zone=zone)
        take_in(store)
    if outside := count_outside(store, {user: window} if (window := consent_windows(store.graph).get(user)) else {}):
        store.reporter.note(
            f"In that zone, {counted(outside.total(), 'record')} would lie outside their consent; "
            "`users attributes` with the same table deletes them."
        )


def rename(store: Store, old: str, new: str) -> None:
    """Give a user a name that nobody has. If that is interrupted, the same call finishes it."""
    store.require_home()
    with store.writing("users rename"):
        new, (old,) = checked_name(new), store.users(old)
        if new in store.users() and unfinished_moves(store, [old]).get(old) != new:
            raise GraphkbError(f"there is a user {new!r} already; `users merge` makes two users one person")
        awaited = Spellings(read_awaited(store.graph)["user"]).like(new)
        if awaited not in ([], [new]):
            raise GraphkbError(
                f"{new!r} differs from the awaited {awaited[0]!r} only in zeros or letter case; use that"
            )
        _join(store, [old], new, keep_places=True)


def merge(store: Store, users: list[str], into: str) -> None:
    """Give everything of some users to another. If that is interrupted, the same call finishes it."""
    store.require_home()
    with store.writing("users merge"):
        store.users(into)
        if into in users or not users:
            raise GraphkbError("merging takes different users; the last is the one that stays")
        merged = {
            row["name"]
            for row in store.graph.read("ingest/identity/former_names")
            if row["user"] == into and not row["taken"]
        }
        going = [store.users(user)[0] for user in dict.fromkeys(users) if user not in merged]
        _join(store, going, into, keep_places=False)


def _join(store: Store, going: list[str], into: str, keep_places: bool) -> None:
    """The person gets the time that all of their windows cover. No record may lie outside it."""
    graph, users = store.graph, [into, *going]
    take_in(store)
    windows = consent_windows(graph)
    window = strictest([windows[user] for user in users if user in windows])
    if window.is_empty:
        raise GraphkbError(f"the consent windows of {some_of(users)} share no time; {_ONE_WINDOW}")
    if any(window) and (outside := count_outside(store, dict.fromkeys(users, window))):
        raise GraphkbError(
            f"{some_of(sorted(outside))} has records outside the consent window that the person would have; "
            + _ONE_WINDOW
        )
    _note_differences(store, users)
    if len({windows[user] for user in users if user in windows}) > 1:
        values = {CONSENT_FROM: window.since, CONSENT_UNTIL: window.until}
        rows = [{"user": user, "values": values} for user in users]
        graph.write("ingest/attributes/set", rows=rows, names=json.dumps(attribute_names(graph)))
        store.reporter.note(f"Their consent windows differed, so {into!r} has only the time that all cover.")
    for user in going:
        _move(store, user, into, keep_places)
    graph.write("ingest/attributes/arrive")
    take_in(store)


def _note_differences(store: Store, users: list[str]) -> None:
    table = read_attributes(store.graph).filter(pl.col("user").is_in(users))
    own = table.drop("user", CONSENT_FROM, CONSENT_UNTIL, strict=False)
    if names := [column.name for column in own if column.drop_nulls().n_unique() > 1]:
        store.reporter.note(f"They differ in {some_of(names)}. Where {users[0]!r} has a value, that one is kept.")


def unfinished_moves(store: Store, users: Collection[str]) -> dict[str, str]:
    """Return the old and the new name of each interrupted rename or merge that concerns these users."""
    return {row["old"]: row["new"] for row in store.graph.read("ingest/identity/unfinished", users=list(users))}


def _move(store: Store, old: str, new: str, keep_places: bool) -> None:
    """Each step is whole and can be repeated, and the old user goes last."""
    home, graph = store.home, store.graph

    def begin(run: Run) -> None:
        run("ingest/identity/begin_move", old=old, new=new, keep_places=keep_places)
        clear_results(run, [old], STAGES.values())
        for kind in LOGS:
            unsettle(run, kind, [old, new])

    def finish(run: Run) -> None:
        carry_additions(run, USERS.label, [run("ingest/identity/elements", old=old, new=new)[0]["elements"]])
        run("ingest/identity/finish_move", old=old, new=new, remember=old != NOBODY)
        for kind in (CORRECTIONS, CLARIFICATIONS):
            unsettle(run, kind, [new])

    remove_people(store, [old])
    graph.transaction(begin)
    for log in LOGS.values():
        for file in home.files(log.file, old):
            log.add(home, new, pl.read_parquet(file, glob=False))
    for kind in (files.POST_EMBEDDINGS, files.PLACE_IDS):
        for file in home.files(kind, old):
            if not (kept := home.new_file(kind, file.name, new)).exists():
                file.rename(kept)
    dates = {load.id: load.modified for load in read_loads(graph)}
    for records in FROM_LOADS:
        if records.personal:
            Records(graph, records, dates).move(old, new)
    rename_author(home, old, new)
    move_marks(home, old, new)
    shutil.rmtree(home.user_path(old), ignore_errors=True)
    graph.transaction(finish)
    settle(store)
