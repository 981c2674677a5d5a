"""What people say about their places. A correction is tied to a position, so it outlives any place."""

from collections.abc import Sequence

import polars as pl

from graphkb.core.errors import GraphkbError, one_of
from graphkb.core.hashing import key_of
from graphkb.core.progress import counted, some_of
from graphkb.core.sphere import distances, to_points
from graphkb.core.types import Row
from graphkb.ingest.clarifications import unsaid
from graphkb.ingest.consent import within
from graphkb.ingest.leftovers import records_of, stayed_at
from graphkb.ingest.options import checked_name
from graphkb.store.attributes import consent_windows
from graphkb.store.fingerprints import settle, unsettle
from graphkb.store.frames import Schema, to_frame
from graphkb.store.graph import Run
from graphkb.store.records import CLARIFICATIONS, CORRECTIONS, RecordKind
from graphkb.store.store import Store
from graphkb_loaders.batches import TIME

ROLES = ("home", "work", "none")
_AMONG_RECORDS_S = 7 * 86_400


def correct(store: Store, action: str, place: str, value: str | None) -> str:
    """Name, merge or ignore a place, or set its role. Return whose it is."""
    first = find_place(store, place)
    said = spot_of(first)
    if action == "merge":
        second = find_place(store, str(value))
        if first["user"] != second["user"] or place == value:
            raise GraphkbError("merging takes two different places of one person")
        said |= {"other": spot_of(second)["location"], "other_key": second["venue_key"]}
    elif action == "name":
        said["name"] = checked_name(str(value), "a place's name")
    elif action == "role":
        said["value"] = one_of("role", str(value).lower(), ROLES)
    keep(store, first["user"], action, said)
    return str(first["user"])


def keep(store: Store, user: str, action: str, said: Row) -> None:
    """Store a correction with these properties. One that is made again only becomes the latest."""
    key = "c" + key_of(user, action, sorted(said.items()))[:11]

    def write(run: Run) -> None:
        run("ingest/corrections/correct", user=user, key=key, action=action, said=said)
        unsettle(run, CORRECTIONS, [user])

    store.graph.transaction(write)


def spot_of(row: Row) -> Row:
    """Return the properties that tie a correction to a place, or to the place of a visit."""
    return {"location": {"latitude": row["lat"], "longitude": row["lon"]}, "venue_key": row["venue_key"]}


def undo(store: Store, key: str) -> tuple[str, RecordKind]:
    """Delete a correction of any kind, and return whose it was, and of which."""

    def write(run: Run) -> tuple[str, RecordKind]:
        if not (found := run("ingest/corrections/undo", key=key)):
            raise GraphkbError(f"there is no correction {key!r}; `correct list` shows them")
        kind = CORRECTIONS if found[0]["of_place"] else CLARIFICATIONS
        unsettle(run, kind, [found[0]["user"]])
        return found[0]["user"], kind

    return store.graph.transaction(write)


def remove_groundless(store: Store, users: Sequence[str], only_name: bool) -> bool:
    """Delete these users' corrections of places, days and words that no record shows, and say whether there were any.

    With `only_name` they stay, since they hold again if the records come back.
    """
    keys: list[str] = []
    for row in store.graph.read("ingest/corrections/spots", users=list(users)):
        user, spots, timed = row["user"], row["spots"], row["timed"]
        stayed = stayed_at(store, user, [(lat, lon) for _, lat, lon in spots])
        lost = [key for (key, _, _), stays in zip(spots, stayed, strict=True) if not stays]
        lost += [each["key"] for each in timed if not _is_grounded(store, user, each)]
        keys += dict.fromkeys(lost)
    keys += unsaid(store, users)
    what = f"{counted(len(keys), 'correction')} of places or words that no record shows any more"
    if keys and only_name:
        store.reporter.note(f"Kept {what}, with their positions and names; `correct undo` deletes {some_of(keys)}.")
    elif keys:
        for key in keys:
            undo(store, key)
        settle(store)
        store.reporter.note(f"Deleted {what}.")
    return bool(keys) and not only_name


def is_consented(store: Store, user: str, start: int, end: int, offset_min: int | None) -> bool:
    """Say whether a span in milliseconds lies within a person's consent window."""
    schema: Schema = {"user": pl.String, "time": TIME, "end": TIME, "utc_offset_min": pl.Int64}
    span = to_frame([(user, start, end, offset_min)], schema, "row")
    return within(span, consent_windows(store.graph)).equals(span)


def _is_grounded(store: Store, user: str, timed: Row) -> bool:
    """A correction of some hours needs a record of those days, and one at its position."""
    seconds, points = records_of(store, user)
    then = (seconds > timed["start"] / 1000 - _AMONG_RECORDS_S) & (seconds < timed["end"] / 1000 + _AMONG_RECORDS_S)
    size_m = store.home.settings().places.size_m
    there = timed["lat"] is None or (distances(points, to_points(timed["lat"], timed["lon"])) <= size_m).any()
    return bool(then.any() and there) and is_consented(store, user, timed["start"], timed["end"], timed["offset_min"])


def find_place(store: Store, place: str) -> Row:
    """Return a place's `user`, `lat`, `lon` and `venue_key`."""
    found = store.graph.read("ingest/corrections/find_place", id=place)
    if not found:
        raise GraphkbError(f"there is no place {place!r}; `places` shows their ids")
    return found[0]
