"""Deleting for good: `unload`, a narrower consent and `forget`.

What is to go is first recorded in the graph. So if the work breaks off, the next command finishes it.
"""

import dataclasses
import json
import shutil
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pkgutil import resolve_name

from graphkb.core.errors import GraphkbError
from graphkb.core.paths import PARTIAL
from graphkb.core.progress import counted, some_of
from graphkb.ingest.consent import delete_outside
from graphkb.ingest.corrections import remove_groundless
from graphkb.ingest.forget import remove_traces
from graphkb.ingest.live.intake import take_in
from graphkb.ingest.unloading import remove_empty, unload
from graphkb.store.additions import read_additions
from graphkb.store.attributes import consent_windows
from graphkb.store.files import CODEBOOK, HOME_FILES, TOPIC_SET
from graphkb.store.graph import Run
from graphkb.store.loads import read_loads
from graphkb.store.model import own_links, personal_labels
from graphkb.store.outputs import FOLDER
from graphkb.store.rebuild import rebuild
from graphkb.store.spool import has_spool, opened
from graphkb.store.store import Store
from graphkb.store.unchecked import check_again

NOT_ERASED = (
    "This home uses another server, where deleting erases nothing: the data stays in its store files, indexes, "
    "transaction logs and backups until its administrator builds a new database without it."
)


@dataclass(frozen=True)
class Erasure:
    """What is to go."""

    people: list[str] = field(default_factory=list)
    loads: dict[str, list[str]] = field(default_factory=dict)
    """Each id with the people for whom it is taken back."""
    confined: list[str] = field(default_factory=list)
    """Those whose records outside their consent go."""
    rebuild: bool = False
    """Whether the database's own bytes go too."""
    request: str = ""
    """What was asked for, by which the same command is known when it is given again."""


def check_additions(store: Store, erasure: Erasure, drop_additions: bool, options: str = "--drop-additions") -> None:
    """Refuse an erasure that would lose what analysts added to derived data, unless that was asked for."""
    if erasure.rebuild and store.is_local and not drop_additions:
        additions = read_additions(store.graph, erasure.people)
        if additions.on_results:
            raise GraphkbError(
                "erasing rebuilds the database without derived data, so what was added to that would be lost: "
                f"{additions.describe_losses()}; move it to source data, or add {options}"
            )


def carry_out(store: Store, erasure: Erasure, first: Callable[[Run], None] = lambda run: None) -> int:
    """Record an erasure in one transaction with `first`, and do it. Returns how many records its loads took along.

    The caller holds the write lock.
    """

    def begin(run: Run) -> None:
        first(run)
        run("ingest/forget/pending", erasure=json.dumps(dataclasses.asdict(erasure)))

    store.graph.transaction(begin)
    try:
        return _do(store, erasure)
    except BaseException:
        # Opening the graph again is what finishes it.
        store.close()
        raise


def finish(store: Store) -> str | None:
    """Do the erasure that an earlier command left, if any, and return its `request`. Hold the write lock."""
    if (recorded := store.graph.read("store/home/state")[0]["homes"][0].get("erasing")) is None:
        return None
    store.reporter.note("Finishing a deletion that was interrupted.")
    carry_out(store, erasure := Erasure(**json.loads(recorded)))
    return erasure.request


def _do(store: Store, erasure: Erasure) -> int:
    """Each step can be repeated, and the record of the erasure goes with the last."""
    every = read_loads(store.graph)
    if has_spool(store.home):
        ended = [load.id for load in every if load.id in erasure.loads or not load.users.isdisjoint(erasure.people)]
        with opened(store.home) as spool:
            spool.drop(ended)
            take_in(store)
            # What is kept of a phone's last fix and leg may lie outside.
            spool.release((), {load.id: {} for load in every if not load.users.isdisjoint(erasure.confined)}, {})
            spool.drop([])
    loads = {load: set(erasure.loads[load.id]) for load in every if load.id in erasure.loads}
    removed = unload(store, loads) if loads else 0
    if erasure.confined:
        windows = consent_windows(store.graph)
        delete_outside(store, {user: windows[user] for user in erasure.confined})
    unloaded = sorted({user for users in erasure.loads.values() for user in users})
    if remove_groundless(store, [*unloaded, *erasure.confined], only_name=not (erasure.rebuild or erasure.confined)):
        remove_empty(store, dict.fromkeys(unloaded, ()), {})
    if erasure.people:
        remove_traces(store, erasure.people)
    check_again(store)
    if erasure.rebuild:
        _erase_files(store, erasure.people)
        _erase_graph(store, erasure.people)
    if not (erasure.rebuild and store.is_local):
        store.graph.write("ingest/forget/pending", erasure=None)
    return removed


def _erase_files(store: Store, users: Sequence[str]) -> None:
    home = store.home
    home.clear_scratch()
    for kind in HOME_FILES:
        if kind.without_people:
            resolve_name(kind.without_people)(store, users)
        elif kind.personal:
            home.remove(kind)
    for folder in map(home.user_path, users):
        if folder.exists():
            shutil.rmtree(folder)
    for leftover in home.path.rglob(f"{PARTIAL}{'?' * 8}"):
        leftover.unlink()
    if others := sorted(path.name for path in home.path.glob(f"{FOLDER}/*")):
        store.reporter.note(
            f"graphkb did not write these files in {home.path / FOLDER}, and left them: {some_of(others)}."
        )
    if topics := [
        path.relative_to(home.path).as_posix() for kind in (TOPIC_SET, CODEBOOK) for path in home.files(kind)
    ]:
        store.reporter.note(
            f"The topic files in {home.path} stay. One with examples, or one that `discover` wrote, has people's "
            f"words, so check {', '.join(topics)}."
        )


def _erase_graph(store: Store, users: Sequence[str]) -> None:
    additions, note = read_additions(store.graph, users), store.reporter.note
    if store.is_local:
        rebuild(store, additions, without=users)
    else:
        named = {"users": list(users), "added": additions.erased}
        store.graph.write_in_batches("ingest/forget/delete", labels=personal_labels(), links=own_links(), **named)
        note(NOT_ERASED)
        if (store.server.folder / "data").exists():
            note("The home's own server has data too; `db connect local` and `forget` erase it there.")
    if additions.erased:
        note(f"Erased {counted(len(additions.erased), 'added node')} linked to nobody else.")
    if additions.still_linked:
        kept = counted(additions.still_linked, "added node")
        note(f"Kept {kept} linked to them and to other data; check that none names them.")
