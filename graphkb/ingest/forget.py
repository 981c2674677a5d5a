"""`forget`: removing people from everything that a home holds."""

import json
import re
import shutil
from collections.abc import Sequence
from pathlib import Path
from pkgutil import resolve_name

from graphkb.core.errors import GraphkbError
from graphkb.core.paths import PARTIAL
from graphkb.core.progress import counted
from graphkb.ingest.identity import unfinished_moves
from graphkb.ingest.versions import Records
from graphkb.store.additions import Additions, read_additions
from graphkb.store.files import HOME_FILES
from graphkb.store.loads import read_loads
from graphkb.store.model import own_links, personal_labels
from graphkb.store.rebuild import rebuild
from graphkb.store.records import FROM_LOADS
from graphkb.store.stages import STAGES
from graphkb.store.store import Store

NOT_ERASED = (
    "This home uses another server, where deleting erases nothing: the data stays in its store files, indexes, "
    "transaction logs and backups until its administrator builds a new database without it."
)


def forget(store: Store, users: Sequence[str], drop_additions: bool = False) -> None:
    """Erase people. The graph goes last, in one step, so that an interrupted erasure can be run again."""
    with store.home.writing():
        for user in users:
            store.users(user)
        for old, new in unfinished_moves(store, users).items():
            if not {old, new} <= set(users):
                raise GraphkbError(f"{old!r} was only partly renamed or merged to {new!r}; finish that, or forget both")
        additions = carried_additions(store, users, drop_additions)
        store.graph.write("store/analysis/unrecord", users=list(users), stages=list(STAGES))
        _forget_loads(store, users)
        erase(store, users, additions)
    if additions.erased:
        store.reporter.note(f"Erased {counted(len(additions.erased), 'added node')} linked to nobody else.")
    if additions.still_linked:
        store.reporter.note(
            f"Kept {counted(additions.still_linked, 'added node')} linked to them and to other data; "
            "check that none names them."
        )


def carried_additions(store: Store, without: Sequence[str], drop_additions: bool) -> Additions:
    """Return the analysts' additions that an erasure keeps. If it would lose others, that must have been asked for."""
    additions = read_additions(store.graph, without)
    if additions.on_results and store.is_local and not drop_additions:
        raise GraphkbError(
            f"erasing rebuilds the database without derived data, so what was added to that would be lost: "
            f"{additions.describe_losses()}; move it to source data, or add --drop-additions"
        )
    return additions


def erase(store: Store, users: Sequence[str], additions: Additions, again: Sequence[str] = ()) -> None:
    """Leave no byte of these users, nor of anything that was deleted before.

    The users `again` stay, but have lost records, so whatever can be made again goes from their folders.
    """
    home = store.home
    for file in (
        file
        for user in again
        for kind in HOME_FILES
        if kind.per_person and kind.derived
        for file in home.files(kind, user)
    ):
        file.unlink()
    home.clear_scratch()
    for kind in HOME_FILES:
        if kind.without_people:
            resolve_name(kind.without_people)(store, users)
        elif kind.personal:
            home.remove(kind)
    for folder in filter(Path.exists, map(home.user_path, users)):
        shutil.rmtree(folder)
    for leftover in home.path.rglob(f"{PARTIAL}{'?' * 8}"):
        leftover.unlink()
    if store.is_local:
        rebuild(store, additions, without=users)
        return
    store.graph.write_in_batches(
        "ingest/forget/delete", users=list(users), added=additions.erased, labels=personal_labels(), links=own_links()
    )
    store.reporter.note(NOT_ERASED)
    if (store.server.folder / "data").exists():
        store.reporter.note("The home's own server has data too; `db connect local` and `forget` erase it there.")


def _forget_loads(store: Store, users: Sequence[str]) -> None:
    """A load that was theirs alone goes with them. Any other loses its file's name, if that may be theirs."""
    graph, loads = store.graph, read_loads(store.graph)
    former = [row["name"] for row in graph.read("ingest/identity/former_names") if row["user"] in users]
    names = [words for name in (*users, *former) if (words := _words(name))]
    theirs = {file["sha256"] for load in loads if load.users & set(users) for file in load.files()}

    def may_name(sha256: str | None, path: str | None) -> bool:
        return path is not None and (sha256 in theirs or any(words <= _words(path) for words in names))

    rows = []
    for load in loads:
        inputs = [file | {"name": None} if may_name(file["sha256"], file["name"]) else file for file in load.inputs]
        if may_name(load.sha256, load.path) or inputs != load.inputs:
            rows.append([load.id, json.dumps(inputs) if inputs else None])
    graph.write("ingest/forget/unname_loads", rows=rows)
    own = [load.id for load in loads if load.users and load.users <= set(users)]
    for kind in FROM_LOADS:
        if own and not kind.personal:
            Records(graph, kind, {load.id: load.modified for load in loads}).take_back(None, own)


def _words(text: str) -> set[str]:
    return set(re.findall(r"[^\W\d_]+|\d+", text.casefold()))
