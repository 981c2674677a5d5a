"""XML of any size, an element at a time. Expat rather than ElementTree, which gives no line numbers."""

import re
from collections.abc import Iterator
from typing import NamedTuple
from xml.parsers import expat

from graphkb_loaders.base import InputError
from graphkb_loaders.json_stream import MAX_DEPTH
from graphkb_loaders.sources import Source


class Element(NamedTuple):
    """An element that has ended. Names have no prefix."""

    name: str
    parent: str
    attributes: dict[str, str]
    text: str
    """Of an element without children, trimmed."""
    line: int
    parent_attributes: dict[str, str]


def has_root(source: Source, name: str) -> bool:
    """Say whether a file is XML with this root."""
    return source.head.lstrip().startswith("<") and bool(re.search(rf"<(\w+:)?{name}[\s>]", source.head[:4000]))


def elements(source: Source) -> Iterator[Element]:
    """Yield each element as it ends, so children come before their parent."""
    parser = expat.ParserCreate()
    done: list[Element] = []
    text: list[str] = []
    above: list[tuple[str, dict[str, str], int]] = [("", {}, 0)]

    def start(tag: str, attributes: dict[str, str]) -> None:
        text.clear()
        above.append((tag.rpartition(":")[2], attributes, parser.CurrentLineNumber))
        if len(above) > MAX_DEPTH:
            raise InputError(f"the XML is nested over {MAX_DEPTH} deep")

    def end(_: str) -> None:
        name, attributes, line = above.pop()
        done.append(Element(name, above[-1][0], attributes, "".join(text).strip(), line, above[-1][1]))
        text.clear()

    def refuse_entities(*_: object) -> None:
        raise InputError(f"line {parser.CurrentLineNumber}: entity declarations are not allowed")

    parser.StartElementHandler, parser.EndElementHandler = start, end
    parser.CharacterDataHandler, parser.EntityDeclHandler = text.append, refuse_entities
    with source.binary() as stream:
        # Strava puts blanks before the declaration.
        chunk = stream.read(1 << 16).lstrip()
        try:
            while chunk:
                parser.Parse(chunk)
                yield from done
                done.clear()
                chunk = stream.read(1 << 16)
            parser.Parse(b"", True)
        except (expat.ExpatError, LookupError, ValueError) as error:
            yield from done
            raise InputError(f"the XML breaks off: {error}") from error
