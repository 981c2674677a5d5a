"""Accuracies and speeds, whose unit a cell or its heading may state."""

import re
from functools import partial

import polars as pl

from graphkb_loaders.tables.cells import numbers

KNOT = 1852 / 3600
_FOOT, _MILE = 0.3048, 1609.344
_METRE, _PER = r"m(?:et(?:er|re)s?)?", r"(?: ?[/_p]? ?| per )"
_KM, _HOUR, _SECOND = rf"k(?:ilo)?{_METRE}", r"h(?:r|our)?", r"s(?:ec(?:ond)?)?"
_UNITS = {
    "speed_m_s": {
        rf"{_KM}{_PER}{_HOUR}|kph": 1 / 3.6,
        rf"mph|mi(?:les?)?{_PER}{_HOUR}": _MILE / 3600,
        r"knots?|knoten|kn|kts?": KNOT,
        rf"(?:ft|feet){_PER}{_SECOND}|fps": _FOOT,
        rf"cm{_PER}{_SECOND}": 0.01,
        rf"{_METRE}{_PER}{_SECOND}": 1.0,
    },
    "accuracy_m": {r"ft|feet|foot": _FOOT, r"yds?|yards?": 3 * _FOOT, r"mi|miles?": _MILE}
    | {_KM: 1000.0, "cm": 0.01, "mm": 0.001, _METRE: 1.0},
}
"""The ways to write each unit, and how many of ours it is. One whose name ends another's comes after that."""
MEASURES = tuple(_UNITS)
_WITH_UNIT = r"^(?:[±~≈<≤]|\+/?-)?\s*(?<number>.*?\d)\s*(?<unit>[a-z][a-z/_ ]*?)?\.?$"


def unit_in_heading(name: str, heading: str) -> float | None:
    """Return the size of the unit that the heading of one of `MEASURES` states."""
    return next(
        (size for unit, size in _UNITS[name].items() if re.search(rf"({unit})(?![a-z])", heading.lower())), None
    )


def measure(name: str, unit: float = 1.0) -> pl.Expr:
    """One of `MEASURES`, beside `lat`, in our unit; null if it is unreadable. A bare number is in `unit`.

    Whether 1,500 has a decimal comma or a thousands separator shows in how the latitude is written.
    """
    return pl.struct(name, "lat").map_batches(partial(_measures, name, unit), pl.Float64, is_elementwise=True)


def _measures(name: str, unit: float, pairs: pl.Series) -> pl.Series:
    cells, lat = (column.cast(pl.String) for column in pairs.struct.unnest())
    commas = lat.str.contains(",", literal=True).fill_null(False)
    sizes = pl.repeat(unit, len(cells), eager=True)
    if commas.any() or cells.cast(pl.Float64, strict=False).null_count() > cells.null_count():
        parts = cells.str.normalize("NFKC").str.to_lowercase().str.extract_groups(_WITH_UNIT).struct.unnest()
        stated = (pl.when(pl.col("unit").str.contains(f"^({each})$")).then(size) for each, size in _UNITS[name].items())
        sizes = parts.select(pl.coalesce(*stated, pl.when(pl.col("unit").is_null()).then(unit))).to_series()
        cells = parts["number"]
        for mark, groups in ((r"\.", commas), (",", ~commas), (r"[\s']", True)):
            grouped = cells.str.contains(rf"^[1-9]\d{{0,2}}({mark}\d{{3}})+([.,]\d+)?$").fill_null(False) & groups
            cells = cells.str.replace_all(mark, "").zip_with(grouped, cells)
    parsed = numbers(cells)
    return parsed.zip_with((sizes == 1).fill_null(False), (parsed * sizes).round(3))
