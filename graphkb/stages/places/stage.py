"""The `places` stage: each user's visits and places, into the graph."""

from collections.abc import Mapping

import polars as pl

from graphkb.core.hashing import key_of
from graphkb.core.settings import PlaceSettings, Settings
from graphkb.stages.places.checkins import CHECKINS
from graphkb.stages.places.detection import Movements, find_visits
from graphkb.stages.places.merging import merge
from graphkb.stages.places.place_ids import place_ids, recall_ids, remember_ids
from graphkb.stages.places.roles import find_roles
from graphkb.store.fixes import read_fixes
from graphkb.store.frames import to_frame, to_rows
from graphkb.store.graph import Run
from graphkb.store.status import Fingerprint
from graphkb.store.store import Store


def run(store: Store, settings: Settings, users: Mapping[str, Fingerprint]) -> None:
    """Find and store each user's visits and places."""
    with store.reporter.task("Finding visits and places", len(users)) as advance:
        found = store.workers.map(find_visits, (movements_of(store, user, settings.places) for user in users))
        for (user, fingerprint), visits in zip(users.items(), found, strict=True):
            write_user(store, user, visits, settings.places, fingerprint)
            advance(1)


def movements_of(store: Store, user: str, settings: PlaceSettings) -> Movements:
    """Read a user's fixes and check-ins."""
    checkins = to_frame(store.graph.read("stages/places/checkins", user=user), CHECKINS)
    return Movements(read_fixes(store.home, user), checkins, settings)


def write_user(
    store: Store, user: str, visits: pl.DataFrame, settings: PlaceSettings, fingerprint: Fingerprint
) -> None:
    """Visits that are stored already, and at the same place, are not touched."""
    graph = store.graph
    groups = merge(graph, visits, settings, user)
    (old,) = graph.read("stages/places/stored", user=user)
    ids = place_ids(user, groups, visits, old["places"] or recall_ids(store.home, user), settings.size_m)
    everything = to_rows(visits)
    rows = [
        everything[row] | {"key": key_of(*everything[row].values())[:16], "place": place}
        for place, group in zip(ids, groups, strict=True)
        for row in group.rows
    ]
    roles = find_roles(rows)
    places = []
    for place, group in zip(ids, groups, strict=True):
        role, periods = roles.get(place, (None, []))
        dates = [[day.isoformat() for day in period] for period in periods]
        places.append(
            {"id": place, "lat": group.lat, "lon": group.lon, "name": group.name, "role": role, "periods": dates}
        )
    known = set(old["visits"])

    def write(run: Run) -> None:
        run("stages/places/write_places", places=places)
        if known:
            run("stages/places/update_visits", user=user, at={row["key"]: row["place"] for row in rows})
            run("stages/places/remove_empty", ids=sorted({place["id"] for place in old["places"]} - set(ids)))
        run("stages/places/add_visits", user=user, rows=[row for row in rows if row["key"] not in known])
        run("stages/places/features", user=user)
        run("stages/places/name", user=user)
        run("stages/places/transitions", user=user)
        fingerprint.record(run, user)

    graph.transaction(write)
    remember_ids(store.home, user, places)
