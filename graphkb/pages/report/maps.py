"""Maps of places in Web Mercator, so that tiles fit behind them if the reader asks for those."""

import math
from collections.abc import Sequence
from typing import Any

from graphkb.core.types import Row
from graphkb.pages.report.charts import WIDTH, labelled

HEIGHT = 360
MOST_MAPS = 3
_REGION_DEGREES = 0.5
_TILE = 256
_EQUATOR_M = 40_075_000


def maps(places: Sequence[Row]) -> list[dict[str, Any]]:
    """One map for each region, that of the first place first."""
    found: list[dict[str, Any]] = []
    while places and len(found) < MOST_MAPS:
        centre = places[0]
        near = [
            place
            for place in places
            if math.hypot(place["lat"] - centre["lat"], _east_of(centre, place) * math.cos(math.radians(centre["lat"])))
            < _REGION_DEGREES
        ]
        found.append(_map(near))
        ids = {place["place"] for place in near}
        places = [place for place in places if place["place"] not in ids]
    return found


def _east_of(centre: Row, place: Row) -> float:
    return float((place["lon"] - centre["lon"] + 180) % 360 - 180)


def _map(places: Sequence[Row]) -> dict[str, Any]:
    xs = [(places[0]["lon"] + _east_of(places[0], place) + 180) / 360 for place in places]
    ys = [0.5 - math.asinh(math.tan(math.radians(max(-85, min(85, place["lat"]))))) / (2 * math.pi) for place in places]
    spread = max((max(xs) - min(xs)) / (WIDTH - 110), (max(ys) - min(ys)) / (HEIGHT - 80), 1e-12)
    zoom = max(0, min(15, math.floor(-math.log2(spread * _TILE))))
    world = _TILE * 2**zoom
    left, top = (max(xs) + min(xs)) / 2 * world - WIDTH / 2, (max(ys) + min(ys)) / 2 * world - HEIGHT / 2
    dots = [
        place
        | {"x": round(x * world - left, 1), "y": round(y * world - top, 1), "r": round(4 + 7 * place["importance"], 1)}
        for place, x, y in zip(places, xs, ys, strict=True)
    ]
    tiles = [
        (f"{zoom}/{column % 2**zoom}/{row}", round(column * _TILE - left, 1), round(row * _TILE - top, 1))
        for column in range(math.floor(left / _TILE), math.ceil((left + WIDTH) / _TILE))
        for row in range(max(0, math.floor(top / _TILE)), min(2**zoom, math.ceil((top + HEIGHT) / _TILE)))
    ]
    metres_a_pixel = _EQUATOR_M * max(math.cos(math.radians(places[0]["lat"])), 0.08) / world
    bar_m = max(
        step * 10**power for power in range(8) for step in (1, 2, 5) if step * 10**power <= max(120 * metres_a_pixel, 1)
    )
    scale = (f"{bar_m // 1000} km" if bar_m >= 1000 else f"{bar_m} m", round(bar_m / metres_a_pixel, 1))
    return {
        "dots": labelled(dots),
        "tiles": tiles,
        "scale": scale,
        "centre": f"{places[0]['lat']:.2f}°, {places[0]['lon']:.2f}°",
    }
