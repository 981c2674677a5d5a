"""Running the queries of `cypher/pipeline/stages/places/merge/`, which merge many users' visits into places.

The queries work on `Footprint` nodes, which exist only meanwhile. The caller holds the home's write lock.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import polars as pl

from graphkb.core.settings import PlaceSettings
from graphkb.stages.places.thesis import AREA_M
from graphkb.store.frames import to_rows
from graphkb.store.graph import Graph, Run


@dataclass(frozen=True)
class Group:
    """The visits of one place."""

    user: str
    rows: list[int]
    lat: float
    lon: float
    name: str | None
    """As the person corrected it."""


_MERGED_BY = ["user", "start", "end", "lat", "lon"]


def merge(graph: Graph, visits: pl.DataFrame, settings: PlaceSettings, corrected: Sequence[str] = ()) -> list[Group]:
    """Each visit has its `user`. It is in one group, unless that user is `corrected` and has had its place ignored."""
    if visits.is_empty():
        return []
    size_m, default = settings.size_m, settings.method == "default"
    shape = pl.col("radius_m", "precise", "venue") if default else pl.col("^(bounds_m|cell)$")
    rows = to_rows(visits.select(*_MERGED_BY, shape).with_row_index("row"))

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
        if corrected:
            run("stages/places/merge/correct", users=corrected, size_m=size_m)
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
