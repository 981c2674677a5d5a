"""The buildings, venues and streets of loaded maps: a Parquet file for each load, sorted by area."""

import math
from collections.abc import Sequence
from pathlib import Path

import polars as pl
import shapely

from graphkb.core.paths import replacing
from graphkb.core.sphere import EARTH_RADIUS_M
from graphkb.core.types import Row
from graphkb.store.files import MAP
from graphkb.store.home import Home
from graphkb.store.loads import Load
from graphkb_loaders.maps.openstreetmap import STREET

_CELL_DEGREES = 0.005
_COLUMNS = round(360 / _CELL_DEGREES)
_LARGE = -1
"""The cell of every feature that is larger than one."""
_GROUP_ROWS = 8192
MAIN_ROADS = ["motorway", "trunk", "primary", "secondary", "tertiary"]
_PATHS = ["service", "track", "footway", "path", "cycleway", "steps", "bridleway", "platform", "corridor"]


def map_file(home: Home, load: Load) -> Path:
    """Return where a load's map lies. Names sort by when the extract was saved."""
    return home.file(MAP, f"{max(load.modified, 0):013}-{load.id}.parquet")


def write_part(features: pl.DataFrame, file: Path) -> None:
    """Write some of a map's features in order of their cell, so that each row group covers a small area."""
    row, column = ((pl.col(name) / _CELL_DEGREES).floor().cast(pl.Int64) for name in ("south", "west"))
    large = pl.max_horizontal(pl.col("north") - pl.col("south"), pl.col("east") - pl.col("west")) > _CELL_DEGREES
    cell = pl.when(large).then(_LARGE).otherwise(_cell(row, column))
    features.with_columns(cell=cell).sort("cell").write_parquet(file, compression="lz4")


def _cell(row: pl.Expr, column: pl.Expr) -> pl.Expr:
    return (row + _COLUMNS) * _COLUMNS + column % _COLUMNS


def write_map(home: Home, load: Load, parts: list[Path]) -> None:
    """Join the parts into the load's map."""
    home.folder(MAP.folder)
    with replacing(map_file(home, load)) as partial:
        pl.scan_parquet(parts, glob=False).sink_parquet(partial, row_group_size=_GROUP_ROWS)


def streets_in(home: Home, west: float, south: float, east: float, north: float, most: int) -> pl.DataFrame:
    """Return the `name`, `rank` and `shape` of the streets in a box. Main roads have the rank 0 to 4, and paths 6.

    Where there are more than `most`, the lesser ranks are left out whole.
    """
    if not (files := home.files(MAP)):
        return pl.DataFrame(schema={"name": pl.String, "rank": pl.Int64, "shape": pl.Binary})
    ranks = {kind: rank for rank, kind in enumerate(MAIN_ROADS)} | dict.fromkeys(_PATHS, 6)
    rank = pl.col("kind").str.strip_suffix("_link").replace_strict(ranks, default=5, return_dtype=pl.Int64)
    inside = (pl.col("east") >= west, pl.col("west") <= east, pl.col("north") >= south, pl.col("south") <= north)
    streets = pl.scan_parquet(files, glob=False).filter(pl.col("key") == STREET, *inside).with_columns(rank=rank)
    counts = streets.group_by("rank").len().sort("rank").collect(engine="streaming")
    kept = counts.filter(pl.col("len").cum_sum() <= most)["rank"].to_list()
    found = streets.filter(pl.col("rank").is_in(kept)).collect(engine="streaming")
    return found.unique("osm", keep="last").sort("rank", "osm").select("name", "rank", "shape")


def features_near(home: Home, spots: Sequence[tuple[float, float]], within_m: float) -> list[list[Row]]:
    """Return, for each latitude and longitude, the features whose bounds are that near. A `shape` is Shapely's."""
    found: list[list[Row]] = [[] for _ in spots]
    if not (spots and (files := home.files(MAP))):
        return found
    north = math.degrees(within_m / EARTH_RADIUS_M)
    lat, lon = pl.col("lat"), pl.col("lon")
    east = north / lat.radians().cos().clip(0.05)
    boxes = pl.DataFrame(spots, ["lat", "lon"], orient="row").select(
        west=lon - east, south=lat - north, east=lon + east, north=lat + north
    )
    # A feature's cell is that of its south-west corner, which may lie one cell before the box.
    west, south, last_column, last_row = (
        (pl.col(name) / _CELL_DEGREES).floor().cast(pl.Int64) for name in boxes.columns
    )
    ranges = boxes.select(row=pl.int_ranges(south - 1, last_row + 1), column=pl.int_ranges(west - 1, last_column + 1))
    cells = ranges.explode("row").explode("column").select(_cell(pl.col("row"), pl.col("column"))).to_series().unique()
    near = pl.scan_parquet(files, glob=False).filter(pl.col("cell").is_in([_LARGE, *cells]), pl.col("key") != STREET)
    # Where extracts overlap, the later one's version of a feature holds.
    features = near.collect(engine="streaming").unique("osm", keep="last").sort("osm")
    index = shapely.STRtree(shapely.box(*features.select(boxes.columns).to_numpy().T))
    for spot, row in sorted(index.query(shapely.box(*boxes.to_numpy().T)).T.tolist()):
        feature = features.row(row, named=True)
        found[spot].append(feature | {"shape": shapely.from_wkb(feature["shape"])})
    return found
