"""Keeping each person's fingerprints, and those of the news and the wiki, true to what is stored.

Whatever changes records first calls `unsettle`, and `settle` when it is done. In between, and so after a crash, no
result that depends on them counts as up to date.
"""

from collections.abc import Iterable, Mapping
from functools import partial
from typing import Any

import polars as pl

from graphkb.core.hashing import DIGEST_RANGE, digest_of
from graphkb.core.types import Row
from graphkb.store.cross_posts import mark_cross_posts
from graphkb.store.graph import Graph, Run
from graphkb.store.logs import LOGS
from graphkb.store.records import KINDS, POSTS, WIKI, WIKI_TABLES, RecordKind
from graphkb.store.results import clear_results, strip_results, sweep
from graphkb.store.snapshot import read_out
from graphkb.store.stages import STAGES
from graphkb.store.status import current_wiki
from graphkb.store.store import Store

_RECORDS_A_TRANSACTION = 10_000


def record_digest(kind: RecordKind, record: Row) -> int:
    """Return a number for a record's key and content. A person's fingerprint is the sum of their records' numbers."""
    return digest_of(record["key"], *map(record.get, kind.content))


def wiki_digest(tables: Mapping[str, Iterable[pl.DataFrame | pl.LazyFrame]], language: str | None) -> int:
    """Return a number for a wiki's content, whatever the order of its rows and however they are cut into parts."""
    total = digest_of(language)
    for seed, kind in enumerate(WIKI_TABLES):
        hashes = pl.struct(*kind.types).hash(seed) % DIGEST_RANGE
        total += sum(part.lazy().select(hashes.sum()).collect(engine="streaming").item() for part in tables[kind.name])
    return total % DIGEST_RANGE


def unsettle(run: Run, kind: RecordKind, users: Iterable[str] = (), removed: bool = False) -> None:
    """Mark records as changing: those of some users, or those that belong to nobody.

    Where some are `removed`, results go with them, so that even the same records coming back are a change.
    """
    if kind.fingerprint:
        names = sorted(users) if kind.personal else None
        run("store/fingerprints/unsettle", kind=kind.name, users=names)
        if removed:
            run("store/analysis/unrecord", users=names, stages=_reading(kind))


def losing(run: Run, kind: RecordKind, users: Iterable[str]) -> None:
    """As `unsettle`, where users may lose records or what those say. If they do, `settle` sweeps up after them."""
    names = sorted(users)
    unsettle(run, kind, names)
    if kind.time:
        run("store/fingerprints/losing", kind=kind.name, users=names)


def settle(store: Store) -> None:
    """Work out every fingerprint that is marked as changing. The caller holds the write lock."""
    graph = store.graph
    (state,) = graph.read("store/fingerprints/unsettled")
    for name in state["edited"]:
        with store.reporter.task(f"Checking the {name}", quiet=state["nodes"] < 20_000):
            reread(store, KINDS[name], revised=True)
    if state["edited"]:
        graph.write("store/fingerprints/edited", kinds=[])
    for row in graph.read("store/fingerprints/unsettled")[0]["kinds"]:
        kind = KINDS[row["kind"]]
        if kind is POSTS:
            mark_cross_posts(graph, row["users"])
        rows = _fingerprints(store, kind, row["users"])
        if kind.time and (lost := graph.read("store/fingerprints/lost", **_compared(kind, rows))[0]["users"]):
            sweep(store, kind, lost)
        graph.transaction(partial(_store, kind, rows))


def settle_wiki(graph: Graph, digest: int) -> None:
    """Store the wiki's fingerprint where it is known already, which saves reading the whole wiki out."""
    graph.transaction(partial(_store, WIKI, [{"user": None, "values": {"digest": digest}}]))


def reread(store: Store, kind: RecordKind, revised: bool = False) -> None:
    """Read every record of a kind, and correct the digests and marks that do not fit its content any more.

    Those records are noted as `revised` if that is asked for, and no later load changes what they say.
    """
    graph = store.graph
    if kind.key:
        wrong = [
            [element, digest, stored]
            for element, key, stored, values in graph.stream(
                "store/records/every", columns=kind.content, label=kind.label
            )
            if (digest := record_digest(kind, dict(zip(kind.content, values, strict=True), key=key))) != stored
        ]
        for start in range(0, len(wrong), _RECORDS_A_TRANSACTION):
            graph.transaction(partial(_correct, wrong[start : start + _RECORDS_A_TRANSACTION], revised))
        mark_all(graph, kind)
    graph.transaction(partial(losing if revised else unsettle, kind=kind, users=store.users()))


def _correct(digests: list[list[Any]], revised: bool, run: Run) -> None:
    run("store/records/set_digests", rows=digests, revised=revised)
    if revised:
        strip_results(run, [element for element, _, stored in digests if stored is not None])


def mark_all(graph: Graph, kind: RecordKind) -> None:
    """Give every record of a kind the further labels that its content calls for."""
    if kind.marks:
        elements = [element for (element,) in graph.stream("store/records/elements", label=kind.label)]
        for start in range(0, len(elements), _RECORDS_A_TRANSACTION):
            graph.write(f"store/records/mark_{kind.name}", elements=elements[start : start + _RECORDS_A_TRANSACTION])
    if kind is POSTS:
        mark_cross_posts(graph, graph.read("store/users")[0]["names"])


def _fingerprints(store: Store, kind: RecordKind, users: list[str]) -> list[Row]:
    graph = store.graph
    if kind in LOGS:
        return [{"user": user, "values": LOGS[kind].summarise(store.home, user)} for user in users]
    if kind is WIKI:
        wiki = current_wiki(store)
        digest = wiki and wiki_digest({each.name: read_out(graph, each) for each in WIKI_TABLES}, wiki.get("language"))
        return [{"user": None, "values": {"digest": digest}}]
    if kind.key:
        query = "store/fingerprints/sum_owned" if kind.personal else "store/fingerprints/sum"
        sums = {row["user"]: row["digest"] for row in graph.read(query, users=users, **kind.parameters)}
    else:
        sums = {}
        for row in graph.read("store/records/owned_content", users=users, columns=kind.content, **kind.parameters):
            sums[row["user"]] = (sums.get(row["user"], 0) + digest_of(row["content"])) % DIGEST_RANGE
    return [
        {"user": user, "values": {kind.fingerprint: sums.get(user)}} for user in (users if kind.personal else [None])
    ]


def _store(kind: RecordKind, rows: list[Row], run: Run) -> None:
    label = "User" if kind.personal else WIKI.label if kind is WIKI else "Home"
    if not (changed := run("store/fingerprints/settle", label=label, **_compared(kind, rows))):
        return
    users = [row["user"] for row in changed] if kind.personal else None
    run("store/analysis/unrecord", users=users, stages=_reading(kind))
    for stage in (stage for stage in STAGES.values() if kind in stage.subjects):
        # No stage will run for people who have no record left, so their old results would stay for good.
        (idle,) = run("store/analysis/idle", users=users, subjects=[each.fingerprint for each in stage.subjects])
        if idle["users"]:
            clear_results(run, idle["users"], [stage])


def _compared(kind: RecordKind, rows: list[Row]) -> Row:
    return {"kind": kind.name, "rows": rows, "fingerprint": "digest" if kind is WIKI else kind.fingerprint}


def _reading(kind: RecordKind) -> list[str]:
    return [stage.name for stage in STAGES.values() if kind in stage.subjects + stage.reads]
