"""The loads of format 1 that hold records which no later load has borne out, and that nobody has accepted."""

from collections.abc import Collection

from graphkb.core.errors import GraphkbError, one_of
from graphkb.store.fixes import loads_alone
from graphkb.store.loads import read_loads
from graphkb.store.records import ACCOUNTS, FROM_LOADS
from graphkb.store.store import Store


def unchecked(store: Store) -> list[str]:
    """Return their ids."""
    return str(store.graph.read("store/home/state")[0]["homes"][0].get("unchecked", "")).split()


def keep_unchecked(store: Store, ids: Collection[str]) -> None:
    """Record those of some loads as unchecked that are the only source of any record."""
    graph, alone = store.graph, set[str]()
    loads = [load for load in read_loads(graph) if load.id in ids]
    for kind in FROM_LOADS if loads else ():
        if kind is not ACCOUNTS:
            alone.update(graph.read("store/records/loads_alone", label=kind.label)[0]["loads"])
    for user in {user for load in loads if load.id not in alone for user in load.users}:
        alone.update(loads_alone(store.home, user))
    graph.write("store/home/unchecked", loads=" ".join(load.id for load in loads if load.id in alone) or None)


def check_again(store: Store) -> None:
    """Strike out the loads whose records have all been loaded again, or are gone."""
    if ids := unchecked(store):
        keep_unchecked(store, ids)


def accept(store: Store, ids: Collection[str]) -> list[str]:
    """Strike out some loads, or with none all, and return which."""
    if not (listed := unchecked(store)):
        raise GraphkbError("there is nothing to accept: no load holds records that graphkb 0.2 may have misread")
    accepted = [one_of("load to accept", id, listed) for id in ids] or listed
    store.graph.write("store/home/unchecked", loads=" ".join(id for id in listed if id not in accepted) or None)
    return accepted
