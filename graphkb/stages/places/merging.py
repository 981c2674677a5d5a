"""Running the queries of `cypher/pipeline/stages/places/merge/`, which merge many users' visits into places.

The queries work on `Footprint` nodes, which exist only meanwhile. The caller holds the home's write lock.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import polars as pl

from graphkb.core.hashing import key_of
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
    venue_key: str | None
    name: str | None
    role: str | None
    """These two are as the person corrected them."""
    ignored: bool
    apart: list[int]
    """The rows that the person merged into it from elsewhere."""


def venue_key(venue: str | None) -> str | None:
    """Return what tells venues at one spot apart. It may outlast the check-ins, so it does not show the name."""
    return venue and key_of(venue)[:8]


_MERGED_BY = ["user", "start", "end", "lat", "lon"]


def merge(graph: Graph, visits: pl.DataFrame, settings: PlaceSettings, corrected: Sequence[str] = ()) -> list[Group]:
    """Each visit has its `user`. The corrections of those who are `corrected` are applied."""
    if visits.is_empty():
        return []
    size_m, default = settings.size_m, settings.method == "default"
    rows = to_rows(
        (_discs(visits) if default else visits.select(*_MERGED_BY, "^(bounds_m|cell)$")).with_row_index("row")
    )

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
        if default:
            run("stages/places/merge/doors", size_m=size_m)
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


def _discs(visits: pl.DataFrame) -> pl.DataFrame:
    """A visit is `silent` if it has hours that are mostly assumed, and by `night` if it spans 4:00."""
    edges, hours = pl.col("assumed"), (pl.col("end") - pl.col("start")).dt.total_seconds() / 3600
    assumed_s = edges.list.gather_every(2, 1).list.sum() - edges.list.gather_every(2).list.sum()
    start_h = pl.col("start").dt.epoch("s") / 3600 + pl.col("utc_offset_min") / 60
    keys = {venue: venue_key(venue) for venue in visits["venue"].drop_nulls().unique()}
    return visits.select(
        *_MERGED_BY,
        "radius_m",
        "precise",
        pl.col("venue").replace(keys),
        silent=(hours >= 4) & (assumed_s >= 0.75 * 3600 * hours),
        night=(4 - start_h) % 24 <= hours,
    )
