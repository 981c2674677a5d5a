"""Which venue of the map a place is. In doubt it is none."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import shapely

from graphkb.core.arrays import Floats
from graphkb.core.sphere import EARTH_RADIUS_M
from graphkb.core.types import Row
from graphkb.stages.places.opening import LODGINGS, suiting

REACH_M = 60.0
"""No venue that is further from a place than this is considered."""
_LEAST_ERROR_M, _ONE_VISIT_ERROR_M = 14.0, 20.0
_WELL_INSIDE_M = 4.0
_SURE = 0.67
_SOMEWHERE_ELSE = 0.15
"""The weight of the place being nothing on the map, where a venue on the very spot has 1."""
_OPEN_AIR = {
    *("park", "garden", "nature_reserve", "pitch", "playground", "common", "dog_park", "golf_course", "marina"),
}
_DWELLINGS = {
    *("house", "apartments", "residential", "detached", "semidetached_house", "terrace", "bungalow", "dormitory"),
}


@dataclass(frozen=True)
class Stops:
    """The visits to one place: their positions, local hours of arrival and lengths in hours."""

    lat: Floats
    lon: Floats
    start_h: Floats
    hours: Floats
    role: str | None


def venue_of(stops: Stops, features: list[Row]) -> Row | None:
    """Return the feature that the visits were to, of those near them, with whether it `holds` them."""
    origin = np.array([np.median(stops.lon), np.median(stops.lat)])
    scale = np.radians(EARTH_RADIUS_M) * np.array([np.cos(np.radians(origin[1])), 1])
    spots = (np.column_stack([stops.lon, stops.lat]) - origin) * scale
    shapes = shapely.transform(np.array([each["shape"] for each in features], object), lambda xy: (xy - origin) * scale)
    metres, areas = shapely.distance(shapes, shapely.Point(0, 0)), shapely.area(shapes)
    holding = [
        row
        for row in np.argsort(areas, kind="stable")
        if areas[row] and not metres[row] and shapely.dwithin(shapes[row], shapely.points(spots), 10).mean() >= 0.5
    ]
    building = next((row for row in holding if features[row]["building"]), None)
    held: list[Row] = [
        features[row] | {"holds": True}
        for row in holding
        if shapes[row].boundary.distance(shapely.Point(0, 0)) >= _WELL_INSIDE_M
        and _suits_grounds(features[row], stops, building is not None)
    ]
    venues = [each for each in held if each["key"] != "building"]
    if named := next((each for each in venues if each["name"]), None):
        return named
    if stops.role == "home":
        return None
    # A spread of visits shows the error of each, and their middle is better than that.
    error_m = np.median(np.hypot(*spots.T)) / np.sqrt(len(spots) / 2) if len(spots) > 2 else _ONE_VISIT_ERROR_M
    closeness = np.exp(-0.5 * (metres / max(error_m, _LEAST_ERROR_M)) ** 2) * (metres <= REACH_M)
    weights = closeness * [each["key"] != "building" and _suiting(each, stops) for each in features]
    elsewhere = _SOMEWHERE_ELSE
    if building is not None:
        weights *= _by_walls(shapes, shapes[building])
        elsewhere *= 3 if features[building]["building"] in _DWELLINGS else 1
    if len(weights) and weights.max() >= _SURE * (weights.sum() + elsewhere):
        return features[int(weights.argmax())] | {"holds": False}
    # A building's own name will do for someone who works there, or if nothing in or beside it suits the visits.
    alone = stops.role == "work" or bool(weights.sum() < _SOMEWHERE_ELSE)
    return next((each for each in venues + held * alone if each["name"] or each["kind"]), None)


def _suiting(feature: Row, stops: Stops) -> float:
    share = suiting(feature["key"], feature["kind"], stops.start_h, stops.hours)
    return share if share >= 0.5 else 0.0


def _suits_grounds(feature: Row, stops: Stops, indoors: bool) -> bool:
    """Whether a building or grounds that hold the visits are what the person came for."""
    if stops.role == "home":
        return feature["kind"] in LODGINGS
    if feature["kind"] in _OPEN_AIR:
        return not indoors and _suiting(feature, stops) > 0
    if feature["key"] == "building" and feature["building"] in _DWELLINGS:
        return False
    # Staff keep longer hours than visitors.
    return stops.role == "work" or _suiting(feature, stops) > 0


def _by_walls(shapes: Any, building: Any) -> Floats:
    """A venue in the building that holds the visits is likelier than its distance says, and any other less so."""
    return np.where(shapely.dwithin(shapely.point_on_surface(shapes), building, 1), 3.0, 0.4)
