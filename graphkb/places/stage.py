"""The `places` stage: each user's visits and places, into the graph."""

from collections.abc import Mapping

import polars as pl

from graphkb.places.footprints import visits_of
from graphkb.places.identity import place_ids
from graphkb.places.merging import merge
from graphkb.places.stays import find_stays
from graphkb.places.track import Track
from graphkb.settings import PlaceSettings, Settings
from graphkb.store.digests import key_of
from graphkb.store.fixes import read_fixes
from graphkb.store.frames import to_rows
from graphkb.store.graph import Graph, Run
from graphkb.store.stamps import Stamp
from graphkb.store.store import Store


def run(store: Store, settings: Settings, users: Mapping[str, Stamp]) -> None:
    found = store.workers.map(find_visits, (read_fixes(store.home, user) for user in users))
    with store.reporter.task("Finding visits and places", len(users)) as advance:
        for (user, stamp), visits in zip(users.items(), found, strict=True):
            write_user(store.graph, user, visits, settings.places, stamp)
            advance(1)


def find_visits(fixes: pl.DataFrame) -> pl.DataFrame:
    return visits_of(find_stays(Track.of(fixes)))


def write_user(graph: Graph, user: str, visits: pl.DataFrame, settings: PlaceSettings, stamp: Stamp) -> None:
    groups = merge(graph, visits, settings)
    (old,) = graph.read("places/stored", user=user)
    ids = place_ids(user, groups, visits, old["places"], settings.size_m)
    rows = to_rows(visits)
    for row in rows:
        row["key"] = key_of(*row.values())[:16]
    places = [{"id": place, "lat": group.lat, "lon": group.lon} for place, group in zip(ids, groups, strict=True)]
    at = {rows[row]["key"]: place for place, group in zip(ids, groups, strict=True) for row in group.rows}

    def write(run: Run) -> None:
        run("places/write_places", places=places)
        run("places/update_visits", user=user, at=at)
        known = set(old["visits"])
        run("places/add_visits", user=user, at=at, rows=[row for row in rows if row["key"] not in known])
        run("places/remove_empty", ids=[place["id"] for place in old["places"]])
        run("places/features", user=user)
        stamp.record(run, user)

    graph.transaction(write)
