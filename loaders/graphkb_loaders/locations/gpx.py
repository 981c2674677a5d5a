"""GPX 1.0 and 1.1. Only track points are fixes: waypoints are saved places, and routes are plans."""

import re
from collections.abc import Iterator
from xml.parsers import expat

import polars as pl

from graphkb_loaders.base import BATCH_ROWS, InputError, Options
from graphkb_loaders.batches import Batch
from graphkb_loaders.chunks import in_chunks
from graphkb_loaders.locations.fixes import fix_batches
from graphkb_loaders.sources import Source
from graphkb_loaders.tables.times import TimeReader

_CHILDREN = {"time": "time", "speed": "speed_m_s"}
_SCHEMA = {"line": pl.Int64} | dict.fromkeys(["user", "lat", "lon", "mode", *_CHILDREN.values()], pl.String)


def detect(source: Source) -> bool:
    """Say whether this is GPX."""
    return source.head.lstrip().startswith("<") and bool(re.search(r"<(\w+:)?gpx[\s>]", source.head[:4000]))


def read(source: Source, options: Options) -> Iterator[Batch]:
    """Yield the track points as fixes."""
    times = TimeReader(options)
    for points in in_chunks(_track_points(source), BATCH_ROWS):
        yield from fix_batches(times.convert(pl.DataFrame(points, schema=_SCHEMA)))


def _track_points(source: Source) -> Iterator[dict[str, object]]:
    # Expat rather than ElementTree, which gives no line numbers.
    parser = expat.ParserCreate()
    done: list[dict[str, object]] = []
    point: dict[str, object] = {}
    text: list[str] = []
    track: dict[str, object] = {}

    def start(tag: str, attributes: dict[str, str]) -> None:
        text.clear()
        if tag.rpartition(":")[2] == "trkpt":
            point.update({axis: attributes.get(axis, "").strip() for axis in ("lat", "lon")})
            point["line"] = parser.CurrentLineNumber

    def end(tag: str) -> None:
        name = tag.rpartition(":")[2]
        if name == "trkpt":
            done.append(point | track)
            point.clear()
        elif name in ("trk", "wpt", "rte", "link", "metadata"):
            track.clear()
        elif name == "type" and not point:
            track["mode"] = "".join(text)
        elif point and name in _CHILDREN:
            point.setdefault(_CHILDREN[name], "".join(text).strip() or None)

    def refuse_entities(*_: object) -> None:
        raise InputError(f"line {parser.CurrentLineNumber}: entity declarations are not allowed in GPX")

    parser.StartElementHandler, parser.EndElementHandler = start, end
    parser.CharacterDataHandler, parser.EntityDeclHandler = text.append, refuse_entities
    with source.binary() as stream:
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
