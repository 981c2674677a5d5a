"""MediaWiki's SQL dumps of `page`, `categorylinks`, `linktarget`, `page_props` and `redirect`.

Columns are found by name in CREATE TABLE, because their number and order change between versions.
"""

import re
from collections.abc import Iterator
from dataclasses import replace

import polars as pl

from graphkb_loaders.base import MAX_RECORD_CHARS, InputError, Options
from graphkb_loaders.batches import Batch, checked
from graphkb_loaders.chunks import in_chunks
from graphkb_loaders.sources import Source
from graphkb_loaders.wikipedia.titles import dump_date, title, wiki_named

# For each table: our names for its columns, and which rows are of use.
_TABLES = {
    "page": (
        {"page_id": "page", "page_namespace": "namespace", "page_title": "title", "page_is_redirect": "redirect"},
        pl.col("namespace").is_in([0, 14]),
    ),
    "categorylinks": ({"cl_from": "page", "cl_to": "category", "cl_target_id": "target_id"}, pl.lit(True)),
    "linktarget": ({"lt_id": "target_id", "lt_namespace": "namespace", "lt_title": "title"}, pl.col("namespace") == 14),
    "page_props": (
        {"pp_page": "page", "pp_propname": "name", "pp_value": "value"},
        pl.col("name").is_in(["hiddencat", "disambiguation", "wikibase_item"]),
    ),
    "redirect": (
        {"rd_from": "page", "rd_namespace": "namespace", "rd_title": "target", "rd_interwiki": "interwiki"},
        pl.col("namespace").is_in([0, 14]) & pl.col("interwiki").is_null(),
    ),
}
_NUMBERS = ("page", "namespace", "redirect", "target_id")
_VALUE = rb"(?:(?:_binary )?'[^'\\]*+(?:(?:\\.|'')[^'\\]*+)*+'|[^,()']++)"
_CREATE = re.compile(r"CREATE TABLE `(\w+)` \((.*?)\n\)", re.S)
_BATCH_ROWS = 300_000


def detect(source: Source) -> bool:
    """Say whether this is a dump of one of the MediaWiki tables that are used."""
    found = _CREATE.search(source.head[:20_000])
    return found is not None and found[1] in _TABLES and "`" + next(iter(_TABLES[found[1]][0])) in found[2]


def read(source: Source, options: Options) -> Iterator[Batch]:
    """Yield the table's useful rows, which are joined to the other tables later."""
    (table, definition), *_ = _CREATE.findall(source.head)
    names, useful = _TABLES[table]
    columns = re.findall(r"^\s*`(\w+)`", definition, re.M)
    stated = re.search(r"Database: (\w+)", source.head[:2000])
    wiki = wiki_named(stated[1] if stated else source.path.name.partition("-")[0], dump_date(source.path.name))
    ours = [names[column] for column in columns if column in names]
    values = b",".join(b"(" + _VALUE + b")" if column in names else _VALUE for column in columns)
    # The last group takes whatever is no row, so that nothing is passed over in silence.
    row = re.compile(rb"\(" + values + rb"\)[,;]?\s*|(.+)", re.S)
    for rows in in_chunks(_rows(source, row), _BATCH_ROWS):
        frame = pl.DataFrame(rows, schema=dict.fromkeys([*ours, "rest"], pl.Binary), orient="row")
        if "value" in ours:
            # Other properties are compressed, or cut short within a character.
            frame = frame.with_columns(value=pl.when(pl.col("name").bin.contains(b"wikibase_item")).then("value"))
        try:
            frame = frame.select(_decoded(name) for name in ours)
        except pl.exceptions.PolarsError:
            # The tables are binary, so nothing forbids a title that is not UTF-8. No text can name such a page.
            whole = [
                all(value is None or value.decode(errors="ignore").encode() == value for value in each)
                for each in frame.iter_rows()
            ]
            frame = frame.filter(whole).select(_decoded(name) for name in ours)
        frame = frame.with_columns(pl.lit(None).alias(name) for name in names.values() if name not in ours)
        kept = frame.filter(useful).with_columns(line=pl.lit(0))
        yield replace(checked(f"sql_{table}", kept, wiki=wiki), irrelevant=len(rows) - len(kept))
    yield checked(f"sql_{table}", pl.DataFrame(schema={"line": pl.Int64}), wiki=wiki)


def _rows(source: Source, row: re.Pattern[bytes]) -> Iterator[tuple[bytes, ...]]:
    # Bytes, since sort keys are not text.
    with source.binary() as stream:
        for number, line in enumerate(iter(lambda: stream.readline(4 * MAX_RECORD_CHARS), b""), 1):
            if line.startswith((b"INSERT INTO", b"(")):
                start = line.find(b"VALUES") + len(b"VALUES") if line.startswith(b"I") else 0
                rows = row.findall(line[start:].strip())
                broken = bool(rows and rows[-1][-1])
                yield from rows[: len(rows) - broken]
                if broken:
                    raise InputError(f"line {number} is cut short, or does not fit the table's columns")


def _decoded(name: str) -> pl.Expr:
    value = pl.col(name).cast(pl.String)
    if name in _NUMBERS:
        return value.cast(pl.Int64, strict=False)
    text = value.str.extract(r"(?s)^(?:_binary )?'(.*)'$").str.replace_all(r"\\(.)|'(')", "${1}${2}")
    return text if name == "name" else title(text)
