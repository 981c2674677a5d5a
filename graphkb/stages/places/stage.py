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
from graphkb.stages.places.assumed import observed_s
from graphkb.stages.places.captions import captions
from graphkb.stages.places.checkins import CHECKINS
from graphkb.stages.places.corrected import corrected_visits
from graphkb.stages.places.detection import CHAPTERS, Movements, find_visits, resumes_at
from graphkb.stages.places.localities import locality_of
from graphkb.stages.places.merging import Group, merge
from graphkb.stages.places.naming import describe
from graphkb.stages.places.place_ids import place_ids
from graphkb.stages.places.roles import find_roles
from graphkb.stages.places.track import Track
from graphkb.stages.places.venues import REACH_M
from graphkb.store.chapters import Chapter
from graphkb.store.fixes import read_fixes
from graphkb.store.frames import to_frame, to_rows
from graphkb.store.graph import Run
from graphkb.store.maps import features_near, street_at
from graphkb.store.place_ids import recall_ids, remember_ids
from graphkb.store.status import Fingerprint, record_all
from graphkb.store.store import Store

_VISITS_A_BATCH, _PEOPLE_A_QUERY = 4000, 50
_STORED = (
    *("user", "start", "end", "lat", "lon", "fixes", "bounds_m", "source", "venue", "category"),
    *("utc_offset_min", "end_offset_min", "assumed"),
)
_BY_A_STREET_M = 80.0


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
    corrected = [user for user in users if old[user]["corrected"]]
    own_visits, left_out = dict(found), {user: list[list[int]]() for user in users}
    for row in store.graph.read("stages/places/retimed", users=corrected) if corrected else ():
        user, corrections = row["user"], row["corrections"]
        track = Track.of(read_fixes(store.home, user, ["time", "lat", "lon"]))
        own_visits[user] = corrected_visits(found[user], corrections, track)
        left_out[user] = [[each["was_start"], each["was_end"]] for each in corrections if each["action"] == "delete"]
    everyone = pl.concat(own.with_columns(user=pl.lit(user)) for user, own in own_visits.items())
    groups = sorted(merge(store.graph, everyone, settings, corrected), key=lambda group: group.user)
    visits: list[Row] = [row | {"key": key_of(*row.values())[:16]} for row in to_rows(everyone.select(_STORED))]
    for group in groups:
        left_out[group.user] += [[visits[row]["start"], visits[row]["end"]] for row in group.rows if group.ignored]
    groups = [group for group in groups if not group.ignored]
    spots = [(group.lat, group.lon) for group in groups]
    near = zip(features_near(store.home, spots, 2 * REACH_M), street_at(store.home, spots, _BY_A_STREET_M), strict=True)
    places: dict[str, list[Row]] = {user: [] for user in users}
    for user, theirs in groupby(groups, lambda group: group.user):
        own = list(theirs)
        ids = place_ids(user, own, visits, old[user]["places"] or recall_ids(store.home, user), settings.size_m)
        places[user] = _described(dict(zip(ids, own, strict=True)), visits, near)
    placed = [visit for visit in visits if "place" in visit]
    known = {key for each in old.values() for key in each["visits"]}
    new = [
        visit | {"observed_s": observed_s((visit["end"] - visit["start"]) / 1000, visit["assumed"])}
        for visit in placed
        if visit["key"] not in known
    ]
    apart = {visits[row]["key"]: True for group in groups for row in group.apart}
    gone = {place["id"] for each in old.values() for place in each["places"]} - {visit["place"] for visit in placed}

    def write(run: Run) -> None:
        run("stages/places/write_places", places=[place for own in places.values() for place in own])
        if known:
            run("stages/places/update_visits", users=users, at={visit["key"]: visit["place"] for visit in placed})
            run("stages/places/remove_empty", ids=sorted(gone))
        run("stages/places/add_visits", rows=new)
        run("stages/places/features", users=users, apart=apart)
        run("stages/places/omissions", spans=left_out)
        run("stages/places/transitions", users=users)
        record_all(run, {user: fingerprints[user] for user in users})

    store.graph.transaction(write)
    for user, own_places in places.items():
        remember_ids(store.home, user, own_places)
        CHAPTERS.keep(store.home, user, found[user])
    return len(new)


def _described(
    groups: Mapping[str, Group], visits: Sequence[Row], near: Iterator[tuple[list[Row], str | None]]
) -> list[Row]:
    """One user's places as they are stored. Each visit gains its `place`. `near` gives the map around each in turn."""
    for place, group in groups.items():
        for row in group.rows:
            visits[row]["place"] = place
    own = {place: [visits[row] for row in group.rows] for place, group in groups.items()}
    said = {place: group.role for place, group in groups.items() if group.role}
    roles = find_roles([visit for each in own.values() for visit in each], said)
    places = []
    for (place, group), (features, street) in zip(groups.items(), near, strict=False):
        role, periods = roles.get(place, (None, []))
        dates = [[day.isoformat() for day in period] for period in periods]
        # Where the person has merged places, the map and the check-ins name the main one.
        main = [visits[row] for row in sorted(set(group.rows) - set(group.apart))]
        places.append(
            {"id": place, "lat": group.lat, "lon": group.lon, "role": role, "periods": dates}
            | {"venue_key": group.venue_key, "street": street}
            | describe(group.name, role, main if any(visit["venue"] for visit in main) else own[place], features)
            | locality_of(group.lat, group.lon)
        )
    return [place | {"caption": caption} for place, caption in zip(places, captions(places, own), strict=True)]
