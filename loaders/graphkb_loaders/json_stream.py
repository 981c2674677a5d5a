"""JSON of any size, an item at a time."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import IO, Any

import ijson
import numpy as np

from graphkb_loaders.base import InputError
from graphkb_loaders.sources import Source

MAX_DEPTH = 500
MAX_ITEM_BYTES = 64_000_000
# Numbers stay as they were written: an id may be too long for a float.
_DECODER = json.JSONDecoder(parse_int=str, parse_float=str, parse_constant=str)
_STEPS = bytes.maketrans(b"[{]}", b"\1\1\xff\xff")
_OTHERS = bytes(set(range(256)) - set(b"[{]}"))
_STRING = re.compile(rb'"(?:[^"\\]++|\\.)*+"')


class Unreadable(str):
    """Stands in for a record that is not JSON, and says why."""


def whole_text(value: object) -> str:
    """A JSON text that was cut in the middle of an emoji holds half a character, which nothing can store."""
    return str(value).encode(errors="ignore").decode()


class _Guard:
    """Refuses deep nesting and endless items before the parser sees them."""

    def __init__(self, stream: IO[bytes], most_bytes: int | None, script: bool) -> None:
        self._stream, self._most_bytes = stream, most_bytes
        start = stream.read(1024)
        self._first = start.partition(b"=")[2] if script else start
        self.depth = self.passed = 0

    def read(self, size: int) -> bytes:
        if size == 0:
            return b""
        data, self._first = self._first or self._stream.read(size), b""
        self.passed += len(data)
        if self._most_bytes and self.passed > self._most_bytes:
            raise InputError(f"one record is over the limit of {self._most_bytes:,} bytes")
        depths = self._depths(data)
        # Brackets inside texts do not nest. Leaving them out is slow, so it is done only where it might matter.
        if depths.max() > MAX_DEPTH // 2 and (depths := self._depths(_STRING.sub(b"", data))).max() > MAX_DEPTH:
            raise InputError(f"the JSON is nested over {MAX_DEPTH} deep")
        self.depth = max(int(depths[-1]), 0)
        return data

    def _depths(self, data: bytes) -> Any:
        return self.depth + np.frombuffer(b"\0" + data.translate(_STEPS, _OTHERS), np.int8).cumsum()


def items(source: Source, path: str, script: bool = False, alone: bool = True) -> Iterator[tuple[int, Any]]:
    """Yield the values at an ijson `path`, numbered from 1.

    With `script`, the JSON follows the first `=`. Unless they are `alone`, much other data may lie between them.
    """
    number = 0
    with source.utf8() as stream:
        guard = _Guard(stream, MAX_ITEM_BYTES if alone else None, script)
        try:
            for number, item in enumerate(ijson.items(guard, path, multiple_values=not script), 1):
                guard.depth = guard.passed = 0
                yield number, item
        except UnicodeDecodeError:
            raise
        except (ijson.JSONError, ValueError, ArithmeticError) as error:
            cause = error.args[0].decode(errors="replace") if isinstance(error.args[0], bytes) else str(error)
            raise InputError(f"the JSON breaks off after record {number:,} ({cause.splitlines()[0]})") from error


def keys(source: Source) -> Iterator[tuple[int, str, str]]:
    """Yield each key as far as the file is JSON, after its document's number from 0 and its object's ijson path."""
    document = 0
    with suppress(InputError, ijson.JSONError, ValueError, ArithmeticError), source.utf8() as stream:
        for path, event, value in ijson.parse(_Guard(stream, None, False), multiple_values=True):
            if event == "map_key":
                yield document, path, value
            document += event == "end_map" and not path


def is_array(head: str) -> bool:
    """Say whether a file starts as a JSON array of objects."""
    return bool(re.match(r"\s*\[\s*[{\]]", head))


def is_json(head: str) -> bool:
    """JSON Lines may have a comment or a code fence above them."""
    return is_array(head) or bool(re.match(r'((```|//).*\n\s*){0,3}\{\s*"', head.lstrip()))


def objects(source: Source, path: str | None = None) -> Iterator[tuple[int, Any]]:
    """The records of JSON Lines by line, and others, such as those at `path`, by position. Some may be Unreadable."""
    if path:
        return items(source, path, alone=False)
    if is_array(source.head):
        return items(source, "item")
    return items(source, "") if re.match(r"\s*\{\s*\n", source.head) else _lines(source)


def _lines(source: Source) -> Iterator[tuple[int, Any]]:
    for number, line in source.lines():
        if not line.lstrip().startswith(("```", "//")):
            yield number, parse_line(number, line)


def parse_line(number: int, line: str) -> Any:
    """Return the value on one line of JSON Lines, or an `Unreadable` that says what is wrong."""
    try:
        return _DECODER.decode(line.rstrip().removesuffix(","))
    except RecursionError:
        return Unreadable("nested too deeply")
    except json.JSONDecodeError as error:
        if not line.endswith("\n"):
            raise InputError(f"the file breaks off in line {number:,}") from error
        return Unreadable(f"not valid JSON ({error.msg})")


def has_keys(head: str, *keys: str) -> bool:
    """Whether the start of a JSON file has all of these keys, at any depth."""
    return is_json(head) and all(re.search(rf'(?<!\\)"{re.escape(key)}"\s*:', head) for key in keys)
