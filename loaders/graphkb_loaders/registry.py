"""Which format a file has, by its content. A new format is one module and one line here."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

from graphkb_loaders.base import InputError, Options
from graphkb_loaders.batches import Batch
from graphkb_loaders.locations import checkins, geolife, gpx
from graphkb_loaders.locations import table as fix_table
from graphkb_loaders.news import feed
from graphkb_loaders.news import table as news_table
from graphkb_loaders.posts import table as post_table
from graphkb_loaders.sources import Source
from graphkb_loaders.tables.table import Table, open_table
from graphkb_loaders.wikipedia import articles, cirrus, dbpedia, links, sql_dump, xml_dump

# Name, kind and module. The first whose `detect` accepts a file reads it, and plain tables come last.
FORMATS = [
    ("gpx", "fixes", gpx),
    ("geolife", "fixes", geolife),
    ("mediawiki-xml", "wikipedia", xml_dump),
    ("mediawiki-sql", "wikipedia", sql_dump),
    ("cirrussearch", "wikipedia", cirrus),
    ("dbpedia", "wikipedia", dbpedia),
    ("category-links", "wikipedia", links),
    ("feed", "news", feed),
]
TABLES = [
    ("wikipedia", articles),
    ("news", news_table),
    ("checkins", checkins),
    ("posts", post_table),
    ("fixes", fix_table),
]


@dataclass(frozen=True)
class Reader:
    """A recognised file."""

    source: Source
    format: str
    kind: str
    batches: Callable[[], Iterator[Batch]]


def detect(source: Source, options: Options) -> Reader:
    """Recognise a file, or raise InputError with what it lacks."""
    for name, kind, module in FORMATS:
        if module.detect(source):
            return Reader(source, name, kind, partial(module.read, source, options))
    table = open_table(source, options)
    if table:
        if absent := [heading for field, heading in options.columns.items() if not table.has(field)]:
            raise InputError(f"no column is headed {absent[0]!r}; the headings are {_some(table.headings)}")
        for kind, module in TABLES:
            if module.detect(table):
                return Reader(source, "csv" if table.header else "jsonl", kind, partial(module.read, table))
    raise InputError(_why_unknown(source, table))


def _why_unknown(source: Source, table: Table | None) -> str:
    if not source.head.strip():
        return "the file is empty"
    if source.head.startswith("PK"):
        return "a spreadsheet, or a zip that is cut short or inside another; save it as CSV, or unpack it"
    if table and table.columns:
        return (
            f"a table with the columns {_some(table.headings)}, but posts need `text` and `time`, fixes `time`, `lat`"
            " and `lon`, and news a `title`; name other headings with --column FIELD=HEADING"
        )
    if "\ufffd" in source.head[:1000]:
        return "not a known format, nor UTF-8 text; if it is a table, save it as UTF-8"
    return "not a known format; if it is a table, name its columns with --column FIELD=HEADING"


def _some(headings: list[str]) -> str:
    return ", ".join(repr(heading[:30]) for heading in headings[:12])
