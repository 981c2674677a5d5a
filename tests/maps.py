"""An invented map, in OpenStreetMap's formats."""

from itertools import count

import osmium
from helpers import LEEDS

from graphkb.demo.tracks import offset


def write_map(path, *features):
    """Each feature is its tags, and metres east and north: of a point, or with a third number of a square's middle.

    A line has a list of such pairs.
    """
    ids, ways = count(1), []
    path.parent.mkdir(parents=True, exist_ok=True)
    with osmium.SimpleWriter(path, overwrite=True) as writer:

        def node(east, north, tags=()):
            lat, lon = offset(*LEEDS, east, north)
            writer.add_node(osmium.osm.mutable.Node(id=(id := next(ids)), location=(lon, lat), tags=tags))
            return id

        for tags, *numbers in features:
            if isinstance(numbers[0], list):
                ways.append(osmium.osm.mutable.Way(id=len(ways) + 1, nodes=[node(*at) for at in numbers[0]], tags=tags))
                continue
            east, north, *side = numbers
            if side:
                turns = ((-1, -1), (1, -1), (1, 1), (-1, 1))
                corners = [node(east + x * side[0] / 2, north + y * side[0] / 2) for x, y in turns]
                ways.append(
                    osmium.osm.mutable.Way(
                        id=len(ways) + 1, nodes=corners if "highway" in tags else [*corners, corners[0]], tags=tags
                    )
                )
            else:
                node(east, north, tags)
        for way in ways:
            writer.add_way(way)
    return path
