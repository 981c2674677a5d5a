"""`unload`: taking loads back. What another load also brought stays."""

import shutil
from collections import defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from functools import partial
from pathlib import Path

import polars as pl

from graphkb.core.batching import in_batches
from graphkb.core.errors import GraphkbError
from graphkb.core.progress import some_of
from graphkb.core.types import Row
from graphkb.ingest.marks import carry_marks
from graphkb.ingest.versions import Loads, Records
from graphkb.ingest.wiki.removal import remove_wiki
from graphkb.store import files
from graphkb.store.fingerprints import losing, settle
from graphkb.store.forgotten import Forgotten
from graphkb.store.home import Home
from graphkb.store.loads import Load, read_loads
from graphkb.store.logs import LOGS
from graphkb.store.maps import map_file
from graphkb.store.model import own_links, own_nodes
from graphkb.store.records import ACCOUNTS, FROM_LOADS, POSTS, USERS
from graphkb.store.store import Store
from graphkb.store.tokens import remove_people

_PEOPLE_AT_ONCE = 1000


def loads_named(store: Store, names: Sequence[str], user: str | None) -> dict[Load, set[str]]:
    """Return the loads with these ids, or from these files or folders, each with the people to take it back for."""
    store.users(user)
    every, forgotten = read_loads(store.graph), Forgotten(store.home)
    chosen: dict[Load, set[str]] = {}
    for name in names:
        found = [load for load in every if name in (load.id, load.path)]
        found = found or [load for load in every if name and load.path and forgotten.lies_in(load.path, Path(name))]
        if not (found := [load for load in found if user is None or user in load.users]):
            raise GraphkbError(f"there is no load {name!r}{f' for {user!r}' if user else ''}; `loads` lists them")
        chosen |= {load: {user} if user else set(load.users) for load in found}
    if not chosen:
        raise GraphkbError("name a load to take back; `loads` lists them")
    wiki = [load for load in every if load.kind == "wikipedia"]
    if (left := [load.id for load in wiki if load not in chosen]) and len(left) < len(wiki):
        raise GraphkbError(f"a wiki's files refer to each other, so it goes whole; name {some_of(left)} too")
    theirs = {user for users in chosen.values() for user in users}
    unnamed = [load for load in every if load.sha256 and not load.path and load not in chosen]
    if stay := [load.id for load in unnamed if load.users & theirs]:
        store.reporter.note(f"These loads of the same people have no path, and stay unless named: {some_of(stay)}.")
    return chosen


def unload(store: Store, loads: Mapping[Load, set[str]]) -> int:
    """Take back loads that `loads_named` gave, and return how many records that removed. Hold the write lock."""
    wiki = [load for load in loads if load.kind == "wikipedia"]
    if wiki:
        remove_wiki(store)
    for load in loads:
        map_file(store.home, load).unlink(missing_ok=True)
    dates = {load.id: load.modified for load in read_loads(store.graph)}
    return take_back(store, loads, dates) + sum(load.records or 0 for load in loads)


def take_back(
    store: Store, loads: Mapping[Load, set[str]], dates: Mapping[str, int], heirs: Collection[str] = ()
) -> int:
    """Take each load out of its people's records, and return how many records no other load had brought.

    A load that keeps none of its people goes, and so does a person who is left with nothing. The loads go last, so
    that this can be run again after a crash. `heirs` are the loads that correct these.
    """
    graph, removed = store.graph, 0
    by_user: dict[str | None, set[str]] = defaultdict(set)
    for load, users in loads.items():
        for user in (*users, *([None] if users >= load.users else [])):
            by_user[user].add(load.id)
    people = [user for user in by_user if user is not None]
    with store.reporter.task("Taking records back", len(by_user), quiet=len(by_user) < 5) as advance:
        for kind in FROM_LOADS if None in by_user else ():
            if not kind.personal:
                removed += Records(graph, kind, dates).take_back({None: by_user[None]}, heirs)
        for some in in_batches(people, _PEOPLE_AT_ONCE):
            theirs: Loads = {user: by_user[user] for user in some}
            for kind in (kind for kind in FROM_LOADS if kind.personal):
                carry = partial(_carry_marks, store.home) if kind is POSTS else None
                removed += Records(graph, kind, dates).take_back(theirs, heirs, carry) * (kind is not ACCOUNTS)
            for kind, log in LOGS.items():
                logging = [user for user in store.home.with_folder(some) if store.home.files(log.file, user)]
                graph.transaction(partial(losing, kind=kind, users=logging))
                removed += sum(
                    log.drop(store.home, user, pl.col("load").is_in(list(by_user[user]))) for user in logging
                )
            advance(len(some))
    settle(store)
    remove_empty(store, {user: by_user[user] for user in people}, loads)
    for load, users in loads.items():
        load.users -= users
    return removed


def remove_empty(store: Store, people: Mapping[str, Collection[str]], loads: Mapping[Load, set[str]]) -> None:
    """Untie `loads` from their users, and delete the `people` who have nothing but the loads given for each."""
    graph, going = store.graph, [[user, sorted(ids)] for user, ids in people.items()]
    own = {"node": own_nodes()[str(USERS.label)], "links": own_links(), "logs": [kind.fingerprint for kind in LOGS]}
    empty = graph.read("ingest/unload/empty_users", users=going, **own)
    for user in store.home.with_folder(row["user"] for row in empty):
        shutil.rmtree(store.home.user_path(user), ignore_errors=True)
    remove_people(store, [row["user"] for row in empty])
    pairs = [[load.id, sorted(users)] for load, users in loads.items()]
    graph.write("ingest/unload/finish", loads=pairs, empty=[row["user"] for row in empty])


def _carry_marks(home: Home, user: str, corrected: Callable[[], list[tuple[Row, Row]]]) -> None:
    if home.files(files.MARKS, user) or home.files(files.SAMPLES, user):
        carry_marks(home, user, corrected())
