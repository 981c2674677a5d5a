"""Running the Cypher that merges one user's visits into places. The rules are in `cypher/pipeline/merge/`.

The queries work on `Footprint` nodes, which exist only meanwhile. The caller holds the home's write lock.
"""

from dataclasses import dataclass

import polars as pl

from graphkb.settings import PlaceSettings
from graphkb.store.frames import to_rows
from graphkb.store.graph import Graph, Run


@dataclass(frozen=True)
class Group:
    """The visits of one place."""

    rows: list[int]
    lat: float
    lon: float


def merge(graph: Graph, visits: pl.DataFrame, settings: PlaceSettings) -> list[Group]:
    if visits.is_empty():
        return []
    rows = to_rows(visits.with_row_index("row"))

    def lay_out(run: Run) -> None:
        run("merge/clear")
        run("merge/collapse", visits=rows, size_m=settings.size_m)

    def group(run: Run) -> list[Group]:
        run("merge/sharpen", size_m=settings.size_m)
        run("merge/overlaps", size_m=settings.size_m)
        run("merge/rank")
        while run("merge/seed")[0]["seeds"]:
            pass
        run("merge/assign")
        groups = [Group(**row) for row in run("merge/groups")]
        run("merge/clear")
        return groups

    # Two transactions, because the point index serves only what is committed.
    graph.transaction(lay_out)
    return graph.transaction(group)
