"""From what `load` was given to the files that can be read, and whose each is."""

import dataclasses
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path

from graphkb.core.progress import Reporter, counted
from graphkb.core.results import LoadReport
from graphkb.ingest.options import LoadOptions
from graphkb.ingest.participants import participants
from graphkb.store.records import KINDS
from graphkb_loaders.archives import Found, find_sources
from graphkb_loaders.base import InputError, Options
from graphkb_loaders.registry import Reader, Unsupported, detect
from graphkb_loaders.sources import Source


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
    found = {each: _readers(each, reading, report, reporter, stack) for each in inputs}
    if not options.user_from_folder:
        return [(reader, options.name) for readers in found.values() for reader in readers]
    # A titled table in a person's folder holds their posts. Anywhere else it is news.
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


def _readers(
    given: Path | Source, options: Options, report: LoadReport, reporter: Reporter, stack: ExitStack
) -> list[Reader]:
    path, found = (given, find_sources(given, stack)) if isinstance(given, Path) else (given.path, Found([given]))
    report.failures += found.broken
    by_name = [source.path for source in found.sources] == [path]
    readers, advice = [], None
    for source in found.sources:
        try:
            readers.append(detect(source, options, by_name))
        except InputError as error:
            (report.failures if by_name else report.ignored).append((str(source.path), str(error)))
            advice = str(error) if isinstance(error, Unsupported) else advice
        source.forget_head()
    if not (readers or by_name or found.broken):
        report.failures.append((str(path), advice or "it holds no file of a known format"))
    for message in {reader.advice for reader in readers} | {advice if readers else None}:
        if message:
            reporter.note(f"{path}: {message}")
    if found.private:
        reporter.note(f"{path}: left {counted(found.private, 'file')} of messages or contacts unopened")
    return readers
