"""Replacing the local database by a fresh one that holds given source data and no trace of anything else.

Erasure, restoring and bulk import all come through here. Analysts' additions are carried over, and results are not.
"""

import re
import shutil
from collections.abc import Callable, Collection
from contextlib import closing, nullcontext
from pathlib import Path

import polars as pl

from graphkb.core.errors import GraphkbError
from graphkb.core.progress import Reporter
from graphkb.server import java, runtime
from graphkb.server.local import LocalServer
from graphkb.store import files
from graphkb.store.additions import Additions, write_additions
from graphkb.store.address import local_address
from graphkb.store.fingerprints import settle
from graphkb.store.graph import Graph
from graphkb.store.migrations import SCHEMA_VERSION
from graphkb.store.records import HOME, IN_GRAPH, KINDS, RecordKind
from graphkb.store.schema import create_indexes
from graphkb.store.snapshot import Snapshot, table_schema, take_snapshot
from graphkb.store.store import Store

_IMPORT_HEAP_MB = 1024
_IMPORT_OPTIONS = ["--multiline-fields=true", "--bad-tolerance=0", "--max-off-heap-memory=2g"]


def rebuild(
    store: Store, additions: Additions, change: Callable[[Snapshot], Snapshot] = dict, without: Collection[str] = ()
) -> None:
    """Read the source data out, `without` some users, and switch to a database that holds it after `change`."""
    if not store.is_local:
        raise GraphkbError("only a home's own server can be rebuilt, and this home is connected to another")
    with store.writing("load"), store.home.scratch("snapshot") as folder:
        settle(store)
        with store.reporter.task("Reading the source data out"):
            snapshot = change(take_snapshot(store.graph, folder, without))
        replace_database(store, snapshot, additions)


def build_first(store: Store, change: Callable[[Snapshot], Snapshot]) -> None:
    """As `rebuild`, for a store that `is_blank`. No server is started only to be stopped. Hold the write lock."""
    empty = {kind.name: pl.LazyFrame(schema=table_schema(kind)) for kind in IN_GRAPH}
    home = pl.LazyFrame([{"id": store.home.id, "schema_version": SCHEMA_VERSION}], table_schema(HOME))
    replace_database(store, change(empty | {HOME.name: home}), Additions())


def replace_database(store: Store, snapshot: Snapshot, additions: Additions) -> None:
    """Build a database from these tables and additions. The old one stays in use until the new one is whole."""
    home, jars = store.home, runtime.install(store.reporter)
    with home.scratch("import") as folder, store.reporter.task("Building a fresh database"):
        fresh = LocalServer(folder, nullcontext, lambda: home.settings().server, Reporter())
        password = home.folder(files.SERVER.name) / "password"
        if password.exists():
            shutil.copy(password, folder)
        fresh.prepare(jars)
        _import(snapshot, folder, jars)
        if additions:
            try:
                with closing(Graph(local_address(fresh), folder)) as graph:
                    create_indexes(graph)
                    write_additions(graph, additions)
            finally:
                fresh.stop()
        store.close()
        if not password.exists():
            (folder / "password").rename(password)
        store.server.switch_to(fresh)


def _import(snapshot: Snapshot, folder: Path, jars: Path) -> None:
    arguments: list[str] = []
    expected = {"nodes": 0, "relationships": 0}
    for name, rows in snapshot.items():
        if count := rows.select(pl.len()).collect().item():
            for part, label, file in _write_import_files(KINDS[name], rows, folder):
                arguments.append(f"--{part}={label}={file.name}")
                expected[part] += count
    (folder / "conf" / "neo4j.conf").write_text("db.tx_log.preallocate=false\n", encoding="utf-8")
    # The buffer must hold the longest record. A large one costs seconds, however little there is to read.
    buffer_mb = min(64, 1 + max(file.stat().st_size for file in folder.glob("*.csv")) // 2**20)
    command = ["database", "import", "full", "neo4j", *_IMPORT_OPTIONS, f"--read-buffer-size={buffer_mb}m", *arguments]
    output = java.run_admin(folder, jars, command, _IMPORT_HEAP_MB).rpartition("IMPORT DONE")[2]
    imported = {part: int(count) for count, part in re.findall(r"(\d+) (nodes|relationships)", output)}
    if imported != expected:
        raise GraphkbError(f"the fresh database has {imported} instead of {expected}; the old one stays in use")


def _write_import_files(kind: RecordKind, rows: pl.LazyFrame, folder: Path) -> list[tuple[str, str, Path]]:
    """Write what `neo4j-admin` imports. Returns `nodes` or `relationships`, the label or type, and the file."""
    tables = []
    if kind.label:
        present = rows.collect_schema().names()
        headings = {name: f"{name}:{declared}" for name, declared in kind.types.items() if name in present}
        headings[kind.identity] = f"{kind.identity}:ID({kind.label})"
        tables.append(("nodes", kind.label, headings))
    if kind.link:
        ends = zip(kind.types, kind.ends, strict=True) if kind.ends else [("user", "User"), (kind.identity, kind.label)]
        (start, start_label), (end, end_label) = ends
        tables.append(("relationships", kind.link, {start: f":START_ID({start_label})", end: f":END_ID({end_label})"}))
    written = []
    for part, name, headings in tables:
        file = folder / f"{kind.name}-{part}.csv"
        rows.select(list(headings)).rename(headings).sink_csv(file, quote_style="non_numeric")
        written.append((part, name, file))
    return written
