"""The tables of `KnowledgeBase.visits`, `.places` and `.trips` in the formats of other geographic tools."""

import json
import math
from itertools import pairwise

import polars as pl
import polars.selectors as cs

from graphkb.core.csv_text import as_text
from graphkb.core.types import Row

_ISO = "%Y-%m-%dT%H:%M:%SZ"


def geojson(rows: pl.DataFrame, credit: str | None = None) -> str:
    """A point or a line for each row, with its other columns as properties."""
    features = [
        {"type": "Feature", "geometry": _take_geometry(row), "properties": row}
        for row in rows.with_columns(cs.datetime().dt.to_string(_ISO)).to_dicts()
    ]
    about = {"attribution": credit} if credit else {}
    return json.dumps({"type": "FeatureCollection", **about, "features": features}, ensure_ascii=False) + "\n"


def _take_geometry(row: Row) -> Row:
    if "line" in row:
        parts = _cut_at_180(row.pop("line"))
        return (
            {"type": "MultiLineString", "coordinates": parts}
            if parts[1:]
            else {"type": "LineString", "coordinates": parts[0]}
        )
    return {"type": "Point", "coordinates": [row.pop("lon"), row.pop("lat")]}


def _cut_at_180(line: list[list[float]]) -> list[list[list[float]]]:
    """RFC 7946 asks for that, or a map would draw the line the long way round the world."""
    parts = [line[:1]]
    for (west, south), (east, north) in pairwise(line):
        if abs(east - west) > 180:
            edge = math.copysign(180, west)
            lat = round(south + (north - south) * (edge - west) / ((east + 2 * edge - west) or 1), 6)
            parts[-1].append([edge, lat])
            parts.append([[-edge, lat]])
        parts[-1].append([east, north])
    return parts


def line_wkt() -> pl.Expr:
    """The column `line` as well-known text."""
    pairs = pl.col("line").list.eval(pl.element().cast(pl.List(pl.String)).list.join(" "))
    return pl.format("LINESTRING ({})", pairs.list.join(", "))


def trackintel_csv(rows: pl.DataFrame) -> str:
    """Visits, places or legs, for trackintel's `read_staypoints_csv`, `read_locations_csv` or `read_triplegs_csv`."""
    point = pl.format("POINT ({} {})", "lon", "lat")
    names = {"user_id": "user", "started_at": "start", "finished_at": "end"}
    span = {"id": pl.int_range(pl.len())} | {name: pl.col(column) for name, column in names.items()}
    if "line" in rows.columns:
        table = rows.select(**span, geom=line_wkt(), trip_id="trip", mode="mode", distance_m="distance_m")
    elif "start" in rows.columns:
        table = rows.select(**span, geom=point, location_id="place")
    else:
        table = rows.select(
            pl.col("place").alias("id"),
            pl.col("user").alias("user_id"),
            point.alias("center"),
            pl.exclude("place", "user", "lat", "lon"),
        )
    return as_text(table).write_csv(datetime_format=_ISO)
