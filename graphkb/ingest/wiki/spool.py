"""A wiki into the graph. Its batches wait on disk until all files are read, since they refer to each other."""

import dataclasses
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import polars as pl

from graphkb.core.results import Loaded
from graphkb.core.types import Row
from graphkb.ingest.register import Register
from graphkb.ingest.wiki.removal import remove_wiki
from graphkb.ingest.wiki.tables import NO_FILE, merge_table, whole_tables
from graphkb.ingest.writers import transaction_batches
from graphkb.store.additions import Additions, read_additions
from graphkb.store.fingerprints import settle_wiki, unsettle, wiki_digest
from graphkb.store.graph import Run
from graphkb.store.loads import Load
from graphkb.store.rebuild import build_first, rebuild
from graphkb.store.records import WIKI, WIKI_TABLES
from graphkb.store.snapshot import Snapshot
from graphkb.store.status import current_wiki
from graphkb.store.store import Store
from graphkb_loaders import batches
from graphkb_loaders.base import InputError
from graphkb_loaders.batches import Batch, Wiki
from graphkb_loaders.wikipedia import sql_join

BULK_FROM_ROWS = 600_000
"""From here on, rebuilding the database with the bulk importer is quicker than writing through the driver."""
FIRST_BULK_FROM_BYTES = 1_000_000
"""Where there is no database yet, no restart is needed, and the bulk importer pays from files of this size on."""
_ROW_GROUPS = {"articles": 1000}
"""Polars reads many groups of rows ahead. At their usual size, that would be gigabytes of text."""


class WikiSpool:
    """Holds a wiki's batches in a working `folder` until `finish`."""

    def __init__(self, store: Store, register: Register, folder: Path, replace: bool) -> None:
        self._store, self._register, self._folder, self._replace = store, register, folder, replace
        self._reports: list[Loaded] = []
        self._loads: dict[Load, Loaded] = {}
        self._sources: dict[str, str] = {}
        self._parts = 0
        stored = None if replace or store.is_blank else current_wiki(store)
        self._wiki = stored and Wiki(stored["name"], stored.get("date"), stored.get("language"), stored.get("url"))

    def add(self, batch: Batch, load: Load, report: Loaded) -> None:
        """Take a batch. `report` gets the number of its rows that are new, once they are stored."""
        if wiki := batch.wiki:
            known = self._wiki or wiki
            if known.name != wiki.name:
                raise InputError(
                    f"it belongs to the wiki {wiki.name!r}, and a home holds one wiki, here {known.name!r}; "
                    "use another home, or --replace-wiki"
                )
            self._wiki = Wiki(
                wiki.name, wiki.date or known.date, wiki.language or known.language, wiki.url or known.url
            )
        if not self._reports or self._reports[-1] is not report:
            self._reports.append(report)
            self._loads[load] = report
        file = pl.lit(len(self._reports) - 1, pl.UInt32).alias("file") if batch.counted else NO_FILE
        batch.rows.with_columns(file).write_parquet(
            self._folder / f"{batch.table}.{self._parts:07}.parquet", row_group_size=_ROW_GROUPS.get(batch.table)
        )
        self._sources[batch.table] = report.path
        self._parts += 1

    def finish(self) -> list[tuple[str, str]]:
        """Store what was gathered, once. Returns the files that are of no use without others, and why."""
        if not self._parts or self._wiki is None:
            return []
        read = {}
        for name in batches.WIKI_TABLES:
            if files := sorted(self._folder.glob(f"{name}.*.parquet")):
                read[name] = pl.scan_parquet(files, glob=False)
        self._store_tables(whole_tables(read), self._wiki)
        self._wiki = None
        return [(self._sources[name], why) for name, why in sql_join.incomplete(read).items()]

    def _store_tables(self, planned: Snapshot, wiki: Wiki) -> None:
        tables = {}
        for name, rows in planned.items():
            rows.sink_parquet(self._folder / f"whole-{name}.parquet", row_group_size=_ROW_GROUPS.get(name))
            tables[name] = pl.scan_parquet(self._folder / f"whole-{name}.parquet", glob=False)
        size = sum(rows.select(pl.len()).collect().item() for rows in tables.values())
        if not size:
            return
        for load, report in self._loads.items():
            load.records = report.read
        merged, loads = partial(self._merged, tables=tables, wiki=wiki), dict.fromkeys(self._loads, ())
        if self._store.is_blank and sum(load.bytes or 0 for load in loads) >= FIRST_BULK_FROM_BYTES:
            build_first(self._store, merged)
            self._register.claim(loads)
            return
        self._register.claim(loads)
        if (additions := self._bulk_import_carries(size)) is not None:
            rebuild(self._store, additions, merged)
        else:
            self._write(tables, size, wiki)
        if self._replace:
            self._store.graph.write("ingest/wiki/drop_loads", keep=[load.id for load in self._loads])

    def _bulk_import_carries(self, size: int) -> Additions | None:
        """The analysts' additions, if the bulk importer is the quicker way and would lose none of them."""
        graph = self._store.graph
        if not self._store.is_local or size < max(BULK_FROM_ROWS, 4 * graph.read("store/home/state")[0]["nodes"]):
            return None
        additions = read_additions(graph)
        replaced = [kind.label for kind in (WIKI, *WIKI_TABLES)] if self._replace else []
        return None if additions.on_results or additions.touches(replaced) else additions

    def _write(self, tables: Snapshot, size: int, wiki: Wiki) -> None:
        graph = self._store.graph
        if self._replace:
            remove_wiki(self._store)
        first = current_wiki(self._store) is None

        def write(query: str, part: pl.DataFrame, run: Run) -> list[Row]:
            if changes := run(query, rows=part.to_dicts()):
                unsettle(run, WIKI)
            return changes

        def record(run: Run) -> None:
            if run("ingest/wiki/record", **dataclasses.asdict(wiki))[0]["changed"]:
                unsettle(run, WIKI)

        graph.transaction(record)
        with self._store.reporter.task(f"Storing {wiki.name}", size) as advance:
            for name, rows in tables.items():
                for part in _parts(rows):
                    for row in graph.transaction(partial(write, f"ingest/wiki/{name}", part)):
                        if row["file"] is not None:
                            self._reports[row["file"]].added += row["added"]
                    advance(len(part))
        if first:
            settle_wiki(graph, wiki_digest({name: [rows] for name, rows in tables.items()}, wiki.language))

    def _merged(self, snapshot: Snapshot, tables: Snapshot, wiki: Wiki) -> Snapshot:
        merged = dict(snapshot)
        for name, rows in tables.items():
            old = snapshot[name].clear() if self._replace else snapshot[name]
            merged[name], fresh = merge_table(name, old, rows)
            for file, added in fresh.drop_nulls("file").group_by("file").len().collect().iter_rows():
                self._reports[file].added += added
        digest = wiki_digest({name: [merged[name]] for name in tables}, wiki.language)
        merged["wiki"] = pl.LazyFrame(
            [dataclasses.asdict(wiki) | {"digest": digest}], snapshot["wiki"].collect_schema()
        )
        return merged


def _parts(rows: pl.LazyFrame) -> Iterator[pl.DataFrame]:
    for batch in rows.collect_batches(chunk_size=20_000):
        yield from transaction_batches(batch)
