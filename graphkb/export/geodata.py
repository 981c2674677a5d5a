"""The tables of `KnowledgeBase.visits` and `.places` in the formats of other geographic tools."""

import json

import polars as pl
import polars.selectors as cs

from graphkb.core.csv_text import as_text

_ISO = "%Y-%m-%dT%H:%M:%SZ"


def geojson(rows: pl.DataFrame) -> str:
    """A point for each row, with its other columns as properties."""
    features = [
        {
            "type": "Feature",
            "geometry": {"type": "Point", "coordinates": [row.pop("lon"), row.pop("lat")]},
            "properties": row,
        }
        for row in rows.with_columns(cs.datetime().dt.to_string(_ISO)).to_dicts()
    ]
    return json.dumps({"type": "FeatureCollection", "features": features}, ensure_ascii=False) + "\n"


def trackintel_csv(rows: pl.DataFrame) -> str:
    """Visits for trackintel's `read_staypoints_csv`, or places for `read_locations_csv`, with `index_col="id"`."""
    point = pl.format("POINT ({} {})", "lon", "lat")
    if "start" in rows.columns:
        times = {"started_at": "start", "finished_at": "end"}
        table = rows.select(id=pl.int_range(pl.len()), user_id="user", **times, geom=point, location_id="place")
    else:
        table = rows.select(
            pl.col("place").alias("id"),
            pl.col("user").alias("user_id"),
            point.alias("center"),
            pl.exclude("place", "user", "lat", "lon"),
        )
    return as_text(table).write_csv(datetime_format=_ISO)
