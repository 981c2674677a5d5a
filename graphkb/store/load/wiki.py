"""A wiki into the graph. Its batches wait on disk until all files are read, since they refer to each other."""

import dataclasses
from collections.abc import Iterator
from contextlib import ExitStack
from typing import Self

import polars as pl

from graphkb.results import Loaded
from graphkb.store.load.records import transaction_batches
from graphkb.store.load.shortcuts import is_shortcut
from graphkb.store.rebuild import rebuild
from graphkb.store.scratch import scratch
from graphkb.store.snapshot import Snapshot
from graphkb.store.store import Store
from graphkb_loaders.base import InputError
from graphkb_loaders.batches import SCHEMAS, WIKI_TABLES, Batch, Wiki

BULK_FROM_ROWS = 600_000
"""From here on, rebuilding the database with the bulk importer is quicker than writing through the driver."""
_IDENTITY = {
    "categories": ["title"],
    "articles": ["title"],
    "redirects": ["title"],
    "memberships": ["title", "category"],
    "subcategories": ["title", "parent"],
}
# `file` says which report a row counts for; null for a row that is only implied by another.
_FILE = pl.lit(None, pl.UInt32).alias("file")


class WikiSpool:
    def __init__(self, store: Store, replace: bool) -> None:
        self._store = store
        self._stack = ExitStack()
        self._folder = self._stack.enter_context(scratch(store.home, "wiki"))
        self._reports: list[Loaded] = []
        self._parts = 0
        self._replace = replace
        stored = store.graph.read("wiki/state")[0]["wiki"]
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
        file = pl.lit(len(self._reports) - 1, pl.UInt32).alias("file") if batch.counted else _FILE
        batch.rows.with_columns(file).write_parquet(self._folder / f"{batch.table}.{self._parts:07}.parquet")
        self._parts += 1

    def finish(self) -> None:
        if not self._parts or self._wiki is None:
            return
        tables = {}
        for name, rows in self._tables().items():
            rows.sink_parquet(self._folder / f"whole-{name}.parquet")
            tables[name] = pl.scan_parquet(self._folder / f"whole-{name}.parquet", glob=False)
        size = sum(rows.select(pl.len()).collect().item() for rows in tables.values())
        if not size:
            return
        nodes = self._store.graph.read("home/state")[0]["nodes"]
        if self._store.is_local and size >= max(BULK_FROM_ROWS, 4 * nodes):
            rebuild(self._store, lambda snapshot: self._merged(snapshot, tables, self._wiki))
        else:
            self._write(tables, size, self._wiki)

    def _tables(self) -> Snapshot:
        """The wiki's tables without repeats, and with a node at the end of every link."""
        read = {}
        for name in WIKI_TABLES:
            files = sorted(self._folder.glob(f"{name}.*.parquet"))
            empty = pl.LazyFrame(schema=SCHEMAS[name]).with_columns(_FILE)
            read[name] = pl.scan_parquet(files, glob=False) if files else empty
        links = {name: _once(read[name], name) for name in ("memberships", "subcategories", "redirects")}
        implied = [
            links[name].select(title=pl.col(end)).unique()
            for name, end in [("memberships", "category"), ("subcategories", "title"), ("subcategories", "parent")]
        ]
        categories = (
            pl.concat([read["categories"], *implied], how="diagonal")
            .group_by("title")
            .agg(pl.col("hidden").any(), pl.col("file").min())
            .select("title", "hidden", (pl.col("hidden") | is_shortcut(pl.col("title"))).alias("shortcut"), "file")
            .sort("title")
        )
        articles = _once(read["articles"], "articles")
        untitled = links["memberships"].select("title").unique().join(articles, on="title", how="anti").sort("title")
        return {"categories": categories, "articles": pl.concat([articles, untitled], how="diagonal"), **links}

    def _write(self, tables: Snapshot, size: int, wiki: Wiki) -> None:
        graph = self._store.graph
        if self._replace:
            graph.write_in_batches("topics/clear", keep=None)
            graph.write_in_batches("wiki/delete")
        graph.write("wiki/record", **dataclasses.asdict(wiki))
        with self._store.reporter.task(f"Storing {wiki.name}", size) as advance:
            for name, rows in tables.items():
                for part in _parts(rows):
                    for row in graph.write(f"wiki/{name}", rows=part.to_dicts()):
                        if row["file"] is not None:
                            self._reports[row["file"]].added += row["added"]
                    advance(len(part))

    def _merged(self, snapshot: Snapshot, tables: Snapshot, wiki: Wiki | None) -> Snapshot:
        assert wiki is not None
        merged = dict(snapshot)
        for name, rows in tables.items():
            old = snapshot[name].clear() if self._replace else snapshot[name]
            fresh = rows.join(old.drop_nulls(), on=_IDENTITY[name], how="anti")
            for file, added in fresh.drop_nulls("file").group_by("file").len().collect().iter_rows():
                self._reports[file].added += added
            rows = rows.drop("file")
            if name == "categories":
                merged[name] = pl.concat([old, rows]).group_by("title").agg(pl.all().any()).sort("title")
            else:
                # An article that is only named by a link must not displace one with a text.
                winners = rows.drop_nulls()
                kept = old.join(winners, on=_IDENTITY[name], how="anti")
                merged[name] = pl.concat([kept, rows.join(kept, on=_IDENTITY[name], how="anti")])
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


def _once(rows: pl.LazyFrame, table: str) -> pl.LazyFrame:
    """Of equal rows, one that counts for a file is kept."""
    counted, implied = (rows.filter(pl.col("file").is_null() == flag) for flag in (False, True))
    return pl.concat([counted, implied]).unique(_IDENTITY[table], keep="first", maintain_order=True)


def _parts(rows: pl.LazyFrame) -> Iterator[pl.DataFrame]:
    for batch in rows.collect_batches(chunk_size=20_000):
        yield from transaction_batches(batch)
