"""The `places` stage: users' visits and places, into the graph. Each query serves many users."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from itertools import groupby

import polars as pl

from graphkb.core.background import write_in_background
from graphkb.core.batching import in_batches
from graphkb.core.hashing import key_of
from graphkb.core.settings import PlaceSettings, Settings
from graphkb.core.types import Row
from graphkb.stages.places.checkins import CHECKINS
from graphkb.stages.places.detection import CHAPTERS, Movements, find_visits, resumes_at
from graphkb.stages.places.localities import locality_of
from graphkb.stages.places.merging import Group, merge
from graphkb.stages.places.naming import describe
from graphkb.stages.places.place_ids import place_ids
from graphkb.stages.places.roles import find_roles
from graphkb.stages.places.venues import REACH_M
from graphkb.store.chapters import Chapter
from graphkb.store.fixes import read_fixes
from graphkb.store.frames import to_frame, to_rows
from graphkb.store.graph import Run
from graphkb.store.maps import features_near
from graphkb.store.place_ids import recall_ids, remember_ids
from graphkb.store.status import Fingerprint, record_all
from graphkb.store.store import Store

_VISITS_A_BATCH, _PEOPLE_A_QUERY = 4000, 50
_STORED = ("user", "start", "end", "lat", "lon", "fixes", "bounds_m", "source", "venue", "category", "utc_offset_min")


def run(store: Store, settings: Settings, users: Mapping[str, Fingerprint]) -> Counter[str]:
    """Find and store each user's visits and places. Count the fixes that are read, and the visits that are written."""
    counts: Counter[str] = Counter()

    def movements() -> Iterator[Movements]:
        for each in movements_of(store, list(users), settings.places):
            counts["records"] += len(each.fixes)
            yield each

    def write(found: Mapping[str, pl.DataFrame]) -> None:
        counts["written"] += _write(store, found, settings.places, users)
        advance(len(found))

    with store.reporter.task("Finding visits and places", len(users)) as advance:
        found = store.workers.map_in_threads(find_visits, movements())
        # People of one town meet in the point index, so a batch is kept to some dozens, however few their visits.
        batches = in_batches(zip(users, found, strict=True), _VISITS_A_BATCH, lambda each: len(each[1]) + 50)
        write_in_background(partial(write, dict(batch)) for batch in batches)
    return counts


def movements_of(store: Store, users: Sequence[str], settings: PlaceSettings) -> Iterator[Movements]:
    """Read each user's check-ins, the visits that still hold, and the fixes after those."""
    for some in in_batches(users, _PEOPLE_A_QUERY):
        stored = {row["user"]: row["checkins"] for row in store.graph.read("stages/places/checkins", users=some)}
        for user in some:
            checkins = to_frame(stored[user], CHECKINS, "row")
            earlier, chapters = list[pl.DataFrame](), [Chapter()]
            if settings.method == "default":
                timed = checkins.select(pl.col("time").dt.epoch("s").alias("seconds"), pl.all())
                earlier, chapters = CHAPTERS.resume(store.home, user, [timed])
            fixes = read_fixes(store.home, user, since=resumes_at(earlier) - CHAPTERS.margin_s)
            yield Movements(fixes, checkins, settings, earlier, chapters)


def _write(
    store: Store,
    found: Mapping[str, pl.DataFrame],
    settings: PlaceSettings,
    fingerprints: Mapping[str, Fingerprint],
) -> int:
    """Return how many visits are new. Those that are stored already, and at the same place, are not touched."""
    users = list(found)
    old = {row["user"]: row for row in store.graph.read("stages/places/stored", users=users)}
    everyone = pl.concat(own.with_columns(user=pl.lit(user)) for user, own in found.items())
    groups = merge(store.graph, everyone, settings, [user for user in users if old[user]["corrected"]])
    visits = [row | {"key": key_of(*row.values())[:16]} for row in to_rows(everyone.select(_STORED))]
    groups.sort(key=lambda group: group.user)
    near = iter(features_near(store.home, [(group.lat, group.lon) for group in groups], 2 * REACH_M))
    places: dict[str, list[Row]] = {user: [] for user in users}
    for user, theirs in groupby(groups, lambda group: group.user):
        own = list(theirs)
        ids = place_ids(user, own, visits, old[user]["places"] or recall_ids(store.home, user), settings.size_m)
        places[user] = _described(dict(zip(ids, own, strict=True)), visits, near)
    placed = [visit for visit in visits if "place" in visit]
    known = {key for each in old.values() for key in each["visits"]}
    new = [visit for visit in placed if visit["key"] not in known]
    gone = {place["id"] for each in old.values() for place in each["places"]} - {visit["place"] for visit in placed}

    def write(run: Run) -> None:
        run("stages/places/write_places", places=[place for own in places.values() for place in own])
        if known:
            run("stages/places/update_visits", users=users, at={visit["key"]: visit["place"] for visit in placed})
            run("stages/places/remove_empty", ids=sorted(gone))
        run("stages/places/add_visits", rows=new)
        run("stages/places/features", users=users)
        run("stages/places/transitions", users=users)
        record_all(run, {user: fingerprints[user] for user in users})

    store.graph.transaction(write)
    for user, own_places in places.items():
        remember_ids(store.home, user, own_places)
        CHAPTERS.keep(store.home, user, found[user])
    return len(new)


def _described(groups: Mapping[str, Group], visits: Sequence[Row], near: Iterator[list[Row]]) -> list[Row]:
    """One user's places as they are stored. Each visit gains its `place`. `near` gives the map around each in turn."""
    for place, group in groups.items():
        for row in group.rows:
            visits[row]["place"] = place
    roles = find_roles([visits[row] for group in groups.values() for row in group.rows])
    places = []
    for place, group in groups.items():
        role, periods = roles.get(place, (None, []))
        dates = [[day.isoformat() for day in period] for period in periods]
        places.append(
            {"id": place, "lat": group.lat, "lon": group.lon, "role": role, "periods": dates}
            | describe(group.name, role, [visits[row] for row in group.rows], next(near))
            | locality_of(group.lat, group.lon)
        )
    return places
