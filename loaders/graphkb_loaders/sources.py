"""One file's content, wherever it lies and however it is compressed."""

import bz2
import gzip
import hashlib
import io
import lzma
import sys
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cached_property, partial
from pathlib import Path, PurePath
from typing import IO, Any

import webencodings

from graphkb_loaders.base import MAX_RECORD_CHARS, InputError, NotUnicode

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

HEAD_BYTES = 256_000
MAX_EXPANSION = 200
"""Real exports shrink to a thirtieth at most. Files up to `FREE_BYTES` may expand by any factor."""
FREE_BYTES = 100_000_000
# Reddit's dumps are packed with a window of 2 GB.
_open_zstd = partial(zstd.open, options={zstd.DecompressionParameter.window_log_max: 31})
_COMPRESSIONS: dict[bytes, Callable[[Any], Any]] = {
    **{b"\x1f\x8b": gzip.open, b"BZh": bz2.open, b"\xfd7zXZ": lzma.open},
    **{b"\x28\xb5\x2f\xfd": _open_zstd, b"P*M\x18": _open_zstd},
}
BROKEN = (
    *(OSError, EOFError, zlib.error, lzma.LZMAError, zstd.ZstdError),
    *(zipfile.BadZipFile, tarfile.TarError, NotImplementedError),
)


class Chunks(io.RawIOBase):
    """A stream of the bytes that a generator gives."""

    def __init__(self, chunks: Iterator[bytes]) -> None:
        self._chunks, self._rest, self._passed = filter(None, chunks), memoryview(b""), 0

    def readable(self) -> bool:
        """Say that it is."""
        return True

    def tell(self) -> int:
        """Return how many bytes have been read."""
        return self._passed

    def readinto(self, buffer: Any) -> int:
        """Fill some of a buffer, and return how much."""
        rest = self._rest or memoryview(next(self._chunks, b""))
        size = min(len(rest), len(buffer))
        buffer[:size], self._rest = rest[:size], rest[size:]
        self._passed += size
        return size


class _Metered(io.RawIOBase):
    """Refuses a compression bomb, and ends quietly where a stream breaks, so that what came before can be used."""

    def __init__(self, stream: Any, source: "Source") -> None:
        self._read, self._source, self._passed = stream.read1, source, 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        try:
            data = b"" if self._source.damage else self._read(len(buffer))
        except BROKEN as error:
            self._source.damage, data = f"cut short or damaged after {self._passed:,} bytes ({error})", b""
        self._passed += len(data)
        if self._passed > max(FREE_BYTES, MAX_EXPANSION * self._source.packed_size):
            raise InputError(f"it expands to over {MAX_EXPANSION} times its size, which no real export does")
        buffer[: len(data)] = data
        return len(data)


class Source:
    """One file to read, on disk or inside an archive."""

    def __init__(
        self,
        path: PurePath,
        size: int,
        modified: float,
        opener: Callable[[], IO[bytes]],
        beside: Callable[[], list["Source"]] = list,
        packed_size: int | None = None,
    ) -> None:
        self.path = path
        self.size = size
        """Bytes that `opener` gives, which may be compressed."""
        self.modified = modified
        """When the file was saved, in seconds since 1970."""
        self.packed_size = size if packed_size is None else packed_size
        self.beside = beside
        """Gives the files in the same folder, for formats that are spread over several."""
        self.damage: str | None = None
        self.encoding = "utf-8"
        """Of its text, unless a byte order mark says otherwise."""
        self.container: str | None = None
        """`xlsx` or `parquet`, where this is such a table as CSV."""
        self._opener = opener
        self._raw: IO[bytes] | None = None

    @classmethod
    def of(cls, path: Path) -> "Source":
        """Return a file on disk."""

        def beside() -> list[Source]:
            return [cls.of(file) for file in sorted(path.parent.iterdir()) if file.is_file()]

        status = path.stat()
        return cls(path, status.st_size, status.st_mtime, partial(io.FileIO, path), beside)

    @cached_property
    def address(self) -> str:
        """The full path of a file on disk or in an archive there, or else its name."""
        return str(self.path.resolve() if isinstance(self.path, Path) else self.path)

    @property
    def folders(self) -> tuple[str, ...]:
        """The names of the folders above the file, outermost first."""
        return (Path(self.address) if isinstance(self.path, Path) else Path(self.path).resolve()).parts[:-1]

    @property
    def position(self) -> int:
        """How many of `size` bytes the current reader has passed."""
        return self.size if self._raw is None or self._raw.closed else self._raw.tell()

    def sha256(self) -> str:
        """Return the hash of the file's bytes, as far as they can be read."""
        digest = hashlib.sha256()
        with suppress(*BROKEN), self._opener() as stream:
            while chunk := stream.read(1 << 20):
                digest.update(chunk)
        return digest.hexdigest()

    @contextmanager
    def binary(self) -> Iterator[IO[bytes]]:
        """Decompressed. If the file is damaged, the stream ends there, and InputError follows on leaving."""
        self.damage = None
        try:
            with self._opener() as self._raw, _decompressed(self._raw) as stream:
                yield io.BufferedReader(_Metered(stream, self), 1 << 16)
        except UnicodeDecodeError:
            raise InputError(self.damage) if self.damage else NotUnicode(f"not {self.encoding.upper()} text") from None
        except BROKEN as error:
            raise InputError(f"unreadable: {error}") from error
        if self.damage:
            raise InputError(self.damage)

    def whole(self, most_bytes: int) -> bytes | None:
        """Return all of the content, or None if it is longer than that or damaged."""
        with suppress(InputError):
            with self.binary() as stream:
                data = stream.read(min(most_bytes, self.size) + 1)
                data += stream.read(most_bytes + 1 - len(data)) if len(data) > self.size else b""
            return data if len(data) <= most_bytes else None
        return None

    @contextmanager
    def utf8(self) -> Iterator[IO[bytes]]:
        """Open the file's text as UTF-8, with no byte order mark."""
        with self.binary() as stream:
            texts, _ = webencodings.iter_decode(iter(partial(stream.read, 1 << 18), b""), self.encoding, "strict")
            yield io.BufferedReader(Chunks(map(str.encode, texts)), 1 << 16)

    @contextmanager
    def text(self) -> Iterator[IO[str]]:
        """Open the file as text."""
        with self.utf8() as stream:
            yield io.TextIOWrapper(stream, encoding="utf-8")

    def lines(self) -> Iterator[tuple[int, str]]:
        """Yield each line that is not blank, with its number."""
        with self.text() as stream:
            for number, line in enumerate(iter(lambda: stream.readline(MAX_RECORD_CHARS + 1), ""), 1):
                if len(line) > MAX_RECORD_CHARS:
                    raise InputError(f"line {number} is over the limit of {MAX_RECORD_CHARS:,} characters")
                if self.damage and not line.endswith("\n"):
                    raise InputError(f"line {number}: {self.damage}")
                if not line.isspace():
                    yield number, line

    @cached_property
    def head(self) -> str:
        """The start of the content, for recognising its format. A file that breaks later still has one."""
        data = b""
        try:
            with self.binary() as stream:
                data = stream.read(HEAD_BYTES)
        except InputError:
            if not data:
                raise
        return io.StringIO(webencodings.decode(data, self.encoding)[0], newline=None).read()

    def forget_head(self) -> None:
        """Free `head`, which adds up over thousands of files."""
        self.__dict__.pop("head", None)


def _decompressed(raw: Any) -> Any:
    """With the standard library's readers, which unlike quicker ones give what lies before a break."""
    stream = io.BufferedReader(raw) if isinstance(raw, io.RawIOBase) else raw
    start = stream.peek(6)
    return next((opener(stream) for magic, opener in _COMPRESSIONS.items() if start.startswith(magic)), stream)
