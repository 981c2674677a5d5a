"""Running the Cypher that merges one user's visits into places. The rules are in `cypher/pipeline/merge/`.

The queries work on `Footprint` nodes, which exist only meanwhile. The caller holds the home's write lock.
"""

from dataclasses import dataclass

import polars as pl

from graphkb.places.thesis import AREA_M
from graphkb.settings import PlaceSettings
from graphkb.store.frames import to_rows
from graphkb.store.graph import Graph, Run


@dataclass(frozen=True)
class Group:
    """The visits of one place."""

    rows: list[int]
    lat: float
    lon: float
    name: str | None
    """As the person corrected it."""


def merge(graph: Graph, visits: pl.DataFrame, settings: PlaceSettings, corrected_by: str | None = None) -> list[Group]:
    """Every visit is in one group, except those at a place that the user `corrected_by` has asked to ignore."""
    if visits.is_empty():
        return []
    rows, size_m, default = to_rows(visits.with_row_index("row")), settings.size_m, settings.method == "default"

    def lay_out(run: Run) -> None:
        run("merge/clear")
        run("merge/collapse" if default else "merge/rectangles", visits=rows, size_m=size_m)

    def group(run: Run) -> list[Group]:
        if default:
            run("merge/sharpen", size_m=size_m)
            run("merge/overlaps", size_m=size_m)
        run("merge/rank")
        while run("merge/seed")[0]["seeds"]:
            pass
        run("merge/assign")
        run("merge/correct", user=corrected_by, size_m=size_m)
        groups = [Group(**row) for row in run("merge/groups")]
        run("merge/clear")
        return groups

    # Apart, because the point index serves only what is committed.
    graph.transaction(lay_out)
    while settings.method == "AIF" and graph.projecting("merge/aif", area_m=AREA_M, write=True)[0]["merged"]:
        pass
    return graph.transaction(group)
