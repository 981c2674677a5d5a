"""A study's table of people: a column that names each, and any others."""

import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from itertools import islice
from typing import NamedTuple

import polars as pl

from graphkb_loaders.base import MAX_NAME_CHARS, InputError, Options
from graphkb_loaders.json_stream import is_json, objects, whole_text
from graphkb_loaders.sources import Source
from graphkb_loaders.tables import delimited, surveys
from graphkb_loaders.tables.cells import MISSING, ROUNDED, identifier, trimmed
from graphkb_loaders.tables.columns import match_columns
from graphkb_loaders.tables.foreign import why_foreign
from graphkb_loaders.tables.inference import ERROR

MAX_COLUMNS, MAX_ROWS = 2000, 1_000_000
# "None" is also an answer in surveys.
_MISSING = [word for word in MISSING if word != "None"]
_REDCAP = {"user": "record_id"}
_LIMESURVEY = {"submitdate", "lastpage", "Date submitted", "Last page"}


class People(NamedTuple):
    """A table's rows, of which a person may have several."""

    lines: pl.Series
    cells: pl.DataFrame
    """As text, or null where empty. The first column is `user`."""
    separator: str | None


def read_people(
    source: Source, options: Options, is_known: Callable[[str], bool], note: Callable[[str], None]
) -> People:
    """Return the rows that are about people. `note` hears of the others, whose names `is_known` denies."""
    if foreign := why_foreign(source):
        raise InputError(foreign)
    lines, cells, separator = _json_cells(source) if is_json(source.head) else _delimited_cells(source, options)
    if len(cells) > MAX_ROWS:
        raise InputError(f"it is over the limit of {MAX_ROWS:,} rows")
    heading = _heading_of_names(cells.columns, options.columns)
    cells = cells.with_columns(identifier(heading), pl.exclude(heading).replace(_MISSING, None))
    filled = cells.select(pl.any_horizontal(pl.all().is_not_null())).to_series()
    lines, cells = lines.filter(filled), cells.filter(filled)
    if count := surveys.heading_rows(cells, heading, is_known):
        note(f"Left out what describes the columns, and no person: line {' and '.join(map(str, lines.head(count)))}.")
        lines, cells = lines.slice(count), cells.slice(count)
    cells = pl.DataFrame([cells[heading].alias("user"), *cells.drop(heading)])
    if (trials := surveys.is_trial(cells) & cells["user"].is_null()).any():
        note(f"Left out the survey's previews and tests that name nobody, from line {lines.filter(trials)[0]} on.")
        lines, cells = lines.filter(~trials), cells.filter(~trials)
    for at in cells["user"].str.contains(f"{ROUNDED}|{ERROR}").arg_true().head(1):
        raise InputError(
            f"line {lines[at]}: a spreadsheet has made {cells['user'][at]} of an id; save that column as text"
        )
    columns = surveys.by_occasion(cells)
    _check_headings([each.name for each in columns])
    return People(lines, pl.DataFrame(columns), separator)


def _heading_of_names(headings: Sequence[str], chosen: Mapping[str, str]) -> str:
    named = match_columns(headings, chosen)
    heading = named.get("user")
    if heading is None and "user" not in chosen:
        if _LIMESURVEY.intersection(headings):
            raise InputError("LimeSurvey's `id` counts responses; say what names the people, as in --column user=token")
        heading = named.get("id") or match_columns(headings, _REDCAP).get("user")
    if heading is None:
        raise InputError("no column names the people; head it `user`, or name it with --column user=HEADING")
    if heading != "user" and "user" in headings:
        raise InputError(f"{heading!r} names the people, so no other column can be headed 'user'")
    return heading


def _delimited_cells(source: Source, options: Options) -> People:
    found = (delimited.find_header(source.head, each, only=("user", "id")) for each in (options.columns, _REDCAP))
    if (header := max(filter(None, found), key=lambda each: len(each.headings), default=None)) is None:
        return People(pl.Series(dtype=pl.Int64), pl.DataFrame(), None)
    headings = [heading for heading in header.headings if heading]
    _check_headings(headings)
    columns = {f"column {at}": heading for at, heading in enumerate(headings)}
    if not (parts := list(delimited.read_rows(source, header, columns))):
        raise InputError("no rows below the header")
    rows = pl.concat(parts, how="diagonal_relaxed")
    for line, problem in rows.select("line", "problem").drop_nulls().head(1).iter_rows():
        raise InputError(f"line {line}: {problem}")
    cells = pl.DataFrame([rows[name].alias(heading) for name, heading in columns.items()])
    return People(rows["line"], cells, header.separator)


def _json_cells(source: Source) -> People:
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
    return People(pl.Series([line for line, _ in records]), cells, None)


def _check_headings(headings: list[str]) -> None:
    if len(headings) > MAX_COLUMNS:
        raise InputError(f"it is over the limit of {MAX_COLUMNS:,} columns")
    for heading, count in Counter(headings).items():
        if count > 1:
            raise InputError(f"two columns are headed {heading!r}; rename one")
        if len(heading) > MAX_NAME_CHARS or re.search(r"[\x00-\x1f]|^\*$|^\^.*\$$", heading):
            raise InputError(f"{heading[:40]!r} cannot be the name of a column; rename it")
