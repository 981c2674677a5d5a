"""Excel workbooks and Parquet files as CSV, so that they are read by the same rules as any table."""

import csv
import io
import re
import warnings
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from datetime import datetime, time
from functools import partial
from pathlib import Path, PurePath
from typing import IO, Any

import polars as pl

from graphkb_loaders.base import BATCH_ROWS, InputError
from graphkb_loaders.chunks import in_chunks
from graphkb_loaders.sources import Chunks, Source
from graphkb_loaders.tables.records import LIST_SEPARATOR

Opener = Callable[[], IO[bytes]]
WORKBOOK = re.compile(r"(?i)\.xls[xm]$")
_EXACT_DIGITS = 1e15


def tables_in(source: Source, opener: Opener) -> list[Source] | None:
    """Return the tables of a workbook or a Parquet file, or else None. Several sheets lie as in a folder."""
    with opener() as stream:
        start = stream.read(4)
    if start == b"PAR1":
        return [_table(source, source.path, "parquet", partial(_parquet, source, opener))]
    if not (start == b"PK\3\4" and WORKBOOK.search(source.path.name)):
        return None
    with _workbook(opener) as book:
        names = [sheet.title for sheet in book.worksheets if any(map(any, _rows(sheet)))] or book.sheetnames[:1]
    return [
        _table(source, source.path / name if len(names) > 1 else source.path, "xlsx", partial(_sheet, opener, name))
        for name in names
    ]


def _table(source: Source, path: PurePath, container: str, chunks: Callable[[], Iterator[bytes]]) -> Source:
    table = Source(path, source.size, source.modified, lambda: io.BufferedReader(Chunks(chunks())), source.beside)
    table.container = container
    return table


def as_csv(rows: pl.DataFrame, header: bool = True) -> bytes:
    """Return the columns that hold plain values, lists of texts, or GeoParquet's geometry."""
    lists = [name for name, dtype in rows.schema.items() if dtype == pl.List(pl.String)]
    rows = rows.with_columns(pl.col(lists).list.join(LIST_SEPARATOR))
    if rows.schema.get("geometry") == pl.Binary:
        rows = rows.with_columns(pl.col("geometry").bin.encode("hex"))
    plain = [
        each for each in rows if not each.dtype.is_nested() and each.dtype not in (pl.Object, pl.Binary, pl.Duration)
    ]
    return pl.DataFrame(plain).write_csv(include_header=header).encode()


def _parquet(source: Source, opener: Opener) -> Iterator[bytes]:
    try:
        with opener() as stream:
            on_disk = isinstance(source.path, Path) and source.path.is_file()
            rows = pl.scan_parquet(Path(source.path) if on_disk else io.BytesIO(stream.read()), glob=False)
        size = 50 * BATCH_ROWS
        for start in range(0, max(rows.select(pl.len()).collect().item(), 1), size):
            for number, part in enumerate(rows.slice(start, size).collect().iter_slices(BATCH_ROWS)):
                yield as_csv(part, header=start + number == 0)
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException) as error:
        raise InputError(f"the Parquet file is cut short or damaged ({str(error).splitlines()[0]})") from error


@contextmanager
def _workbook(opener: Opener) -> Iterator[Any]:
    import openpyxl

    try:
        with opener() as stream:
            with warnings.catch_warnings(action="ignore"):
                book = openpyxl.load_workbook(stream, read_only=True, data_only=True)
            with closing(book):
                yield book
    # It passes on whatever its parsers raise.
    except Exception as error:
        raise InputError(f"the workbook is damaged ({error}); save it again") from error


def _rows(sheet: Any) -> Iterator[tuple[object, ...]]:
    # Some programs state a wrong size.
    sheet.reset_dimensions()
    yield from sheet.iter_rows(values_only=True)


def _sheet(opener: Opener, name: str) -> Iterator[bytes]:
    with _workbook(opener) as book:
        for rows in in_chunks(_rows(book[name]), 1000):
            csv.writer(text := io.StringIO(), lineterminator="\n").writerows(map(_cell, row) for row in rows)
            yield text.getvalue().encode(errors="replace")


def _cell(value: object) -> object:
    if isinstance(value, datetime):
        return value.date() if value.time() == time() else value.isoformat()
    # A cell holds fifteen digits, so a longer id has been rounded.
    return f"{value:.14E}" if isinstance(value, int | float) and abs(value) >= _EXACT_DIGITS else value
