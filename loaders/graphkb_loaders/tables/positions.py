"""Positions that are not two columns of degrees: both halves in one cell, or numbers in another unit."""

import re
import struct
from collections.abc import Mapping

import polars as pl

from graphkb_loaders.tables.cells import numbers
from graphkb_loaders.tables.columns import plain_heading

_NUMBER, _FRACTION = r"[-+]?\d+(?:\.\d+)?(?:[eE][-+]?\d+)?", r"[-+−]?\d+[.,]\d+"
_LAT, _LON = rf"(?<lat>{_NUMBER})", rf"(?<lon>{_NUMBER})"
_IS = r"\w*\s*[:=]\s*"
_STATED = [
    rf"(?i)^(?:SRID=\d+;|<)?POINT ?Z?M? ?\( ?{_LON} +{_LAT}",  # Well-known text.
    rf"^c\({_LON}, {_LAT}",  # R's sf.
    rf"coordinates{_IS}\[\s*{_LON},\s*{_LAT}",  # GeoJSON.
    rf"^geo:{_LAT},{_LON}",
    rf"(?is)\blat{_IS}{_LAT}.*\b(?:lon|lng){_IS}{_LON}",
    rf"(?is)\b(?:lon|lng){_IS}{_LON}.*\blat{_IS}{_LAT}",
    r"^(?<lat>\d[^A-Za-z]*[NS])[\s,;/]*(?<lon>\d[^A-Za-z]*[EW])$",
    r"^(?<lat>[NS][^A-Za-z]+?)[\s,;/]*(?<lon>[EW][^A-Za-z]+)$",
]
"""The notations that say which half is which."""
_PAIR = rf"^[(\[]?\s*(?<first>{_FRACTION})°?[\s,;/]+(?<second>{_FRACTION})°?(?:[\s,;]+{_NUMBER})*\s*[)\]]?$"
_FROM_A_MAP = rf"^{_FRACTION}°?[,;] +{_FRACTION}°?$"
_BINARY = r"^(?:\\x)?(0101000[08](?:[08]0[0-9A-Fa-f]{32}|[2Aa]0[0-9A-Fa-f]{40}))"
"""A point in well-known binary, as PostGIS and GeoParquet have it. Its last 16 bytes are the two numbers."""
_UNITS = {r"e7(?!\d)": 1e7, r"e6(?!\d)|microdeg": 1e6, r"semicircle|^position_l": 2**31 / 180}
"""How many of each make a degree. Converters keep the headings of FIT files, and their semicircles."""


def lon_first(cells: pl.Series, columns: Mapping[str, str]) -> bool | None:
    """Say in which order a column has its bare pairs of numbers, or None if nothing shows it.

    Its field or heading says so, or a number too large for a latitude. Maps give people "latitude, longitude".
    """
    heading = plain_heading(str(cells.name))
    for name, named in (("lat_lon", r"lat.*l(on|ng)"), ("lon_lat", r"l(on|ng).*lat")):
        if columns.get(name) == cells.name or ("lon_lat" not in columns and re.search(named, heading)):
            return name == "lon_lat"
    pairs = (cells := _unquoted(cells)).filter(cells.str.contains(_PAIR))
    first, second = ((numbers(half).abs() > 90).any() for half in pairs.str.extract_groups(_PAIR).struct.unnest())
    if first != second:
        return first
    return False if pairs.str.contains(_FROM_A_MAP).all() else None


def halves(cells: pl.Series, lon_first: bool) -> pl.DataFrame:
    """Return `lat` and `lon` as text. A cell that holds no position stays in `lat`, so that it can be reported."""
    cells = _unquoted(cells.cast(pl.String))
    order = ["lon", "lat"] if lon_first else ["lat", "lon"]
    found = [cells.str.extract_groups(_PAIR).struct.rename_fields(order).struct.unnest()]
    for notation in _STATED:
        if found[-1]["lon"].count() < cells.count():
            found.append(cells.str.extract_groups(notation).struct.unnest())
    if (binary := cells.str.extract(_BINARY)).count():
        points = [struct.unpack("<dd", bytes.fromhex(each)[-16:]) if each else (None, None) for each in binary]
        found.append(pl.DataFrame(points, {"lon": pl.Float64, "lat": pl.Float64}, orient="row").cast(pl.String))
    return pl.select(
        lat=pl.coalesce(*(each["lat"] for each in found), cells), lon=pl.coalesce(*(each["lon"] for each in found))
    )


def _unquoted(cells: pl.Series) -> pl.Series:
    """Objects and lists come as JSON or as Python writes them. Elsewhere, quotes mark minutes and seconds."""
    cells = cells.str.replace_all(r"\s+", " ")
    bare = cells.str.replace_all(r"""Decimal\('([^']*)'\)|['"]""", "${1}")
    return bare.zip_with(cells.str.contains(r"^[\[{]").fill_null(False), cells)


def in_degrees(frame: pl.DataFrame, heading: str) -> pl.DataFrame:
    """Convert `lat` and `lon` from the unit in the former's heading, unless someone has done so already."""
    size = next((size for unit, size in _UNITS.items() if re.search(unit, heading.lower())), None)
    if size is None:
        return frame
    written = [frame[name].cast(pl.String) for name in ("lat", "lon")]
    lat, lon = (
        numbers(each.str.replace_all(r"[,.\s'](\d{3})", "${1}").zip_with(_is_grouped(each), each)) for each in written
    )
    scaled = ((lat.abs() > 180) | (lon.abs() > 180)).fill_null(False)
    # Google has written negative numbers as if they had no sign.
    degrees = (((each - 2**32).zip_with(each > 180 * size, each) / size).round(7) for each in (lat, lon))
    return frame.with_columns(
        new.cast(pl.String).zip_with(scaled, old) for new, old in zip(degrees, written, strict=True)
    )


def with_minutes_apart(frame: pl.DataFrame) -> pl.DataFrame:
    """Part degrees from minutes where they are joined, as in NMEA's 4807.038N. Only the latitude can show that."""
    if not frame["lat"].dtype == frame["lon"].dtype == pl.String:
        return frame
    joined, both = pl.col("lat").str.contains(r"^(\d{4}|[1-9]\d\d)[.,]\d+ ?[NS]$"), pl.col("lat", "lon")
    return frame.with_columns(
        pl.when(joined).then(both.str.replace(r"^(\d*?)(\d\d?[.,])", "0${1} ${2}")).otherwise(both)
    )


def _is_grouped(cells: pl.Series) -> pl.Series:
    return cells.str.contains(r"^-?\d{1,3}([,.\s']\d{3}){2,}$").fill_null(False)
