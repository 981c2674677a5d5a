"""Files, wherever they lie: on disk, compressed, or inside a zip, which is read in place."""

import io
import lzma
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cached_property, partial
from pathlib import Path, PurePath
from typing import IO

from xopen import xopen

from graphkb_loaders.base import MAX_RECORD_CHARS, InputError

HEAD_BYTES = 256_000
# Private correspondence is not looked at when it merely lies in a folder or archive.
_PRIVATE = re.compile(r"(?i)(^|[\W_])(messages?|inbox|contacts?|chats?)([\W_]|$)")
_BROKEN = (OSError, EOFError, zlib.error, lzma.LZMAError, zipfile.BadZipFile)


class Source:
    """One file's content, decompressed."""

    def __init__(self, path: PurePath, size: int, opener: Callable[[], IO[bytes]]) -> None:
        self.path = path
        self.size = size
        """Bytes as stored, before decompression."""
        self._opener = opener
        self._raw: IO[bytes] | None = None

    @classmethod
    def of(cls, path: Path) -> "Source":
        return cls(path, path.stat().st_size, lambda: path.open("rb"))

    @property
    def folders(self) -> tuple[str, ...]:
        """The names of the folders above the file, outermost first."""
        return Path(self.path).resolve().parent.parts

    @property
    def position(self) -> int:
        """How many of `size` bytes the current reader has passed."""
        return self.size if self._raw is None or self._raw.closed else self._raw.tell()

    @contextmanager
    def binary(self) -> Iterator[IO[bytes]]:
        try:
            with self._opener() as self._raw, xopen(self._raw, "rb", threads=0) as stream:
                yield stream
        except UnicodeDecodeError:
            raise InputError('not UTF-8 text; save it as UTF-8 (in Excel: "CSV UTF-8")') from None
        except _BROKEN as error:
            raise InputError(f"cut short or unreadable: {error}") from error

    @contextmanager
    def text(self) -> Iterator[IO[str]]:
        with self.binary() as stream:
            yield io.TextIOWrapper(stream, encoding="utf-8-sig")

    def lines(self) -> Iterator[tuple[int, str]]:
        """Yield each line that is not blank, with its number."""
        with self.text() as stream:
            for number, line in enumerate(iter(lambda: stream.readline(MAX_RECORD_CHARS + 1), ""), 1):
                if len(line) > MAX_RECORD_CHARS:
                    raise InputError(f"line {number} is over the limit of {MAX_RECORD_CHARS:,} characters")
                if not line.isspace():
                    yield number, line

    @cached_property
    def head(self) -> str:
        """The start of the content, for recognising its format. A file that breaks later still has one."""
        data = b""
        try:
            with self.binary() as stream:
                while len(data) < HEAD_BYTES and (chunk := stream.read(4096)):
                    data += chunk
        except InputError:
            if not data:
                raise
        return io.TextIOWrapper(io.BytesIO(data), encoding="utf-8-sig", errors="replace").read()

    def forget_head(self) -> None:
        """Free `head`, which adds up over thousands of files."""
        self.__dict__.pop("head", None)


def find_sources(path: Path, stack: ExitStack) -> list[Source]:
    """The file at `path`, or the files in that folder or zip. Archives stay open until `stack` closes."""
    try:
        if path.is_dir():
            files = sorted(file for file in path.rglob("*") if file.is_file() and _wanted(file.relative_to(path)))
            return [source for file in files for source in find_sources(file, stack)]
        if not path.exists():
            raise InputError("no such file or folder")
        if not path.is_file():
            raise InputError("not a regular file; save the data to a file first")
        if path.suffix.lower() in (".xlsx", ".ods") or not zipfile.is_zipfile(path):
            return [Source.of(path)]
        archive = stack.enter_context(zipfile.ZipFile(path))
    except _BROKEN as error:
        raise InputError(f"unreadable: {error}") from error
    members = [member for member in archive.infolist() if not member.is_dir() and _wanted(PurePath(member.filename))]
    if any(member.flag_bits & 1 for member in members):
        raise InputError("the zip is encrypted; unpack it first")
    return [
        Source(path / member.filename.lstrip("/"), member.file_size, partial(archive.open, member))
        for member in sorted(members, key=lambda member: member.filename)
    ]


def _wanted(relative: PurePath) -> bool:
    return not any(part.startswith((".", "__MACOSX")) or _PRIVATE.search(part) for part in relative.parts)
