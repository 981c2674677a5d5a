"""What people say about their places. A correction is tied to a position, so it outlives any place."""

from collections.abc import Sequence

from graphkb.core.errors import GraphkbError
from graphkb.core.hashing import key_of
from graphkb.core.progress import counted, some_of
from graphkb.core.types import Row
from graphkb.ingest.clarifications import unsaid
from graphkb.ingest.leftovers import stayed_at
from graphkb.ingest.options import checked_name
from graphkb.store.fingerprints import settle, unsettle
from graphkb.store.graph import Run
from graphkb.store.records import CLARIFICATIONS, CORRECTIONS, RecordKind
from graphkb.store.store import Store


def correct(store: Store, action: str, place: str, other: str | None = None, name: str | None = None) -> str:
    """Store a correction, and return whose it is."""
    first = _place(store, place)
    second = _place(store, other) if other is not None else {"user": first["user"], "lat": None, "lon": None}
    if first["user"] != second["user"] or place == other:
        raise GraphkbError("merging takes two different places of one person")
    if name is not None:
        name = checked_name(name, "a place's name")
    key = "c" + key_of(first["user"], action, first["lat"], first["lon"], second["lat"], second["lon"])[:11]

    def write(run: Run) -> None:
        run("ingest/corrections/correct", user=user, key=key, action=action, name=name, first=first, second=second)
        unsettle(run, CORRECTIONS, [user])

    user = str(first["user"])
    store.graph.transaction(write)
    return user


def undo(store: Store, key: str) -> tuple[str, RecordKind]:
    """Delete a correction of any kind, and return whose it was, and of which."""

    def write(run: Run) -> tuple[str, RecordKind]:
        if not (found := run("ingest/corrections/undo", key=key)):
            raise GraphkbError(f"there is no correction {key!r}; `correct list` shows them")
        kind = CORRECTIONS if found[0]["of_place"] else CLARIFICATIONS
        unsettle(run, kind, [found[0]["user"]])
        return found[0]["user"], kind

    return store.graph.transaction(write)


def remove_groundless(store: Store, users: Sequence[str], keep: bool) -> bool:
    """Delete these users' corrections of places and words that no record shows, and say whether there were any.

    With `keep` they are only named, since they hold again if the records come back.
    """
    keys: list[str] = []
    for row in store.graph.read("ingest/corrections/spots", users=list(users)):
        stayed = stayed_at(store, row["user"], [(lat, lon) for _, lat, lon in row["spots"]])
        keys += dict.fromkeys(key for (key, _, _), stays in zip(row["spots"], stayed, strict=True) if not stays)
    keys += unsaid(store, users)
    what = f"{counted(len(keys), 'correction')} of places or words that no record shows any more"
    if keys and keep:
        store.reporter.note(f"Kept {what}, with their positions and names; `correct undo` deletes {some_of(keys)}.")
    elif keys:
        for key in keys:
            undo(store, key)
        settle(store)
        store.reporter.note(f"Deleted {what}.")
    return bool(keys) and not keep


def _place(store: Store, place: str) -> Row:
    found = store.graph.read("ingest/corrections/find_place", id=place)
    if not found:
        raise GraphkbError(f"there is no place {place!r}; `places` shows their ids")
    return found[0]
