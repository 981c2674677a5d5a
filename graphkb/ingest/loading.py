"""`load`: from paths to stored source data, with a report for each file."""

from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path, PurePath

import polars as pl

from graphkb.core.progress import Advance, counted
from graphkb.core.results import Loaded, LoadReport
from graphkb.ingest import records
from graphkb.ingest.fix_buffer import FixBuffer
from graphkb.ingest.options import LoadOptions
from graphkb.ingest.owners import NOBODY, Owners
from graphkb.ingest.participants import participants
from graphkb.ingest.wiki.spool import WikiSpool
from graphkb.store.inputs import Inputs
from graphkb.store.store import Store
from graphkb_loaders.archives import find_sources
from graphkb_loaders.base import InputError
from graphkb_loaders.batches import Batch
from graphkb_loaders.registry import Reader, Unsupported, detect

MAX_PROBLEMS = 1000
_PERSONAL = ("posts", "fixes", "checkins")
_WRITERS = {
    "posts": records.write_posts,
    "deletions": records.delete_posts,
    "checkins": records.write_checkins,
    "news": records.write_news,
}


def load(store: Store, paths: Sequence[Path], options: LoadOptions) -> LoadReport:
    report = LoadReport()
    store.home.create()
    with ExitStack() as stack:
        found = {path: _recognise(store, path, options, report, stack) for path in paths}
        readers = [reader for some in found.values() for reader in some]
        if not readers:
            return report
        personal = {path: [each.source.path for each in some if each.kind in _PERSONAL] for path, some in found.items()}
        owners = (
            participants({path: files for path, files in personal.items() if files}) if options.user_from_folder else {}
        )
        stack.enter_context(store.home.writing())
        loading = _Loading(store, options, report, stack.enter_context(WikiSpool(store, options.replace_wiki)))
        with store.reporter.task("Loading", sum(reader.source.size for reader in readers)) as advance:
            for reader in readers:
                loading.read(reader, owners.get(reader.source.path, options.name), advance)
            loading.fixes.flush()
        report.failures += loading.wiki.finish()
        loading.inputs.save()
        loading.say_whose(sorted({name for name in owners.values() if name}))
    return report


def _recognise(store: Store, path: Path, options: LoadOptions, report: LoadReport, stack: ExitStack) -> list[Reader]:
    found = find_sources(path, stack)
    report.failures += found.broken
    by_name = [source.path for source in found.sources] == [path]
    readers, advice = [], None
    for source in found.sources:
        try:
            readers.append(detect(source, options.reading, by_name))
        except InputError as error:
            (report.failures if by_name else report.ignored).append((str(source.path), str(error)))
            advice = str(error) if isinstance(error, Unsupported) else advice
        source.forget_head()
    if not (readers or by_name or found.broken):
        report.failures.append((str(path), advice or "it holds no file of a known format"))
    for message in {reader.advice for reader in readers} | {advice if readers else None}:
        if message:
            store.reporter.note(f"{path}: {message}")
    if found.private:
        store.reporter.note(f"{path}: left {counted(found.private, 'file')} of messages or contacts unopened")
    return readers


class _Loading:
    def __init__(self, store: Store, options: LoadOptions, report: LoadReport, wiki: WikiSpool) -> None:
        self._store, self._options, self._report = store, options, report
        self._owners = Owners(store.graph)
        self._nameless: set[PurePath] = set()
        self._outside = 0
        self.fixes, self.wiki, self.inputs = FixBuffer(store), wiki, Inputs(store.home)

    def read(self, reader: Reader, given: str | None, advance: Advance) -> None:
        source = reader.source
        kinds: dict[str, Loaded] = {}
        users: set[str] = set()

        def loaded(kind: str) -> Loaded:
            if kind not in kinds:
                kinds[kind] = Loaded(str(source.path), reader.format, kind)
                self._report.files.append(kinds[kind])
            return kinds[kind]

        passed = 0
        try:
            loaded(reader.kind)
            for batch in reader.batches():
                rows = self._owned(batch.rows, given, source.path) if batch.table in _PERSONAL else batch.rows
                users.update(rows["user"].unique() if batch.table in _PERSONAL else ())
                self._write(batch, rows, loaded(batch.kind))
                advance(source.position - passed)
                passed = source.position
            if not any(each.read or each.updated for each in kinds.values()):
                if any(each.skipped for each in kinds.values()):
                    raise InputError("none of its records is valid")
                self._store.reporter.note(f"{source.path}: a {reader.format} file that holds no {reader.kind}")
            self.inputs.add(source, reader.format, self._options.recorded(given), users)
        except InputError as error:
            self._report.failures.append((str(source.path), str(error)))
        source.forget_head()
        advance(source.size - passed)

    def _owned(self, rows: pl.DataFrame, given: str | None, path: PurePath) -> pl.DataFrame:
        # Before anything is stored, even an account.
        (since, until), count = self._options.window, len(rows)
        if since:
            rows = rows.filter(pl.col("time") >= since)
        if until:
            rows = rows.filter(pl.col("time") < until)
            if "end" in rows.columns:
                rows = rows.with_columns(end=pl.when(pl.col("end") > until).then(until).otherwise("end"))
        self._outside += count - len(rows)
        rows = self._owners.assign(rows, given)
        if rows["user"].has_nulls():
            if self._options.user_from_folder:
                raise InputError("it names nobody, and lies in no participant's folder")
            self._nameless.add(path)
        return rows.with_columns(pl.col("user").fill_null(NOBODY))

    def _write(self, batch: Batch, rows: pl.DataFrame, loaded: Loaded) -> None:
        if batch.kind == "wikipedia":
            self.wiki.add(batch, loaded)
        elif batch.table == "fixes":
            if len(rows):
                self.fixes.add(rows, loaded)
        else:
            for part in records.transaction_batches(rows):
                added, updated = _WRITERS[batch.table](self._store.graph, part)
                loaded.added += added
                loaded.updated += updated
        if batch.counted and batch.table != "deletions":
            loaded.read += len(batch.rows) + batch.irrelevant
        loaded.skipped += len(batch.skipped)
        loaded.problems += batch.skipped[: MAX_PROBLEMS - len(loaded.problems)]

    def say_whose(self, from_folders: list[str]) -> None:
        """Nobody's records join another's without a word."""
        note = self._store.reporter.note
        if self._outside:
            note(f"Stored none of {counted(self._outside, 'record')} outside the time window.")
        if from_folders:
            note(f"{counted(len(from_folders), 'person', 'people')} from folders: {_some(from_folders)}.")
        for user, names in self._owners.folded.items():
            if len(names) > 1:
                note(f"Records of {_some(sorted(names))} were loaded as the one person {user!r}.")
        if self._nameless:
            note(
                f"Records in {counted(len(self._nameless), 'file')} name nobody, and went to the user {NOBODY!r}. "
                "For anyone else's, use --user or --user-from-folder."
            )
        (layers,) = self._store.graph.read("ingest/identity/layers")
        if (
            layers["writing"]
            and layers["moving"]
            and not layers["both"]
            and any(file.kind in _PERSONAL for file in self._report.files)
        ):
            note("No user has both posts and locations. If they are one person's, `users merge` joins them.")


def _some(names: Sequence[str]) -> str:
    return ", ".join(names[:5]) + (f" and {len(names) - 5:,} more" if len(names) > 5 else "")
