"""Repairing who is who: `users merge`, `users rename` and `users timezone`."""

import shutil
from collections.abc import Collection

import polars as pl

from graphkb.core.errors import GraphkbError
from graphkb.core.progress import some_of
from graphkb.ingest.consent import count_outside
from graphkb.ingest.marks import move_marks
from graphkb.ingest.options import LoadOptions, checked_name
from graphkb.ingest.owners import NOBODY
from graphkb.ingest.training import rename_author
from graphkb.ingest.versions import Records
from graphkb.store import files
from graphkb.store.additions import carry_additions
from graphkb.store.attributes import consent_windows
from graphkb.store.fingerprints import clear_results, settle, unsettle
from graphkb.store.fixes import add_fixes
from graphkb.store.graph import Run
from graphkb.store.loads import read_loads
from graphkb.store.records import CORRECTIONS, FIXES, FROM_LOADS, USERS
from graphkb.store.stages import STAGES
from graphkb.store.store import Store


def set_timezone(store: Store, user: str, zone: str | None) -> None:
    """Set the zone of a user's posts where no fix tells it, or with None remove it."""
    store.users(user)
    LoadOptions(timezone=zone)
    with store.home.writing():
        store.graph.write("ingest/identity/timezone", user=user, zone=zone)


def rename(store: Store, old: str, new: str) -> None:
    """Give a user a name that nobody has. If that is interrupted, the same call finishes it."""
    new, (old,) = checked_name(new), store.users(old)
    if new in store.users() and unfinished_moves(store, [old]).get(old) != new:
        raise GraphkbError(f"there is a user {new!r} already; `users merge` makes two users one person")
    _move(store, old, new, keep_places=True)


def merge(store: Store, users: list[str], into: str) -> None:
    """Give everything of some users to another. If that is interrupted, the same call finishes it."""
    store.users(into)
    if into in users or not users:
        raise GraphkbError("merging takes different users; the last is the one that stays")
    merged = {
        row["name"]
        for row in store.graph.read("ingest/identity/former_names")
        if row["user"] == into and not row["taken"]
    }
    going = [store.users(user)[0] for user in dict.fromkeys(users) if user not in merged]
    _check_consent(store, [into, *going])
    for user in going:
        _move(store, user, into, keep_places=False)


def _check_consent(store: Store, users: list[str]) -> None:
    """The person gets each end of their window from the first of these users who has one. No record may lie outside."""
    windows = consent_windows(store.graph)
    since, until = (
        next((end for user in users if (end := windows.get(user, (None, None))[side])), None) for side in (0, 1)
    )
    if (since or until) and (outside := count_outside(store, dict.fromkeys(users, (since, until)))):
        raise GraphkbError(
            f"{some_of(sorted(outside))} has records outside the consent window that the person would have; "
            "give all of these users one window with `users attributes` first"
        )


def unfinished_moves(store: Store, users: Collection[str]) -> dict[str, str]:
    """Return the old and the new name of each interrupted rename or merge that concerns these users."""
    return {row["old"]: row["new"] for row in store.graph.read("ingest/identity/unfinished", users=list(users))}


def _move(store: Store, old: str, new: str, keep_places: bool) -> None:
    """Each step is whole and can be repeated, and the old user goes last."""
    home, graph = store.home, store.graph

    def begin(run: Run) -> None:
        run("ingest/identity/begin_move", old=old, new=new, keep_places=keep_places)
        clear_results(run, [old], STAGES.values())
        unsettle(run, FIXES, [old, new])

    def finish(run: Run) -> None:
        carry_additions(run, USERS.label, [run("ingest/identity/elements", old=old, new=new)[0]["elements"]])
        run("ingest/identity/finish_move", old=old, new=new, remember=old != NOBODY)
        unsettle(run, CORRECTIONS, [new])

    with home.writing():
        graph.transaction(begin)
        for file in home.files(files.FIXES, old):
            add_fixes(home, new, pl.read_parquet(file, glob=False))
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
