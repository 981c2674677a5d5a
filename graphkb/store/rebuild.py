"""Replacing the local database by a fresh one that holds given source data and no trace of anything else.

Erasure, restoring, migration and bulk import all come through here. Derived data is not carried over.
"""

import re
from collections.abc import Callable, Collection
from pathlib import Path

import polars as pl

from graphkb.core.errors import GraphkbError
from graphkb.server import java, runtime
from graphkb.store.scratch import scratch
from graphkb.store.snapshot import TABLES, Snapshot, SourceTable, take_snapshot
from graphkb.store.store import Store

_IMPORT_HEAP_MB = 1024
_IMPORT_OPTIONS = ["--multiline-fields=true", "--bad-tolerance=0", "--max-off-heap-memory=2g", "--read-buffer-size=64m"]


def rebuild(store: Store, change: Callable[[Snapshot], Snapshot] = dict, without: Collection[str] = ()) -> None:
    """Read the source data out, `without` some users, and switch to a database that holds it after `change`."""
    if not store.is_local:
        raise GraphkbError("only a home's own server can be rebuilt, and this home is connected to another")
    with store.home.writing(), scratch(store.home, "snapshot") as folder:
        with store.reporter.task("Reading the source data out"):
            snapshot = change(take_snapshot(store.graph, folder, without))
        replace_database(store, snapshot)


def replace_database(store: Store, snapshot: Snapshot) -> None:
    """The old database stays in use until the new one is whole."""
    jars = runtime.install(store.reporter)
    with scratch(store.home, "import") as folder, store.reporter.task("Building a fresh database"):
        arguments: list[str] = []
        expected = {"nodes": 0, "relationships": 0}
        for table in TABLES.values():
            count = snapshot[table.name].select(pl.len()).collect().item()
            if count:
                for kind, name, file in _write_import_files(table, snapshot[table.name], folder):
                    arguments.append(f"--{kind}={name}={file.name}")
                    expected[kind] += count
        store.home.folder("neo4j")
        store.server.prepare(folder, jars)
        (folder / "conf" / "neo4j.conf").write_text("db.tx_log.preallocate=false\n", encoding="utf-8")
        command = ["database", "import", "full", "neo4j", *_IMPORT_OPTIONS, *arguments]
        output = java.run_admin(folder, jars, command, _IMPORT_HEAP_MB).rpartition("IMPORT DONE")[2]
        imported = {kind: int(count) for count, kind in re.findall(r"(\d+) (nodes|relationships)", output)}
        if imported != expected:
            raise GraphkbError(f"the fresh database has {imported} instead of {expected}; the old one stays in use")
        store.close()
        store.server.switch_to(folder / "data")


def _write_import_files(table: SourceTable, rows: pl.LazyFrame, folder: Path) -> list[tuple[str, str, Path]]:
    """Write what `neo4j-admin` imports. Returns `nodes` or `relationships`, the label or type, and the file."""
    first, second, *_ = table.types
    files = []
    if table.label:
        headings = {name: f"{name}:{kind}" for name, kind in table.types.items() if name != "user"}
        headings[first] = f"{first}:ID({table.label})"
        files.append(("nodes", table.label, headings))
    if table.link:
        ends = zip((first, second), table.ends, strict=True) if table.ends else [("user", "User"), (first, table.label)]
        (start, start_label), (end, end_label) = ends
        files.append(("relationships", table.link, {start: f":START_ID({start_label})", end: f":END_ID({end_label})"}))
    written = []
    for kind, name, headings in files:
        file = folder / f"{table.name}-{kind}.csv"
        rows.select(list(headings)).rename(headings).sink_csv(file, quote_style="non_numeric")
        written.append((kind, name, file))
    return written
