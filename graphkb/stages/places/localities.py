"""The town and country of a position, from GeoNames' towns of over 1,000 people, which come with a package."""

from functools import cache, partial

import numpy as np
import polars as pl
import pytz
from scipy.spatial import KDTree

from graphkb.core.arrays import Floats
from graphkb.core.sphere import distances, to_points
from graphkb.core.towns import read_towns
from graphkb.core.types import Row
from graphkb.core.zones import zone_at

_NEAREST = 12
_AT_SEA_M = _WIDEST_CITY_M = 50_000.0
_CITY, _PEOPLE_A_KM2 = 100_000, 6000
_COUNTRIES = {"GB": "United Kingdom", "XK": "Kosovo", "KR": "South Korea", "KP": "North Korea"}
"""The other names are those of the time zone database."""


@cache
def _towns() -> list[tuple[pl.DataFrame, KDTree]]:
    """All towns, and the cities among them, each with an index of their positions."""
    towns = read_towns()
    cities = towns.filter(pl.col("population") >= _CITY)
    return [
        (each, KDTree(to_points(each["latitude"], each["longitude"]), balanced_tree=False)) for each in (towns, cities)
    ]


@cache
def _row(table: int, row: int) -> Row:
    return _towns()[table][0].row(int(row), named=True)


def locality_of(lat: float, lon: float) -> Row:
    """Return `locality`, `country`, `country_code`, and a city's `district`. Far out at sea, they are None."""
    (_, tree), (_, city_tree) = _towns()
    point, zone = to_points(lat, lon)[0], zone_at(lat, lon)
    metres, rows = tree.query(point, _NEAREST)
    if zone.startswith(("Etc/", "Antarctica/")) and metres[0] > _AT_SEA_M:
        return dict.fromkeys(("locality", "country", "country_code", "district"))
    near = list(zip(metres, map(partial(_row, 0), rows), strict=True))
    # A border is also the edge of a time zone, whose outlines are known. A larger town reaches further.
    near.sort(key=lambda pair: pair[0] / max(pair[1]["population"], 500) ** 0.25)
    town = next((each for _, each in near if zone_at(each["latitude"], each["longitude"]) == zone), None)
    town = district = town or _nearest_in(zone, point) or near[0][1]
    for away, row in zip(*city_tree.query(point, _NEAREST * 2), strict=True):
        if away <= _WIDEST_CITY_M and _is_part_of(town, city := _row(1, row), away):
            town = city
    code = town["country_code"]
    country = {"country": _COUNTRIES.get(code) or pytz.country_names[code], "country_code": code}
    return {"locality": town["city"], **country, "district": None if district is town else district["city"]}


def _nearest_in(zone: str, point: Floats) -> Row | None:
    """The nearest town of the country that a time zone is of."""
    towns, tree = _towns()[0]
    codes = [code for code, zones in pytz.country_timezones.items() if zone in zones]
    rows = towns["country_code"].is_in(codes).arg_true().to_numpy()
    return _row(0, rows[distances(tree.data[rows], point).argmin()]) if len(rows) else None


def _is_part_of(town: Row, city: Row, metres: float) -> bool:
    """GeoNames lists a city's districts as towns. They lie in its built-up area, and in its state and county."""
    radius_m = 1000 * np.sqrt(city["population"] / _PEOPLE_A_KM2 / np.pi)
    same = all(town[name] == city[name] for name in ("country_code", "state"))
    same_county = city["county"] is None or town["county"] in (None, city["county"])
    return bool(same and same_county and metres <= radius_m and city["population"] >= 3 * town["population"])
