"""Claiming a database for a home, and keeping its constraints and indexes in place."""

import re

from graphkb.core.errors import GraphkbError
from graphkb.core.types import Row
from graphkb.store.graph import Graph
from graphkb.store.home import Home
from graphkb.store.migrations import SCHEMA_VERSION, migrate
from graphkb.store.queries import query_text
from graphkb.store.records import KINDS
from graphkb.store.store import Store

OLDEST_NEO4J = (5, 26)


def check_version(version: int, what: str) -> None:
    """Refuse a home or a backup whose format is newer than this graphkb knows."""
    if version > SCHEMA_VERSION:
        raise GraphkbError(
            f"{what} has schema version {version}, and this graphkb knows up to {SCHEMA_VERSION}; upgrade graphkb"
        )


def check_server(graph: Graph) -> None:
    """Refuse a server that cannot run the queries."""
    graph.check()
    require_version(graph.read("store/home/version")[0]["version"])
    if not graph.read("store/home/plugins")[0]["gds"]:
        raise GraphkbError(f"{graph.address.uri} lacks the Graph Data Science plugin, or does not allow gds.* to run")


def require_version(version: str) -> None:
    """Refuse a server that is too old."""
    if tuple(map(int, re.findall(r"\d+", version)[:2])) < OLDEST_NEO4J:
        raise GraphkbError(
            f"the server is Neo4j {version}, and graphkb needs {'.'.join(map(str, OLDEST_NEO4J))} or later"
        )


def open_schema(store: Store) -> Row:
    """Refuse a database that is newer or holds anything else. Set up one that is empty, just rebuilt, or older.

    Returns the properties of its Home node.
    """
    graph, home = store.graph, store.home
    graph.check()
    if _is_ready(state := _home_node(graph, home)):
        return state
    from graphkb.store.fingerprints import mark_all

    with home.lock("schema"):
        if _is_ready(state := _home_node(graph, home)):
            return state
        graph.write("store/home/claim", id=home.id, version=SCHEMA_VERSION)
        create_indexes(graph)
        if state:
            migrate(store, state.get("migrating_from") or state["schema_version"])
        for kind in KINDS.values():
            mark_all(graph, kind)
        graph.write("store/home/mark_ready")
    return _home_node(graph, home)


def create_indexes(graph: Graph) -> None:
    """Create the constraints and indexes that are missing, and wait for them."""
    for statement in query_text("pipeline/store/home/schema").split(";")[:-1]:
        graph.run_text(statement, {}, write=True)
    graph.write("store/home/await_indexes")


def _is_ready(state: Row) -> bool:
    return bool(state.get("indexed")) and state["schema_version"] == SCHEMA_VERSION and "migrating_from" not in state


def _home_node(graph: Graph, home: Home) -> Row:
    """Its properties; none in an empty database."""
    (state,) = graph.read("store/home/state")
    where = f"the database at {graph.address.uri}"
    if not state["homes"]:
        if state["nodes"]:
            raise GraphkbError(f"{where} holds data that is not graphkb's; use an empty database")
        return {}
    if [each.get("id") for each in state["homes"]] != [home.id]:
        raise GraphkbError(f"{where} belongs to another home than {home.path}; use an empty database")
    check_version(state["homes"][0]["schema_version"], where)
    return dict(state["homes"][0])
