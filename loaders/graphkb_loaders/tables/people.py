"""A study's table of people: a column that names each, and any others, whose types show in their cells."""

import re
from collections import Counter
from itertools import islice

import polars as pl

from graphkb_loaders.base import MAX_NAME_CHARS, InputError, Options
from graphkb_loaders.json_stream import is_json, objects, whole_text
from graphkb_loaders.sources import Source
from graphkb_loaders.tables import delimited
from graphkb_loaders.tables.cells import MISSING, identifier, number, trimmed
from graphkb_loaders.tables.columns import match_columns
from graphkb_loaders.tables.times import TimeReader

MAX_COLUMNS, MAX_ROWS = 2000, 1_000_000
# "None" is also an answer in surveys.
_MISSING = [word for word in MISSING if word != "None"]
_FLAGS = {"true": True, "false": False, "wahr": True, "falsch": False, "vrai": True, "faux": False}
_DATE = r"(?i)\d{1,4}[-./]\d{1,2}[-./]\d{1,4}|(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec).*\d\d"


def read_people(source: Source, options: Options) -> tuple[pl.Series, pl.DataFrame]:
    """Return the line of each row, and the cells as text. The first column is `user`; an empty cell is null."""
    cells, lines = _json_cells(source) if is_json(source.head) else _delimited_cells(source, options)
    if len(cells) > MAX_ROWS:
        raise InputError(f"it is over the limit of {MAX_ROWS:,} rows")
    named = match_columns(cells.columns, options.columns)
    if (heading := named.get("user") or ("user" not in options.columns and named.get("id"))) in (None, False):
        raise InputError("no column names the people; head it `user`, or name it with --column user=HEADING")
    if heading != "user" and "user" in cells.columns:
        raise InputError(f"{heading!r} names the people, so no other column can be headed 'user'")
    others = [cells[name].replace(_MISSING, None) for name in cells.columns if name != heading]
    cells = pl.DataFrame([cells[str(heading)].alias("user"), *others]).with_columns(identifier("user"))
    filled = cells.select(pl.any_horizontal(pl.all().is_not_null())).to_series()
    return lines.filter(filled), cells.filter(filled)


def _delimited_cells(source: Source, options: Options) -> tuple[pl.DataFrame, pl.Series]:
    header = delimited.find_header(source.head, options.columns, only=("user", "id"))
    if header is None:
        return pl.DataFrame(), pl.Series(dtype=pl.Int64)
    headings = [heading for heading in header.headings if heading]
    _check_headings(headings)
    columns = {f"column {at}": heading for at, heading in enumerate(headings)}
    if not (parts := list(delimited.read_rows(source, header, columns))):
        raise InputError("no rows below the header")
    rows = pl.concat(parts, how="diagonal_relaxed")
    for line, problem in rows.select("line", "problem").drop_nulls().head(1).iter_rows():
        raise InputError(f"line {line}: {problem}")
    return pl.DataFrame([rows[name].alias(heading) for name, heading in columns.items()]), rows["line"]


def _json_cells(source: Source) -> tuple[pl.DataFrame, pl.Series]:
    records = list(islice(objects(source), MAX_ROWS + 1))
    for line, record in records:
        if not isinstance(record, dict) or any(isinstance(value, dict | list) for value in record.values()):
            raise InputError(f"line {line}: not an object of plain values")
    headings = list(dict.fromkeys(name for _, record in records for name in record))
    _check_headings(headings)
    columns = (
        pl.Series(name, [None if each.get(name) is None else whole_text(each[name]) for _, each in records], pl.String)
        for name in headings
    )
    cells = pl.DataFrame([pl.select(trimmed(pl.lit(each))).to_series().alias(each.name) for each in columns])
    return cells, pl.Series([line for line, _ in records])


def _check_headings(headings: list[str]) -> None:
    if len(headings) > MAX_COLUMNS:
        raise InputError(f"it is over the limit of {MAX_COLUMNS:,} columns")
    for heading, count in Counter(headings).items():
        if count > 1:
            raise InputError(f"two columns are headed {heading!r}; rename one")
        if len(heading) > MAX_NAME_CHARS or re.search(r"[\x00-\x1f]|^\*$|^\^.*\$$", heading):
            raise InputError(f"{heading[:40]!r} cannot be the name of a column; rename it")


def typed_cells(cells: pl.Series, options: Options) -> pl.Series:
    """Return a column as flags, whole numbers, numbers, dates or times if all its cells are such, and else as text."""
    filled = cells.drop_nulls()
    if filled.str.to_lowercase().is_in(list(_FLAGS)).all():
        return cells.str.to_lowercase().replace_strict(_FLAGS, return_dtype=pl.Boolean)
    # A code such as 007 is no number, and neither is one too long to be held exactly.
    if not filled.str.contains(r"^[+-]?(0\d|\d{16})").any():
        numbers = cells.to_frame("cell").select(number("cell")).to_series().alias(cells.name)
        if numbers.count() == len(filled):
            _check_separator(filled)
            return numbers.cast(pl.Int64) if filled.str.contains(r"^[+\-−]?\d+$").all() else numbers
    if filled.str.contains(_DATE).all():
        times = times_of(cells, options)
        if times.count() == len(filled):
            local = times.dt.convert_time_zone(options.timezone or "UTC")
            return times if filled.str.contains(":").any() else local.dt.date()
    return cells


def times_of(cells: pl.Series, options: Options) -> pl.Series:
    """Return a column of dates or times as instants, with null where one is unreadable."""
    return TimeReader(options, lambda: [cells]).parse(cells)[0].alias(cells.name)


def _check_separator(cells: pl.Series) -> None:
    commas = cells.filter(cells.str.contains(",", literal=True))
    if len(commas) and commas.str.contains(r"^-?[1-9]\d{0,2},\d{3}$").all():
        raise InputError(
            f"in {cells.name!r}, {commas[0]} could have a decimal comma or a thousands separator; "
            "save the column with a decimal point and no separator"
        )
