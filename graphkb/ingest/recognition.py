"""From what `load` was given to the files that can be read, and whose each is."""

import dataclasses
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path

from graphkb.core.progress import Reporter, counted, some_of
from graphkb.core.results import LoadReport
from graphkb.ingest.options import LoadOptions
from graphkb.ingest.participants import participants
from graphkb.store.records import KINDS
from graphkb_loaders.archives import HIDDEN, NO_DATA, Found, find_sources, private_name
from graphkb_loaders.base import InputError, NotUnicode, Options
from graphkb_loaders.registry import Reader, Unsupported, detect
from graphkb_loaders.sources import Source
from graphkb_loaders.tables.containers import WORKBOOK


def is_personal(kind: str) -> bool:
    """Say whether a loader's kind of file or table belongs to people."""
    return kind in KINDS and KINDS[kind].personal


def recognise(
    inputs: Sequence[Path | Source],
    options: LoadOptions,
    reading: Options,
    report: LoadReport,
    reporter: Reporter,
    stack: ExitStack,
) -> list[tuple[Reader, str | None]]:
    """Return each file that can be read, with the user who was given for it. The others go into `report`."""
    study = options.user_from_folder and len(inputs) == 1
    found = {
        each: _readers(
            each,
            find_sources(each, stack, study) if isinstance(each, Path) else Found([each]),
            reading,
            report,
            reporter,
        )
        for each in inputs
    }
    for root, readers in found.items():
        found[root] = _asked_for(root, readers, options, report, reporter)
    # Only the first few are shown, and nobody misses a picture.
    report.ignored.sort(key=lambda each: each[1] in (NO_DATA, HIDDEN))
    given = (
        _by_folder(found, options)
        if options.user_from_folder
        else [(reader, options.name) for readers in found.values() for reader in readers]
    )
    report.failures += [(str(reader.source.path), reader.refusal) for reader, _ in given if reader.refusal]
    return [(reader, user) for reader, user in given if not reader.refusal]


def _asked_for(
    given: Path | Source, readers: list[Reader], options: LoadOptions, report: LoadReport, reporter: Reporter
) -> list[Reader]:
    """Whoever loads an export for its positions has not agreed to their searches. A file that is named is asked for."""
    path, left = given if isinstance(given, Path) else given.path, []
    for kind in (kind.name for kind in KINDS.values() if kind.asked_for and not getattr(options, kind.name)):
        if own := [each for each in readers if each.kind == kind and each.source.path != path]:
            formats = some_of(sorted({each.format for each in own}))
            reporter.note(
                f"{path}: left out {counted(len(own), 'file')} of {kind} ({formats}); --{kind} reads that too."
            )
            report.ignored += [(str(each.source.path), f"{kind}, which needs --{kind}") for each in own]
            left += own
    return [each for each in readers if each not in left]


def _by_folder(found: Mapping[Path | Source, list[Reader]], options: LoadOptions) -> list[tuple[Reader, str | None]]:
    # A titled table in a person's folder holds their posts.
    as_theirs = {
        reader: _as_personal(reader, options) if reader.source.path != root else reader
        for root, readers in found.items()
        for reader in readers
    }
    personal = {
        root: files
        for root, readers in found.items()
        if isinstance(root, Path)
        and (files := [each.source.path for each in readers if is_personal(as_theirs[each].kind)])
    }
    owners = participants(personal)
    return [
        (theirs, owner) if (owner := owners.get(reader.source.path)) else (reader, None)
        for reader, theirs in as_theirs.items()
    ]


def _as_personal(reader: Reader, options: LoadOptions) -> Reader:
    if reader.kind != "news":
        return reader
    try:
        return detect(reader.source, dataclasses.replace(options.reading, personal=True))
    except InputError:
        return reader
    finally:
        reader.source.forget_head()


def explained(error: InputError) -> str:
    """Return why a file could not be read, and where an option of `load` would help, which."""
    advice = "; name its encoding, as in --encoding cp1252 for CSV from Excel on Windows"
    return f"{error}{advice * isinstance(error, NotUnicode)}"


def _readers(
    given: Path | Source, found: Found, options: Options, report: LoadReport, reporter: Reporter
) -> list[Reader]:
    path = given if isinstance(given, Path) else given.path
    report.ignored += found.unopened.items()
    report.failures += found.broken
    by_name = [source.path for source in found.sources] == [path]
    private = private_name(path, is_table=by_name or bool(WORKBOOK.search(path.name)))
    readers, advice = [], None
    for source in found.sources:
        try:
            readers.append(detect(source, options, by_name, private))
        except InputError as error:
            (report.failures if by_name else report.ignored).append((str(source.path), explained(error)))
            advice = str(error) if isinstance(error, Unsupported) else advice
        source.forget_head()
    if not (readers or by_name or found.broken):
        report.failures.append((str(path), advice or "it holds no file of a known format"))
    for message in {reader.advice for reader in readers} | {advice if readers else None}:
        if message:
            reporter.note(f"{path}: {message}")
    return readers
