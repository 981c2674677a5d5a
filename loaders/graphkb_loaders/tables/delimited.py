"""Rows of a CSV or TSV file, with their line numbers."""

import csv
import re
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
import polars as pl

from graphkb_loaders.base import MAX_RECORD_CHARS, InputError
from graphkb_loaders.sources import Source
from graphkb_loaders.tables.cells import trimmed
from graphkb_loaders.tables.columns import match_columns

BLOCK_CHARS = 8_000_000
HEADER_WITHIN_LINES = 30
csv.field_size_limit(max(csv.field_size_limit(), MAX_RECORD_CHARS))


@dataclass(frozen=True)
class Header:
    """Where a table's header is, and what it says."""

    line: int
    """Its last, if it takes several."""
    separator: str
    headings: list[str]


def find_header(head: str, chosen: Mapping[str, str], only: Collection[str] = ()) -> Header | None:
    """The first line and separator that give the most known columns, which passes over a title above the table.

    Where `only` some fields are looked for, it is the widest line that has any of them.
    """
    best, most = None, 0
    lines = head.split("\n")
    for at, line in enumerate(lines[:HEADER_WITHIN_LINES]):
        # A backtick marks prose that quotes a header, as a README beside the data does.
        for separator in "" if "`" in line else ",;\t|":
            length, headings = _headings(lines[at : at + HEADER_WITHIN_LINES], separator)
            fields = match_columns(headings, chosen)
            if (known := sum(map(bool, headings)) * bool(fields.keys() & set(only)) if only else len(fields)) > most:
                best, most = Header(at + length, separator, headings), known
    return best


def _headings(lines: list[str], separator: str) -> tuple[int, list[str]]:
    """The first record, after how many lines it takes. A heading in quotes may have been wrapped."""
    if lines[0].count('"') % 2:
        reader = csv.reader((f"{line}\n" for line in lines), delimiter=separator, skipinitialspace=True, strict=True)
        with suppress(csv.Error):
            cells = [" ".join(cell.split()) for cell in next(reader)]
            return reader.line_num, cells
    return 1, [cell.strip() for cell in next(csv.reader(lines[:1], delimiter=separator, skipinitialspace=True))]


def read_rows(source: Source, header: Header, columns: Mapping[str, str]) -> Iterator[pl.DataFrame]:
    """Yield the fields as trimmed text, with `line` and `problem`. Positions may come as numbers already."""
    positions = {name: header.headings.index(heading) for name, heading in columns.items()}
    if twice := [heading for heading in columns.values() if header.headings.count(heading) > 1]:
        raise InputError(f"line {header.line}: two columns are headed {twice[0]!r}; rename one")
    with source.text() as stream:
        for _ in range(header.line):
            stream.readline()
        first, rest = header.line + 1, ""
        while block := rest + (more := stream.read(BLOCK_CHARS)) + (tail := stream.readline(MAX_RECORD_CHARS)):
            if len(tail) == MAX_RECORD_CHARS:
                raise InputError(f"a line after line {first - 1} is over the limit of {MAX_RECORD_CHARS:,} characters")
            if (tidy := _read_tidy(block, header, positions)) is not None:
                yield tidy.with_row_index("line", first).with_columns(problem=pl.lit(None, pl.String))
                first += len(tidy)
                continue
            width = len(header.headings)
            if '"' in block:
                cells, rest = _split_quoted(block, header, positions.get("time"), last=len(more) < BLOCK_CHARS)
            else:
                cells, rest = _split_plain(block, header.separator, width), ""
            # A last line without its end, and with fewer cells than the one before, was cut off.
            filled = [row[width] is not None for row in cells.tail(2).iter_rows()]
            cut_off = not block.endswith("\n") and not rest and (source.damage or filled == [True, False])
            yield _fields(cells[:-1] if cut_off else cells, header, positions, first)
            if cut_off:
                raise InputError(f"the file breaks off in line {first + cells['line'][-1]:,}")
            first += block.count("\n") - rest.count("\n")


def _read_tidy(block: str, header: Header, positions: Mapping[str, int]) -> pl.DataFrame | None:
    """The quick way, for what loggers write: whole lines of plain ASCII with nothing to trim. Else None."""
    spaces = (f" {header.separator}", f"{header.separator} ", " \n", "\n ") if " " in block else ()
    untidy = ('"', "\0", *spaces, *"\t".replace(header.separator, ""))
    if not block.isascii() or block[0] in " \n" or block[-1] != "\n" or any(each in block for each in untidy):
        return None
    numbers = {position for name, position in positions.items() if name in ("lat", "lon", "accuracy_m", "speed_m_s")}
    schema = {
        str(position): pl.Float64 if position in numbers else pl.String for position in range(len(header.headings))
    }
    data = block.encode()
    try:
        cells = pl.read_csv(data, has_header=False, separator=header.separator, quote_char=None, schema=schema)
    except pl.exceptions.PolarsError:
        return None
    lines = np.count_nonzero(np.frombuffer(data, np.uint8) == ord("\n"))
    return cells.select(**{name: pl.nth(at) for name, at in positions.items()}) if len(cells) == lines else None


def _fields(cells: pl.DataFrame, header: Header, positions: Mapping[str, int], first: int) -> pl.DataFrame:
    width = len(header.headings)
    surplus = pl.nth(width + 1).str.strip_chars(header.separator + " ") != ""
    return cells.select(
        line=pl.col("line") + first,
        problem=pl.when(surplus).then(pl.lit(f"more than {width} fields; a {header.separator!r} lacks quotes")),
        **{name: trimmed(pl.nth(position + 1)) for name, position in positions.items()},
    )


def _split_plain(block: str, separator: str, width: int) -> pl.DataFrame:
    """Columns: the line within the block, `width` cells, and whatever follows them."""
    lines = pl.Series(block.removesuffix("\n").split("\n"))
    cells: pl.DataFrame = lines.str.splitn(separator, width + 1).struct.unnest()
    return cells.with_row_index("line")


def _split_quoted(block: str, header: Header, time_at: int | None, last: bool) -> tuple[pl.DataFrame, str]:
    """As `_split_plain`; also returns the start of a record that goes on in the next block."""
    lines = [line + "\n" for line in block.removesuffix("\n").split("\n")]
    rows: list[list[int | str | None]] = []
    start, rest, separator, width = 0, "", header.separator, len(header.headings)

    def keep(cells: list[str]) -> None:
        rows.append([start, *cells[:width], *[None] * (width - len(cells)), "".join(cells[width:])])

    while start < len(lines) and not rest:
        base = start
        remaining = (lines[index] for index in range(base, len(lines)))
        reader = csv.reader(remaining, delimiter=separator, skipinitialspace=True, strict=True)
        try:
            for cells in reader:
                end = base + reader.line_num
                if end > start + 1 and _are_rows(lines[start:end], header, time_at):
                    raise csv.Error
                keep(cells)
                start = end
        except csv.Error:
            if not last and base + reader.line_num == len(lines) and sum(map(len, lines[start:])) < MAX_RECORD_CHARS:
                rest = "".join(lines[start:])
            elif last and base + reader.line_num == len(lines) == start + 1 and not block.endswith("\n"):
                keep([])
                start += 1
            else:
                # A stray quote must not swallow the rows below: on this one line, quotes are ordinary text.
                keep([_unquoted(cell.strip()) for cell in lines[start].split(separator)])
                start += 1
    schema = {"line": pl.UInt32} | {str(index): pl.String for index in range(width + 1)}
    return pl.DataFrame(rows, schema=schema, orient="row"), rest


def _are_rows(lines: list[str], header: Header, time_at: int | None) -> bool:
    """Whether lines between two quotes are each a whole row, so that the quotes are only text."""
    rows = [line.split(header.separator) for line in lines]
    if any(len(row) < len(header.headings) for row in rows):
        return False
    times = {re.sub(r"\d+", "0", row[time_at].strip()) for row in rows} if time_at is not None else set()
    return header.separator == "\t" or (len(times) == 1 and "0" in times.pop())


def _unquoted(cell: str) -> str:
    return cell[1:-1] if len(cell) > 1 and cell[0] == cell[-1] == '"' and '"' not in cell[1:-1] else cell
