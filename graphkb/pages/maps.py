"""What a map shows: places by region, and streets from a loaded extract. A report gets drawings."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
import shapely
from numpy.typing import ArrayLike

from graphkb.core.arrays import Floats
from graphkb.core.types import Row
from graphkb.pages.charts import WIDTH, labelled
from graphkb.store.home import Home
from graphkb.store.maps import streets_in

HEIGHT = 360
_REGION_DEGREES = 0.5
_TILE = 256
_EQUATOR_M = 40_075_000


def regions(places: Sequence[Row]) -> list[list[Row]]:
    """Group places that fit on one map. The region of the first place comes first."""
    found: list[list[Row]] = []
    for place in places:
        if region := next((each for each in found if _degrees_apart(each[0], place) < _REGION_DEGREES), None):
            region.append(place)
        else:
            found.append([place])
    return found


def _degrees_apart(centre: Row, place: Row) -> float:
    return math.hypot(place["lat"] - centre["lat"], _east_of(centre, place) * math.cos(math.radians(centre["lat"])))


def _east_of(centre: Row, place: Row) -> float:
    return float((place["lon"] - centre["lon"] + 180) % 360 - 180)


def streets(home: Home, box: Sequence[float], most: int) -> list[Row]:
    """Return the `name`, `rank` and `line` of the streets between a west, south, east and north."""
    west, south, east, north = box
    found = streets_in(home, west, south, east, north, most)
    shapes = shapely.simplify(shapely.from_wkb(found["shape"].to_numpy()), (north - south) / 1000)
    return [
        {"name": name, "rank": rank, "line": shapely.get_coordinates(shape)[:, ::-1].round(6).tolist()}
        for name, rank, shape in zip(found["name"], found["rank"], shapes, strict=True)
    ]


def drawing(home: Home, places: Sequence[Row]) -> dict[str, Any]:
    """Return one region in Web Mercator: its `dots`, `streets` and `scale`, and the `view` that OpenStreetMap takes."""
    centre = places[0]
    points = _mercator([(place["lat"], centre["lon"] + _east_of(centre, place)) for place in places])
    spread = max(*np.ptp(points, axis=0) / (WIDTH - 110, HEIGHT - 80), 1e-12)
    zoom = max(0, min(15, math.floor(-math.log2(spread * _TILE))))
    world = _TILE * 2**zoom
    corner = (points.min(axis=0) + points.max(axis=0)) / 2 * world - (WIDTH / 2, HEIGHT / 2)
    dots = [
        place | {"x": x, "y": y, "r": round(4 + 7 * place["importance"], 1)}
        for place, (x, y) in zip(places, (points * world - corner).round(1).tolist(), strict=True)
    ]
    (north, west), (south, east) = _degrees(corner / world), _degrees((corner + np.array([WIDTH, HEIGHT])) / world)
    paths: dict[int, str] = {}
    for street in streets(home, (west, south, east, north), 2500):
        steps = (_mercator(street["line"]) * world - corner).round().astype(int).ravel()
        paths[street["rank"]] = f"{paths.get(street['rank'], '')}M{' '.join(map(str, steps))}"
    metres_a_pixel = _EQUATOR_M * max(math.cos(math.radians(centre["lat"])), 0.08) / world
    bar_m = max(
        step * 10**power for power in range(8) for step in (1, 2, 5) if step * 10**power <= max(120 * metres_a_pixel, 1)
    )
    return {
        "dots": labelled(dots),
        "streets": paths,
        "scale": (f"{bar_m // 1000} km" if bar_m >= 1000 else f"{bar_m} m", round(bar_m / metres_a_pixel, 1)),
        "view": f"{zoom}/{(north + south) / 2:.2f}/{(west + east) / 2:.2f}",
    }


def _mercator(positions: ArrayLike) -> Floats:
    lat, lon = np.asarray(positions, float).T
    return np.column_stack([(lon + 180) / 360, 0.5 - np.arcsinh(np.tan(np.radians(lat.clip(-85, 85)))) / (2 * np.pi)])


def _degrees(point: Floats) -> tuple[float, float]:
    return math.degrees(math.atan(math.sinh((0.5 - point[1]) * 2 * math.pi))), point[0] * 360 - 180
