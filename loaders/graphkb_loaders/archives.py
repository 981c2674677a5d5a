"""The files in folders, zips and tar files. Archives are read in place, and never unpacked to disk."""

import io
import re
import tarfile
import time
import zipfile
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path, PurePath, PurePosixPath
from typing import IO, cast

from graphkb_loaders.base import InputError
from graphkb_loaders.sources import BROKEN, FREE_BYTES, MAX_EXPANSION, Source
from graphkb_loaders.tables.containers import WORKBOOK, tables_in

MAX_DEPTH = 2
"""A study's zip may hold each participant's zip."""
MAX_MEMBERS = 2_000_000
# Private correspondence is not even opened when it merely lies in a folder or archive.
_CORRESPONDENCE = r"(messages?|inbox|contacts?|chats?|mail|address[ _]?books?)([\W_\d]|$)"
_PRIVATE = re.compile(rf"(?i)(^|[\W_]){_CORRESPONDENCE}")
_NO_PARTICIPANT = re.compile(rf"(?i)((direct|private|google|whatsapp|your|my|e)[\W_]*)?{_CORRESPONDENCE}")
UNOPENED, NO_DATA, HIDDEN = "messages or contacts, which are never opened", "a picture, a video or the like", "hidden"
_MEDIA = re.compile(
    r"(?i)\.(jpe?g|png|gif|webp|heic|svg|ico|mp[34]|mov|m4[av]|webm|wav|aac|ogg|pdf|css|woff2?|ttf|eot)$"
)
_TAR = re.compile(r"(?i)\.(tar|tar\.gz|tgz)$")
_SPREADSHEET = re.compile(r"(?i)\.(xlsb|ods|odt|docx|pptx|numbers)$")


@dataclass
class Found:
    """The files under a path, and what was left out."""

    sources: list[Source] = field(default_factory=list)
    broken: list[tuple[str, str]] = field(default_factory=list)
    """Archives that cannot be read, and why."""
    unopened: dict[str, str] = field(default_factory=dict)
    """The files, and whole folders, that were passed over for their names, and why."""
    study: PurePath | None = None


def find_sources(path: Path, stack: ExitStack, study: bool = False) -> Found:
    """The file at `path`, or the files in that folder or archive. Archives stay open until `stack` closes.

    The folders of a `study` are named after its participants.
    """
    found = Found(study=path if study else None)
    if path.is_dir():
        for file in sorted(path.rglob("*")):
            if file.is_file() and _is_wanted(path, file.relative_to(path), found):
                _add(Source.of(file), partial(io.FileIO, file), found, stack, 0)
    elif path.is_file():
        _add(Source.of(path), partial(io.FileIO, path), found, stack, 0)
    else:
        why = "not a regular file; save the data to a file first" if path.exists() else "no such file or folder"
        found.broken.append((str(path), why))
    return found


def private_name(given: PurePath, is_table: bool) -> str | None:
    """Return the name, in a path that was given, for which it would have been passed over inside a folder.

    A shell's `*` names what the user never chose. The name of a folder or zip must start with the word.
    """
    if is_table and _PRIVATE.search(given.name):
        return given.name
    folder = given.parent.name if is_table else given.name
    return folder if _NO_PARTICIPANT.match(folder) else None


def _is_wanted(root: PurePath, relative: PurePath, found: Found) -> bool:
    parts = relative.parts
    # Zipping a folder puts its name first.
    people = int(len(parts) > 2 and parts[0] in ("Data", root.name.partition(".")[0])) if root == found.study else -1
    for at, part in enumerate(parts):
        # A participant may be called "p02 (by mail)".
        person = at <= people and (at < len(parts) - 1 or part.lower().endswith(".zip"))
        private = _NO_PARTICIPANT.match(part) if person else _PRIVATE.search(part)
        if private or part.startswith((".", "__MACOSX")):
            found.unopened[str(root.joinpath(*parts[: at + 1]))] = UNOPENED if private else HIDDEN
            return False
    if _MEDIA.search(relative.name):
        found.unopened[str(root / relative)] = NO_DATA
    return not _MEDIA.search(relative.name)


def _add(source: Source, opener: Callable[[], IO[bytes]], found: Found, stack: ExitStack, depth: int) -> None:
    name = source.path.name
    try:
        with opener() as stream:
            is_zip = stream.read(4) in (b"PK\3\4", b"PK\5\6") and not _SPREADSHEET.search(name)
        if is_zip and WORKBOOK.search(name):
            with opener() as stream, zipfile.ZipFile(stream) as book:
                _check_expansion(sum(member.file_size for member in book.infolist()), source)
        if (tables := tables_in(source, opener)) is not None:
            found.sources += tables
            return
        if not is_zip and not _TAR.search(name):
            found.sources.append(source)
            return
        # A KMZ is one track, whatever it lies in.
        if depth >= MAX_DEPTH + name.lower().endswith(".kmz"):
            raise InputError(f"archives may lie {MAX_DEPTH} deep; unpack the outer one")
        members = (_zip_members if is_zip else _tar_members)(source, stack.enter_context(opener()), stack)
        if len(members) > MAX_MEMBERS:
            raise InputError(f"it holds over {MAX_MEMBERS:,} files")
    except (InputError, ValueError, *BROKEN) as error:
        why = str(error) if isinstance(error, InputError) else f"cut short or unreadable ({error}); download it again"
        found.broken.append((str(source.path), why))
        return
    folders: dict[PurePath, list[Source]] = {}
    for inner, size, packed_size, modified, open_member in sorted(members, key=lambda member: member[0]):
        relative = PurePosixPath(*(part for part in re.split(r"[/\\]", inner) if part not in ("", ".", "..")))
        if _is_wanted(source.path, relative, found):
            siblings = folders.setdefault(relative.parent, [])
            siblings.append(Source(source.path / relative, size, modified, open_member, siblings.copy, packed_size))
            _add(siblings[-1], open_member, found, stack, depth + 1)


_Member = tuple[str, int, int, float, Callable[[], IO[bytes]]]


def _zip_members(source: Source, stream: IO[bytes], stack: ExitStack) -> list[_Member]:
    archive = stack.enter_context(zipfile.ZipFile(stream))
    members = [member for member in archive.infolist() if not member.is_dir()]
    if any(member.flag_bits & 1 for member in members):
        raise InputError("the zip is encrypted; unpack it first")
    _check_expansion(sum(member.file_size for member in members), source)
    return [
        (member.filename, member.file_size, member.compress_size, _saved(member, source), partial(archive.open, member))
        for member in members
    ]


def _saved(member: zipfile.ZipInfo, archive: Source) -> float:
    """Programs that record no date write the first that a zip can hold."""
    return time.mktime((*member.date_time, 0, 0, -1)) if member.date_time[0] > 1980 else archive.modified


def _tar_members(source: Source, stream: IO[bytes], stack: ExitStack) -> list[_Member]:
    archive = stack.enter_context(tarfile.open(fileobj=stream))  # noqa: SIM115
    members: list[_Member] = []
    for member in archive:
        _check_expansion(member.offset_data + member.size, source)
        if member.isfile():
            opener = cast(Callable[[], IO[bytes]], partial(archive.extractfile, member))
            members.append((member.name, member.size, member.size, member.mtime or source.modified, opener))
    return members


def _check_expansion(size: int, source: Source) -> None:
    if size > max(FREE_BYTES, MAX_EXPANSION * source.packed_size):
        raise InputError(f"it expands to over {MAX_EXPANSION} times its size, which no real export does")
