"""`load`: from paths to stored source data, with a report for each file."""

from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path

import polars as pl

from graphkb.progress import Advance
from graphkb.results import Loaded, LoadReport
from graphkb.store.load import records
from graphkb.store.load.fix_buffer import FixBuffer
from graphkb.store.load.options import LoadOptions
from graphkb.store.load.people import Owners
from graphkb.store.load.wiki import WikiSpool
from graphkb.store.store import Store
from graphkb_loaders.base import InputError
from graphkb_loaders.batches import Batch
from graphkb_loaders.registry import Reader, detect
from graphkb_loaders.sources import find_sources

MAX_PROBLEMS = 1000
_WRITERS = {"posts": records.write_posts, "checkins": records.write_checkins, "news": records.write_news}


def load(store: Store, paths: Sequence[Path], options: LoadOptions) -> LoadReport:
    report = LoadReport()
    store.home.create()
    with ExitStack() as stack:
        readers = [reader for path in paths for reader in _recognise(path, options, report, stack)]
        if not readers:
            return report
        stack.enter_context(store.home.writing())
        loading = _Loading(store, options, report, stack.enter_context(WikiSpool(store, options.replace_wiki)))
        with store.reporter.task("Loading", sum(reader.source.size for reader in readers)) as advance:
            for reader in readers:
                loading.read(reader, advance)
            loading.fixes.flush()
        report.failures += loading.wiki.finish()
    return report


def _recognise(path: Path, options: LoadOptions, report: LoadReport, stack: ExitStack) -> list[Reader]:
    readers, unknown = [], []
    try:
        sources = find_sources(path, stack)
    except InputError as error:
        report.failures.append((str(path), str(error)))
        return []
    for source in sources:
        try:
            readers.append(detect(source, options.reading))
        except InputError as error:
            unknown.append((str(source.path), str(error)))
        source.forget_head()
    if [source.path for source in sources] == [path]:
        report.failures += unknown
    else:
        report.ignored += unknown
        if not readers:
            report.failures.append((str(path), "it holds no file of a known format"))
    return readers


class _Loading:
    def __init__(self, store: Store, options: LoadOptions, report: LoadReport, wiki: WikiSpool) -> None:
        self._graph = store.graph
        self._options = options
        self._report = report
        self.fixes = FixBuffer(store)
        self.wiki = wiki

    def read(self, reader: Reader, advance: Advance) -> None:
        source = reader.source
        kinds: dict[str, Loaded] = {}

        def loaded(kind: str) -> Loaded:
            if kind not in kinds:
                kinds[kind] = Loaded(str(source.path), reader.format, kind)
                self._report.files.append(kinds[kind])
            return kinds[kind]

        owners, passed = Owners(self._graph, self._options.name), 0
        try:
            for batch in reader.batches():
                self._store(batch, owners, loaded(batch.kind))
                advance(source.position - passed)
                passed = source.position
            if not kinds:
                loaded(reader.kind)
            if not any(each.read for each in kinds.values()) and any(each.skipped for each in kinds.values()):
                raise InputError("none of its records is valid")
        except InputError as error:
            self._report.failures.append((str(source.path), str(error)))
        source.forget_head()
        advance(source.size - passed)

    def _store(self, batch: Batch, owners: Owners, loaded: Loaded) -> None:
        rows = batch.rows
        if "user" in rows.columns:
            # Before anything is stored, even an account.
            since, until = self._options.window
            rows = rows.filter(pl.col("time") >= since) if since else rows
            rows = rows.filter(pl.col("time") < until) if until else rows
            rows = owners.assign(rows)
        if batch.kind == "wikipedia":
            self.wiki.add(batch, loaded)
        elif batch.table == "fixes":
            if len(rows):
                self.fixes.add(rows, loaded)
        else:
            for part in records.transaction_batches(rows):
                added, updated = _WRITERS[batch.table](self._graph, part)
                loaded.added += added
                loaded.updated += updated
        if batch.counted:
            loaded.read += len(batch.rows) + batch.irrelevant
        loaded.skipped += len(batch.skipped)
        loaded.problems += batch.skipped[: MAX_PROBLEMS - len(loaded.problems)]
