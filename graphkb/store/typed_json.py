"""Neo4j's property values as JSON, without loss. Whatever JSON lacks is an object that names its type under `$`."""

from typing import Any

import pytz
from neo4j import spatial, time

_TEMPORAL = {kind.__name__: kind for kind in (time.Date, time.Time, time.DateTime)}
_POINTS = {
    7203: spatial.CartesianPoint,
    9157: spatial.CartesianPoint,
    4326: spatial.WGS84Point,
    4979: spatial.WGS84Point,
}


def encode(value: Any) -> Any:
    """Return a value that `json.dumps` takes."""
    if isinstance(value, time.Duration):
        return {"$": "Duration", "value": list(value)}
    if isinstance(value, spatial.Point):
        return {"$": "Point", "value": [value.srid, list(value)]}
    if isinstance(value, time.Date | time.Time | time.DateTime):
        zone = getattr(getattr(value, "tzinfo", None), "zone", None)
        return {"$": type(value).__name__, "value": [value.iso_format(), zone]}
    if isinstance(value, bytes | bytearray):
        return {"$": "Bytes", "value": value.hex()}
    if isinstance(value, dict):
        return {"$": "Map", "value": [[name, encode(item)] for name, item in value.items()]}
    return list(map(encode, value)) if isinstance(value, list) else value


def decode(value: Any) -> Any:
    """Return what `encode` was given."""
    if not isinstance(value, dict):
        return list(map(decode, value)) if isinstance(value, list) else value
    match value["$"], value["value"]:
        case "Map", pairs:
            return {name: decode(item) for name, item in pairs}
        case "Bytes", digits:
            return bytes.fromhex(digits)
        case "Point", (srid, coordinates):
            return _POINTS[srid](coordinates)
        case "Duration", (months, days, seconds, nanoseconds):
            return time.Duration(months=months, days=days, seconds=seconds, nanoseconds=nanoseconds)
        case name, (text, zone):
            moment: Any = _TEMPORAL[name].from_iso_format(text)
            return moment.as_timezone(pytz.timezone(zone)) if zone and name == "DateTime" else moment
    raise ValueError(f"unknown value {value}")
