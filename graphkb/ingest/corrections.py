"""What people say about their places. A correction is tied to a position, so it outlives any place."""

from graphkb.core.errors import GraphkbError
from graphkb.core.hashing import key_of
from graphkb.core.types import Row
from graphkb.ingest.options import checked_name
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
    store.graph.write(
        "ingest/corrections/correct", user=first["user"], key=key, action=action, name=name, first=first, second=second
    )
    return str(first["user"])


def undo(store: Store, key: str) -> str:
    found = store.graph.write("ingest/corrections/undo", key=key)
    if not found:
        raise GraphkbError(f"there is no correction {key!r}; `correct list` shows them")
    return str(found[0]["user"])


def _place(store: Store, place: str) -> Row:
    found = store.graph.read("ingest/corrections/find_place", id=place)
    if not found:
        raise GraphkbError(f"there is no place {place!r}; `places` shows their ids")
    return found[0]
