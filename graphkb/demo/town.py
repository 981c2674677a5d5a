"""An invented town: a bent grid of streets, the quickest ways along them, and its map."""

from collections.abc import Iterator, Sequence
from itertools import count, pairwise, product
from xml.etree import ElementTree

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import dijkstra

from graphkb.core.sphere import distances, to_points
from graphkb.core.types import Row
from graphkb.demo.tracks import Position, offset

_BLOCK_M, _BLOCKS = 190, 18
"""The length of a block, and how many lie between the middle of the town and its edge."""
_MAIN_EVERY = 5
_MAIN_COST = 0.7
"""What a metre of a main road counts for, in the choice of a way."""
_GAPS = 0.2
"""The share of the side streets' blocks that are not built."""
_FROM_STREET_M = 18
_Corner = tuple[int, int]


class Town:
    """The streets around a position. `names` has the `first` and the `second` words of their names."""

    def __init__(self, centre: Position, names: Row, random: np.random.Generator) -> None:
        self._centre = centre
        span = range(-_BLOCKS, _BLOCKS + 1)
        corners = [corner for corner in product(span, span) if np.hypot(*corner) <= _BLOCKS + 0.5]
        self._numbers = {corner: number for number, corner in enumerate(corners)}
        grid = _BLOCK_M * np.array(corners, float)
        grid += 150 * np.sin(grid[:, ::-1] / 800 + random.uniform(0, 6, 2)) + 70 * np.sin(grid / 330)
        cos, sin = np.cos(turn := random.uniform(0.2, 1.3)), np.sin(turn)
        self._metres = (grid + random.normal(0, 9, grid.shape)) @ np.array([[cos, sin], [-sin, cos]])
        self.junctions = [offset(*centre, east, north) for east, north in self._metres]

        lines = [[(at, step) if up else (step, at) for step in span] for at in span for up in (True, False)]
        mains = [at % _MAIN_EVERY == 0 for at in span for _ in range(2)]
        lines += [[(step, way * step) for step in span] for way in (1, -1)]
        called = random.permutation([" ".join(words) for words in product(names["first"], names["second"])]).tolist()
        self.streets = [
            (name, main, stretch)
            for name, main, line in zip(called, [*mains, True, True], lines, strict=False)
            for stretch in self._built(line, 0 if main else _GAPS, random)
        ]
        """Each stretch of a street: its name, whether it is a main road, and the numbers of its junctions."""

        blocks = [(*ends, main) for _, main, stretch in self.streets for ends in pairwise(stretch)]
        one, other, main = np.array(blocks).T
        costs = np.linalg.norm(self._metres[one] - self._metres[other], axis=1) * np.where(main, _MAIN_COST, 1)
        self._costs = coo_array((costs, (one, other)), (len(corners),) * 2).tocsr()
        self._reached = np.isfinite(dijkstra(self._costs, directed=False, indices=self._numbers[0, 0]))

    def _built(self, line: Sequence[_Corner], gaps: float, random: np.random.Generator) -> Iterator[list[int]]:
        numbers = np.array([self._numbers[corner] for corner in line if corner in self._numbers])
        stretches = np.split(numbers, np.flatnonzero(random.random(len(numbers)) < gaps))
        return (stretch.tolist() for stretch in stretches if len(stretch) > 1)

    def address(self, east_m: float, north_m: float) -> Position:
        """Return a spot beside the junction that is nearest to so many metres from the middle of the town."""
        apart = np.linalg.norm(self._metres - (east_m, north_m), axis=1)
        east, north = self._metres[np.where(self._reached, apart, np.inf).argmin()]
        return offset(*self._centre, east + _FROM_STREET_M, north + _FROM_STREET_M)

    def way(self, start: Position, end: Position) -> tuple[Position, ...]:
        """Return the junctions on the quickest way from one address to another."""
        points = to_points(*np.array(self.junctions).T)
        first, last = (int(distances(points, to_points(*spot)).argmin()) for spot in (start, end))
        _, towards = dijkstra(self._costs, directed=False, indices=last, return_predecessors=True)
        numbers = [first]
        while numbers[-1] != last:
            numbers.append(towards[numbers[-1]])
        return tuple(self.junctions[number] for number in numbers)


def map_of(towns: Sequence[Town]) -> str:
    """Return the towns' streets in OpenStreetMap's XML. There, a negative id marks what is not in its database."""
    root, nodes, ways = ElementTree.Element("osm", version="0.6", upload="never"), count(1), count(-1, -1)
    ids = [[str(next(nodes)) for _ in town.junctions] for town in towns]
    for town, own in zip(towns, ids, strict=True):
        for id, (lat, lon) in zip(own, town.junctions, strict=True):
            ElementTree.SubElement(root, "node", id=id, lat=f"{lat:.6f}", lon=f"{lon:.6f}")
    for town, own in zip(towns, ids, strict=True):
        for name, main, stretch in town.streets:
            way = ElementTree.SubElement(root, "way", id=str(next(ways)))
            way.extend(ElementTree.Element("nd", ref=own[number]) for number in stretch)
            ElementTree.SubElement(way, "tag", k="highway", v="secondary" if main else "residential")
            ElementTree.SubElement(way, "tag", k="name", v=name)
    ElementTree.indent(root)
    return ElementTree.tostring(root, "unicode")
