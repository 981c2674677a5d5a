"""Running the queries of `cypher/pipeline/stages/places/merge/`, which merge one user's visits into places.

The queries work on `Footprint` nodes, which exist only meanwhile. The caller holds the home's write lock.
"""

from dataclasses import dataclass

import polars as pl

from graphkb.core.settings import PlaceSettings
from graphkb.stages.places.thesis import AREA_M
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
        run("stages/places/merge/clear")
        run("stages/places/merge/collapse" if default else "stages/places/merge/rectangles", visits=rows, size_m=size_m)

    def group(run: Run) -> list[Group]:
        if default:
            run("stages/places/merge/sharpen", size_m=size_m)
            run("stages/places/merge/overlaps", size_m=size_m)
        run("stages/places/merge/rank")
        while run("stages/places/merge/seed")[0]["seeds"]:
            pass
        run("stages/places/merge/assign")
        run("stages/places/merge/correct", user=corrected_by, size_m=size_m)
        groups = [Group(**row) for row in run("stages/places/merge/groups")]
        run("stages/places/merge/clear")
        return groups

    # Apart, because the point index serves only what is committed.
    graph.transaction(lay_out)
    while (
        settings.method == "AIF" and graph.projecting("stages/places/merge/aif", area_m=AREA_M, write=True)[0]["merged"]
    ):
        pass
    return graph.transaction(group)
