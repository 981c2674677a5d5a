"""A wiki into the graph. Its batches wait on disk until all files are read, since they refer to each other."""

import dataclasses
from collections.abc import Iterator
from contextlib import ExitStack
from typing import Self

import polars as pl

from graphkb.core.results import Loaded
from graphkb.ingest.records import transaction_batches
from graphkb.ingest.wiki.tables import NO_FILE, merge_table, whole_tables
from graphkb.store.rebuild import rebuild
from graphkb.store.scratch import scratch
from graphkb.store.snapshot import Snapshot
from graphkb.store.store import Store
from graphkb_loaders.base import InputError
from graphkb_loaders.batches import WIKI_TABLES, Batch, Wiki
from graphkb_loaders.wikipedia import sql_join

BULK_FROM_ROWS = 600_000
"""From here on, rebuilding the database with the bulk importer is quicker than writing through the driver."""
_ROW_GROUPS = {"articles": 1000}
"""Polars reads many groups of rows ahead. At their usual size, that would be gigabytes of text."""


class WikiSpool:
    def __init__(self, store: Store, replace: bool) -> None:
        self._store = store
        self._stack = ExitStack()
        self._folder = self._stack.enter_context(scratch(store.home, "wiki"))
        self._reports: list[Loaded] = []
        self._sources: dict[str, str] = {}
        self._parts = 0
        self._replace = replace
        stored = store.graph.read("store/wiki")[0]["wiki"]
        self._wiki = (
            Wiki(stored["name"], stored.get("date"), stored.get("language")) if stored and not replace else None
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._stack.close()

    def add(self, batch: Batch, report: Loaded) -> None:
        if wiki := batch.wiki:
            known = self._wiki or wiki
            if known.name != wiki.name:
                raise InputError(
                    f"it belongs to the wiki {wiki.name!r}, and a home holds one wiki, here {known.name!r}; "
                    "use another home, or --replace-wiki"
                )
            self._wiki = Wiki(wiki.name, wiki.date or known.date, wiki.language or known.language)
        if not self._reports or self._reports[-1] is not report:
            self._reports.append(report)
        file = pl.lit(len(self._reports) - 1, pl.UInt32).alias("file") if batch.counted else NO_FILE
        batch.rows.with_columns(file).write_parquet(
            self._folder / f"{batch.table}.{self._parts:07}.parquet", row_group_size=_ROW_GROUPS.get(batch.table)
        )
        self._sources[batch.table] = report.path
        self._parts += 1

    def finish(self) -> list[tuple[str, str]]:
        """Store what was gathered. Returns the files that are of no use without others, and why."""
        if not self._parts or self._wiki is None:
            return []
        read = {}
        for name in WIKI_TABLES:
            if files := sorted(self._folder.glob(f"{name}.*.parquet")):
                read[name] = pl.scan_parquet(files, glob=False)
        self._store_tables(whole_tables(read), self._wiki)
        return [(self._sources[name], why) for name, why in sql_join.incomplete(read).items()]

    def _store_tables(self, planned: Snapshot, wiki: Wiki) -> None:
        tables = {}
        for name, rows in planned.items():
            rows.sink_parquet(self._folder / f"whole-{name}.parquet", row_group_size=_ROW_GROUPS.get(name))
            tables[name] = pl.scan_parquet(self._folder / f"whole-{name}.parquet", glob=False)
        size = sum(rows.select(pl.len()).collect().item() for rows in tables.values())
        if not size:
            return
        nodes = self._store.graph.read("store/home/state")[0]["nodes"]
        if self._store.is_local and size >= max(BULK_FROM_ROWS, 4 * nodes):
            rebuild(self._store, lambda snapshot: self._merged(snapshot, tables, wiki))
        else:
            self._write(tables, size, wiki)

    def _write(self, tables: Snapshot, size: int, wiki: Wiki) -> None:
        graph = self._store.graph
        if self._replace:
            graph.write_in_batches("stages/topics/clear", keep=None)
            graph.write_in_batches("ingest/wiki/delete")
        graph.write("ingest/wiki/record", **dataclasses.asdict(wiki))
        with self._store.reporter.task(f"Storing {wiki.name}", size) as advance:
            for name, rows in tables.items():
                for part in _parts(rows):
                    for row in graph.write(f"ingest/wiki/{name}", rows=part.to_dicts()):
                        if row["file"] is not None:
                            self._reports[row["file"]].added += row["added"]
                    advance(len(part))

    def _merged(self, snapshot: Snapshot, tables: Snapshot, wiki: Wiki) -> Snapshot:
        merged = dict(snapshot)
        for name, rows in tables.items():
            old = snapshot[name].clear() if self._replace else snapshot[name]
            merged[name], fresh = merge_table(name, old, rows)
            for file, added in fresh.drop_nulls("file").group_by("file").len().collect().iter_rows():
                self._reports[file].added += added
        digest = sum(
            rows.select(_weight(name).sum()).collect().item() or 0 for name, rows in merged.items() if name in tables
        )
        merged["wiki"] = pl.LazyFrame(
            [dataclasses.asdict(wiki) | {"digest": digest}], snapshot["wiki"].collect_schema()
        )
        return merged


def _weight(table: str) -> pl.Expr:
    """What a row adds to the wiki's digest; the queries in `cypher/pipeline/wiki/` count the same way."""
    if table == "articles":
        return pl.col("text").str.len_chars().cast(pl.Int64).fill_null(0) + 1
    if table == "categories":
        return pl.col("hidden").cast(pl.Int64) + 1
    return pl.col("title").is_not_null().cast(pl.Int64)


def _parts(rows: pl.LazyFrame) -> Iterator[pl.DataFrame]:
    for batch in rows.collect_batches(chunk_size=20_000):
        yield from transaction_batches(batch)
