"""`load`: from files to stored source data, with a report for each file."""

import dataclasses
from collections.abc import Sequence
from contextlib import ExitStack
from functools import cached_property
from pathlib import Path, PurePath

import polars as pl

from graphkb.core.progress import Advance, counted, some_of
from graphkb.core.results import Loaded, LoadReport
from graphkb.ingest.admission import Admission
from graphkb.ingest.log_buffer import LogBuffer
from graphkb.ingest.maps import load_map
from graphkb.ingest.options import LoadOptions
from graphkb.ingest.owners import NOBODY, Owners, note_lookalikes
from graphkb.ingest.recognition import explained, is_personal, recognise
from graphkb.ingest.register import Register
from graphkb.ingest.replacing import replace_earlier
from graphkb.ingest.training import note_copies
from graphkb.ingest.wiki.spool import FIRST_BULK_FROM_BYTES, WikiSpool
from graphkb.ingest.writers import Writer
from graphkb.ingest.zoneless import Zoneless
from graphkb.store.files import SCRATCH
from graphkb.store.fingerprints import settle
from graphkb.store.loads import Load
from graphkb.store.logs import LOGS
from graphkb.store.records import KINDS, POSTS
from graphkb.store.store import Store
from graphkb.store.unchecked import check_again
from graphkb_loaders.base import InputError
from graphkb_loaders.batches import Batch
from graphkb_loaders.registry import Reader
from graphkb_loaders.sources import Source

MAX_PROBLEMS = 1000


def load(store: Store, inputs: Sequence[Path | Source], options: LoadOptions, origin: str | None = None) -> LoadReport:
    """Load files, folders and archives. `origin` is the address that a downloaded file came from."""
    report = LoadReport()
    store.home.create()
    with ExitStack() as stack:
        reading = dataclasses.replace(options.reading, scratch=store.home.file(SCRATCH) / "map")
        readers = recognise(inputs, options, reading, report, store.reporter, stack)
        if not readers:
            return report
        stack.enter_context(store.writing("load"))
        register = Register(store)
        wiki = WikiSpool(store, register, stack.enter_context(store.home.scratch("wiki")), options.replace_wiki)
        loading = _Loading(store, options, report, register, wiki)
        for buffer in loading.buffers.values():
            stack.callback(buffer.close)
        of_wiki = [each for each in readers if each[0].kind == "wikipedia"]
        # A new home's database is built with a large wiki in it, before any other record needs the server.
        early = store.is_blank and sum(reader.source.size for reader, _ in of_wiki) >= FIRST_BULK_FROM_BYTES
        with store.reporter.task("Loading", sum(reader.source.size for reader, _ in readers)) as advance:
            if early:
                for reader, user in of_wiki:
                    loading.read(reader, user, origin, advance)
                report.failures += wiki.finish()
            for reader, user in readers:
                if not (early and reader.kind == "wikipedia"):
                    loading.read(reader, user, origin, advance)
            for buffer in loading.buffers.values():
                buffer.flush()
        replace_earlier(store, register, loading.whole)
        report.failures += wiki.finish()
        settle(store)
        note_copies(store, sorted({user for load in loading.whole if load.kind == POSTS.name for user in load.users}))
        check_again(store)
        loading.admission.finish()
        loading.say_whose(sorted({user for _, user in readers if user and options.user_from_folder}))
    return report


class _Loading:
    def __init__(
        self, store: Store, options: LoadOptions, report: LoadReport, register: Register, wiki: WikiSpool
    ) -> None:
        self._store, self._options, self._report, self._register, self._wiki = store, options, report, register, wiki
        self._nameless: set[PurePath] = set()
        self._zoneless = Zoneless()
        self._news: list[str] = []
        self._empty: dict[str, list[str]] = {}
        self._outside = self._withheld = self._non_public = 0
        self.buffers = {kind.name: LogBuffer(store, register, kind) for kind in LOGS}
        self.whole: dict[Load, bool] = {}
        """Each load of this command, and whether its file could be read to the end."""

    @cached_property
    def admission(self) -> Admission:
        return Admission(self._store, self._options.readmit)

    @cached_property
    def _owners(self) -> Owners:
        return Owners(self._store.graph)

    @cached_property
    def _writer(self) -> Writer:
        return Writer(self._store.graph, self._register)

    def read(self, reader: Reader, given: str | None, origin: str | None, advance: Advance) -> None:
        source = reader.source
        kinds: dict[str, Loaded] = {}

        def loaded(kind: str) -> Loaded:
            if kind not in kinds:
                kinds[kind] = Loaded(origin or str(source.path), reader.format, kind)
                self._report.files.append(kinds[kind])
            return kinds[kind]

        passed, withheld = 0, self._withheld
        try:
            loaded(reader.kind)
            sha256 = source.sha256()
            earlier = {user for each in self._register.of_file(sha256) for user in each.users}
            if not is_personal(reader.kind):
                self._news += [str(source.path)] if given and reader.kind == "news" else []
                given = None
            elif given:
                given = self._owners.present_name(given, earlier, typed=not self._options.user_from_folder)
            load = self._register.begin(
                reader, sha256, origin or source.address, given, self._options.recorded(reader.kind)
            )
            self.whole[load] = False
            if reader.kind == "map":
                with self._store.home.scratch("map") as spool:
                    load_map(self._store, self._register, load, reader.batches(), loaded("map"), spool)
            for batch in () if reader.kind == "map" else reader.batches():
                rows = self._owned(batch.rows, given, earlier, source.path) if is_personal(batch.table) else batch.rows
                self._write(batch, rows, load, loaded(batch.kind))
                self._zoneless.add(origin or str(source.path), batch)
                for note in batch.notes:
                    self._store.reporter.note(f"{source.path}: {note}")
                advance(source.position - passed)
                passed = source.position
            held = self._withheld > withheld or any(each.read or each.updated for each in kinds.values())
            if not held and load.id not in self._register.stored:
                if any(each.skipped for each in kinds.values()):
                    raise InputError("none of its records is valid")
                self._empty.setdefault(f"a {reader.format} file that holds no {reader.kind}", []).append(
                    str(source.path)
                )
            self.whole[load] = True
        except InputError as error:
            self._report.failures.append((origin or str(source.path), explained(error)))
        source.forget_head()
        advance(source.size - passed)

    def _owned(self, rows: pl.DataFrame, given: str | None, earlier: set[str], path: PurePath) -> pl.DataFrame:
        # Before anything is stored, even an account.
        (since, until), count = self._options.window, len(rows)
        if since:
            rows = rows.filter(pl.col("time") >= since)
        if until:
            rows = rows.filter(pl.col("time") < until)
            if "end" in rows.columns:
                rows = rows.with_columns(end=pl.when(pl.col("end") > until).then(until).otherwise("end"))
        self._outside += count - len(rows)
        rows = self._owners.assign(rows, given, earlier)
        if rows["user"].has_nulls():
            if self._options.user_from_folder:
                raise InputError("it names nobody, and lies in no participant's folder")
            self._nameless.add(path)
            rows = rows.with_columns(pl.col("user").fill_null(NOBODY))
        return self.admission.admitted(rows, typed=self._options.user is not None)

    def _write(self, batch: Batch, rows: pl.DataFrame, load: Load, loaded: Loaded) -> None:
        if batch.table == "messages":
            self._withheld += len(rows)
        elif batch.kind == "wikipedia":
            self._wiki.add(batch, load, loaded)
        elif batch.table in self.buffers:
            self.buffers[batch.table].add(rows, load, loaded)
        else:
            added, updated = self._writer.write(KINDS[batch.table], rows, load)
            self._non_public += int((~rows["public"]).sum()) if "public" in rows.columns else 0
            loaded.added += added * batch.counted
            loaded.updated += updated * batch.counted
        if batch.counted and batch.table not in ("deletions", "messages"):
            loaded.read += len(batch.rows) + batch.irrelevant
        loaded.skipped += len(batch.skipped)
        loaded.problems += batch.skipped[: MAX_PROBLEMS - len(loaded.problems)]

    def say_whose(self, from_folders: list[str]) -> None:
        """Nobody's records join another's without a word."""
        note = self._store.reporter.note
        for why, paths in self._empty.items():
            note(f"{some_of(paths)}: {why}")
        self._zoneless.say(self._store.reporter)
        if self._outside:
            note(f"Stored none of {counted(self._outside, 'record')} outside the time window.")
        if self._withheld:
            note(f"Stored none of {counted(self._withheld, 'direct message')}.")
        if self._non_public:
            note(
                f"Read {counted(self._non_public, 'post')} as non-public; such posts stay out of profiles and exports."
            )
        if self._news:
            note(f"News belongs to nobody, so neither a consent window nor `forget` covers {some_of(self._news)}.")
        if from_folders:
            note(f"{counted(len(from_folders), 'person', 'people')} from folders: {some_of(from_folders)}.")
        for user, names in self._owners.folded.items():
            if len(names) > 1:
                note(f"Records of {some_of(sorted(names))} were loaded as the one person {user!r}.")
        note_lookalikes(self._store.reporter, {user for load in self.whole for user in load.users}, self._store.users())
        if self._nameless:
            note(
                f"Records in {counted(len(self._nameless), 'file')} name nobody, and went to the user {NOBODY!r}. "
                "For anyone else's, use --user or --user-from-folder."
            )
        (layers,) = self._store.graph.read("ingest/identity/layers")
        personal = any(is_personal(file.kind) for file in self._report.files)
        if layers["writing"] and layers["moving"] and not layers["both"] and personal:
            self._store.note_once(
                "No user has both posts and locations. If they are one person's, `users merge` joins them."
            )
