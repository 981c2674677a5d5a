"""The modes that a person has put right, for once or for a route."""

from collections.abc import Sequence

from graphkb.core.sphere import distances, to_points
from graphkb.core.types import Row
from graphkb.stages.trips.legs import Leg

_AT_THE_PLACE_M = 350.0


def corrected_modes(
    legs: list[Leg], origin: Row | None, destination: Row | None, corrections: Sequence[Row]
) -> list[Leg]:
    """One for a `route` changes the legs of the mode that it `was`, either way. Another has a span of time."""
    for each in corrections:
        if each["action"] == "route":
            on_it = origin is not None and destination is not None and _joins(origin, destination, each["spots"])
            meant = [on_it and leg.mode == each["was"] for leg in legs]
        else:
            meant = [each["start"] <= leg.path.seconds[[0, -1]].mean() <= each["end"] for leg in legs]
        legs = [
            leg._replace(mode=each["value"], stated=True) if is_it else leg
            for leg, is_it in zip(legs, meant, strict=True)
        ]
    return legs


def _joins(origin: Row, destination: Row, spots: Sequence[Sequence[float]]) -> bool:
    ends = to_points([origin["lat"], destination["lat"]], [origin["lon"], destination["lon"]])
    route = to_points(*zip(*spots, strict=True))
    return any(distances(ends, way).max() <= _AT_THE_PLACE_M for way in (route, route[::-1]))
