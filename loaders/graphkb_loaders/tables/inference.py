"""The type of a column that a study has made up, which shows only in its cells."""

import re
from collections.abc import Callable, Iterator

import polars as pl

from graphkb_loaders.base import InputError, Options
from graphkb_loaders.tables.cells import numbers
from graphkb_loaders.tables.times import TimeReader

_FLAGS = {"true": True, "false": False, "wahr": True, "falsch": False, "vrai": True, "faux": False}
_DATE = r"(?i)\d{1,4}[-./]\d{1,2}[-./]\d{1,4}|(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec).*\d\d"
_FIGURE = r"^[-+−±~<>≈\p{Sc} ]*\d[\d.,'’\s]*(\+|%|\p{Sc}|\s\p{L}+\.?|\p{L}{2,5})?$|^\d{1,4}[-./]\d\d?[-./]\d"
"""What starts as a date, or is a number with at most a sign and a unit."""
ERROR = r"^#(\p{Lu}[\p{Lu}/0¡¿]*[!?]|[¡¿]\p{Lu}+[!?]|N/A|N/D|NV|N/B)$"
"""What a spreadsheet's formula gives in the place of a value."""
_NEVER_A_VALUE = rf"{ERROR}|^\{{question_not_shown\}}$"
_NO_FIGURE = (
    r"(?i)^([-–—?.*]+|\.[a-z]|n\.? ?/?[ad]\.?|nat|nan|null|k\.? ?a\.?|missing|unknown|no answer|not applicable"
    r"|ni|unk|nask|asku|nav|navu|msk)$"
)
"""Among numbers, dates or flags, these say that there is none. The last are REDCap's codes."""
_SURE_CODE, _LIKELY_CODE = r"^-99+([.,]0+)?$", r"^(-(9|66|77|88|9[78])|9{2,4})([.,]0+)?$"
_WRITTEN = {
    mark: rf"^[-+−]?([1-9]\d{{0,2}}([{group}'’\s]\d{{3}})+([{mark}]\d+)?|\d*[{mark}]?\d+([eE][-+]?\d+)?|\d+[{mark}])$"
    for mark, group in (".,", ",.")
}
"""A number with each decimal mark."""


def is_figure(cells: pl.Series) -> pl.Series:
    """Say of each cell whether it looks like a number or a date."""
    return cells.str.contains(_FIGURE)


def times_of(cells: pl.Series, options: Options) -> pl.Series:
    """Return a column of dates or times as instants, with null where one is unreadable."""
    return TimeReader(options, lambda: [cells]).parse(cells)[0].alias(cells.name)


def typed_columns(
    cells: pl.DataFrame, lines: pl.Series, separator: str | None, options: Options, note: Callable[[str], None]
) -> Iterator[pl.Series]:
    """Yield each column as flags, whole numbers, numbers, dates or times if all its cells are such, and else as text.

    `note` hears of what may be a code for no answer, and of a cell that keeps its column from being numbers.
    """
    marks = set().union(*(_proven_marks(column) for column in cells if _is_number(column).all()))
    for column in cells:
        column = _without(column, _NEVER_A_VALUE)
        column = _without_codes(column, note)
        bare = _without(column, _NO_FIGURE)
        typed = _typed(bare, marks, separator, options) if bare.count() or not column.count() else None
        if typed is None and 2 * (figures := is_figure(bare)).sum() >= bare.count() > 0:
            odd = ~figures if not figures.all() else ~(_is_number(bare) | bare.str.contains(_DATE))
            for at in odd.arg_true().head(1):
                note(f"{column.name!r} is stored as text, since line {lines[at]} has {bare[at][:40]!r}.")
        yield column if typed is None else typed


def _without(cells: pl.Series, pattern: str) -> pl.Series:
    return cells.set(cells.str.contains(pattern).fill_null(False), None)


def _without_codes(cells: pl.Series, note: Callable[[str], None]) -> pl.Series:
    """Surveys write no answer as a number that is far from every answer."""
    sure, likely = (cells.filter(cells.str.contains(code)) for code in (_SURE_CODE, _LIKELY_CODE))
    if not (len(sure) or len(likely)):
        return cells
    others = numbers(_without(cells, f"{_SURE_CODE}|{_LIKELY_CODE}")).drop_nulls()
    if len(sure) and (others >= 0).all():
        note(f"In {cells.name!r}, {sure[0]} was taken for the code of a missing value.")
        cells, sure = _without(cells, _SURE_CODE), sure.clear()
    for text in pl.concat([sure, likely]).unique(maintain_order=True) if len(others) else ():
        code = float(re.split("[.,]", text)[0])
        if (others.abs() < abs(code) / 2).all() or (code < 0 and (others >= 0).all()):
            note(f"In {cells.name!r}, {text} is stored as it is. If it stands for no answer, empty those cells.")
            break
    return cells


def _typed(cells: pl.Series, marks: set[str], separator: str | None, options: Options) -> pl.Series | None:
    filled = cells.drop_nulls()
    if filled.str.to_lowercase().is_in(list(_FLAGS)).all():
        return cells.str.to_lowercase().replace_strict(_FLAGS, return_dtype=pl.Boolean)
    # A code such as 007 is no number, and neither is one too long to be held exactly.
    if _is_number(cells).all() and not filled.str.contains(r"^[+-]?(0\d|\d{16})").any():
        return _numbers(_amounts(cells), marks, separator)
    if filled.str.contains(_DATE).all():
        times = times_of(cells, options)
        if times.count() == len(filled):
            local = times.dt.convert_time_zone(options.timezone or "UTC")
            return times if filled.str.contains(":").any() else local.dt.date()
    return None


def _amounts(cells: pl.Series) -> pl.Series:
    """Without the sign of a currency, if there is only one."""
    cells = cells.str.normalize("NFKC")
    return (
        cells.str.replace(r"\s*\p{Sc}\s*", "") if cells.str.extract(r"(\p{Sc})").drop_nulls().n_unique() == 1 else cells
    )


def _is_number(cells: pl.Series) -> pl.Series:
    return _amounts(cells).str.contains("|".join(_WRITTEN.values()))


def _proven_marks(cells: pl.Series) -> set[str]:
    point, comma = map(_amounts(cells).str.contains, _WRITTEN.values())
    return {mark for mark, only in ((".", point & ~comma), (",", comma & ~point)) if only.any()}


def _numbers(cells: pl.Series, marks: set[str], separator: str | None) -> pl.Series | None:
    """A number such as 1,200 is read as the others of its column are written, or else those of its table.

    A lone point is a decimal one, except between semicolons, which come from where commas are.
    """
    plain = {mark: cells.str.replace_all(rf"[^-+−\deE{mark}]", "") for mark in _WRITTEN}
    plain = {mark: each.set(~cells.str.contains(_WRITTEN[mark]).fill_null(True), None) for mark, each in plain.items()}
    doubtful, own = cells.filter(numbers(plain["."]) != numbers(plain[","])), _proven_marks(cells)
    if not own and separator != ";" and not doubtful.str.contains(",").any():
        own = {"."}
    if len(own := own or marks) != 1 and len(doubtful):
        raise InputError(
            f"in {cells.name!r}, {doubtful[0]} could have a decimal mark or a thousands separator; "
            "save the column with no separator, or the table as .xlsx"
        )
    read = plain[","].fill_null(plain["."]) if own == {","} else plain["."].fill_null(plain[","])
    if (values := numbers(read)).count() < cells.count():
        return None
    return values.cast(pl.Int64) if read.str.contains(r"^[+\-−]?\d{1,15}$").all() else values
