"""What the driver returns, as plain Python."""

from datetime import timezone
from typing import Any

from neo4j import graph, spatial, time


def plain(value: Any) -> Any:
    """Nodes and relationships become dictionaries, paths lists, and times the standard library's."""
    if isinstance(value, graph.Node):
        return {"labels": sorted(value.labels), **plain(dict(value))}
    if isinstance(value, graph.Relationship):
        return {"type": value.type, **plain(dict(value))}
    if isinstance(value, graph.Path):
        steps = (part for pair in zip(value.relationships, value.nodes[1:], strict=True) for part in pair)
        return [plain(part) for part in (value.start_node, *steps)]
    if isinstance(value, spatial.WGS84Point):
        return {"lat": value.latitude, "lon": value.longitude}
    if isinstance(value, time.Duration):
        return value.iso_format()
    if isinstance(value, time.DateTime):
        moment = value.to_native()
        offset = moment.utcoffset()
        return moment if offset is None else moment.replace(tzinfo=timezone(offset))
    if isinstance(value, time.Date | time.Time):
        return value.to_native()
    if isinstance(value, dict):
        return {name: plain(item) for name, item in value.items()}
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    return value
