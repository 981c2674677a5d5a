"""The buildings, venues, streets and other ways of loaded maps: a Parquet file for each load, sorted by area."""

import math
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import polars as pl
import shapely

from graphkb.core.arrays import Indices
from graphkb.core.credit import MAP_CREDIT
from graphkb.core.paths import replacing
from graphkb.core.sphere import EARTH_RADIUS_M, distances, to_points
from graphkb.core.types import Row
from graphkb.store.files import MAP
from graphkb.store.home import Home
from graphkb.store.loads import Load
from graphkb_loaders.maps.openstreetmap import STREET, WAY

Spots = Sequence[tuple[float, float]]
"""Latitudes and longitudes."""

_CELL_DEGREES = 0.005
_COLUMNS = round(360 / _CELL_DEGREES)
_LARGE = -1
"""The cell of every feature that is larger than one."""
_WIDE_DEGREES = 0.1
_SIZE = pl.max_horizontal(pl.col("north") - pl.col("south"), pl.col("east") - pl.col("west"))
_GROUP_ROWS = 8192
MAIN_ROADS = ["motorway", "trunk", "primary", "secondary", "tertiary"]
_PATHS = ["service", "track", "footway", "path", "cycleway", "steps", "bridleway", "platform", "corridor"]


def map_file(home: Home, load: Load) -> Path:
    """Return where a load's map lies. Names sort by when the extract was saved."""
    return home.file(MAP, f"{max(load.modified, 0):013}-{load.id}.parquet")


def write_part(features: pl.DataFrame, file: Path) -> None:
    """Write some of a map's features in order of their cell, so that each row group covers a small area."""
    cell = pl.when(_SIZE > _CELL_DEGREES).then(_LARGE).otherwise(_corner(_CELL_DEGREES))
    features.with_columns(cell=cell).sort("cell").write_parquet(file, compression="lz4")


def _corner(degrees: float) -> pl.Expr:
    return _cell(*((pl.col(name) / degrees).floor().cast(pl.Int64) for name in ("south", "west")))


def _cell(row: pl.Expr, column: pl.Expr) -> pl.Expr:
    return (row + _COLUMNS) * _COLUMNS + column % _COLUMNS


def write_map(home: Home, load: Load, parts: list[Path]) -> None:
    """Join the parts into the load's map."""
    home.folder(MAP.folder)
    with replacing(map_file(home, load)) as partial:
        pl.scan_parquet(parts, glob=False).sink_parquet(partial, row_group_size=_GROUP_ROWS)


def map_credit(home: Home) -> str | None:
    """Return the credit that the loaded maps ask for. A feature with a negative id was never in OpenStreetMap."""
    is_real = ~pl.col("osm").str.contains("/-", literal=True)
    firsts = (pl.scan_parquet(file, glob=False).select("osm").head(_GROUP_ROWS) for file in home.files(MAP))
    return MAP_CREDIT if any(each.select(is_real.any()).collect().item() for each in firsts) else None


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


def features_near(home: Home, spots: Spots, within_m: float) -> list[list[Row]]:
    """Return, for each spot, the venues and buildings whose bounds are that near. A `shape` is Shapely's."""
    found: list[list[Row]] = [[] for _ in spots]
    features, pairs = _near(home, spots, within_m, ~pl.col("key").is_in([STREET, WAY]))
    for spot, row in sorted(pairs.tolist()):
        feature = features.row(row, named=True)
        found[spot].append(feature | {"shape": shapely.from_wkb(feature["shape"])})
    return found


def street_at(home: Home, spots: Spots, within_m: float) -> list[str | None]:
    """Return the name of the nearest street to each spot, if one is that near."""
    found: list[str | None] = [None] * len(spots)
    streets, pairs = _near(home, spots, within_m, (pl.col("key") == STREET) & pl.col("name").is_not_null())
    if len(pairs):
        lat, lon = np.array(spots)[pairs[:, 0]].T
        ways = shapely.shortest_line(
            shapely.points(lon, lat), shapely.from_wkb(streets["shape"].to_numpy())[pairs[:, 1]]
        )
        metres = distances(to_points(*shapely.get_coordinates(ways)[1::2, ::-1].T), to_points(lat, lon))
        for at in np.argsort(-metres, kind="stable"):
            found[pairs[at, 0]] = streets["name"][int(pairs[at, 1])] if metres[at] <= within_m else None
    return found


def ways_near(home: Home, fixes: pl.DataFrame) -> pl.DataFrame | None:
    """Return the `kind` and `shape` of the rails, ferry routes and waters within a kilometre or so of some fixes."""
    if not home.files(MAP):
        return None
    ways, pairs = _near(home, fixes.select(pl.col("lat", "lon").round(2)).unique().rows(), 2000, pl.col("key") == WAY)
    return ways[np.unique(pairs[:, 1])].select("kind", "shape") if len(pairs) else None


def _near(home: Home, spots: Spots, within_m: float, wanted: pl.Expr) -> tuple[pl.DataFrame, Indices]:
    """Some features, and each pair of a spot and one of them whose bounds are that near."""
    if not (spots and (files := home.files(MAP))):
        return pl.DataFrame(), np.empty((0, 2), np.int64)
    north = math.degrees(within_m / EARTH_RADIUS_M)
    lat, lon = pl.col("lat"), pl.col("lon")
    east = north / lat.radians().cos().clip(0.05)
    boxes = pl.DataFrame(spots, ["lat", "lon"], orient="row").select(
        west=lon - east, south=lat - north, east=lon + east, north=lat + north
    )
    around = (_SIZE > _WIDE_DEGREES) | _corner(_WIDE_DEGREES).is_in(_cells(boxes, _WIDE_DEGREES))
    near = pl.scan_parquet(files, glob=False).filter(
        pl.col("cell").is_in([_LARGE, *_cells(boxes, _CELL_DEGREES)]), wanted, around
    )
    # Where extracts overlap, the later one's version of a feature holds.
    features = near.collect(engine="streaming").unique("osm", keep="last").sort("osm")
    index = shapely.STRtree(shapely.box(*features.select(boxes.columns).to_numpy().T))
    return features, index.query(shapely.box(*boxes.to_numpy().T)).T


def _cells(boxes: pl.DataFrame, degrees: float) -> list[int]:
    """A feature's cell is that of its south-west corner, which may lie one cell before a box."""
    west, south, east, north = ((pl.col(name) / degrees).floor().cast(pl.Int64) for name in boxes.columns)
    ranges = boxes.select(row=pl.int_ranges(south - 1, north + 1), column=pl.int_ranges(west - 1, east + 1))
    return (
        ranges.explode("row")
        .explode("column")
        .select(_cell(pl.col("row"), pl.col("column")).unique())
        .to_series()
        .to_list()
    )
