"""The `trips` stage: each user's trips and their legs, into the graph."""

import json
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import partial

import polars as pl

from graphkb.core.background import write_in_background
from graphkb.core.batching import in_batches
from graphkb.core.hashing import key_of
from graphkb.core.settings import Settings
from graphkb.core.types import Row
from graphkb.stages.trips.detection import CHAPTERS, Journeys, Visit, find_trips, needs_fixes_since
from graphkb.stages.trips.ignored import ignored_places
from graphkb.stages.trips.legs import Stated
from graphkb.store.fixes import read_fixes
from graphkb.store.graph import Run
from graphkb.store.home import Home
from graphkb.store.maps import ways_near
from graphkb.store.stages import TRIPS
from graphkb.store.status import Fingerprint, record_all
from graphkb.store.store import Store

_TRIPS_A_BATCH, _PEOPLE_A_QUERY = 2000, 20
_VISITS = {"start": pl.Int64, "end": pl.Int64, "lat": pl.Float64, "lon": pl.Float64, "offset": pl.Int64}
_STATED = {"start": pl.Int64, "end": pl.Int64, "mode": pl.String, "distance_m": pl.Float64}
_FOUND = dict.fromkeys(["chapter", "key", "trip"], pl.String)
"""A `trip` is JSON, which is read only if the graph lacks its key."""
_ENDS = ("origin", "destination")


def run(store: Store, settings: Settings, users: Mapping[str, Fingerprint]) -> Counter[str]:
    """Find and store each user's trips. Count the fixes that are read, and the trips that are written."""
    counts: Counter[str] = Counter()
    earlier: dict[str, list[pl.DataFrame]] = {}
    elements: dict[str, list[str]] = {}

    def journeys() -> Iterator[Journeys]:
        for some in in_batches(users, _PEOPLE_A_QUERY):
            known = {row["user"]: row for row in store.graph.read("stages/trips/between", users=some)}
            for user in some:
                elements[user] = [visit.pop() for visit in known[user]["visits"]]
                earlier[user], pending = _resumed(store.home, known[user], settings)
                counts["records"] += len(pending.fixes)
                yield pending

    def write(batch: Sequence[tuple[str, list[Row]]]) -> None:
        trips = {user: pl.concat([*earlier.pop(user), _keyed(user, found)]) for user, found in batch}
        visits = {user: elements.pop(user) for user in trips}
        counts["written"] += store.graph.transaction(partial(_write, trips, visits, users))
        for user, own in trips.items():
            CHAPTERS.keep(store.home, user, own)
        advance(len(trips))

    with store.reporter.task("Finding trips", len(users)) as advance:
        found = zip(users, store.workers.map(find_trips, journeys()), strict=True)
        batches = in_batches(found, _TRIPS_A_BATCH, lambda each: len(each[1]) + 10)
        write_in_background(partial(write, batch) for batch in batches)
    return counts


def _resumed(home: Home, person: Row, settings: Settings) -> tuple[list[pl.DataFrame], Journeys]:
    """The trips that still hold, and what is needed for the rest."""
    visits, stated, corrections = person["visits"], person["stated"], person["corrections"]
    records = [pl.DataFrame(visits, _VISITS, orient="row"), pl.DataFrame(stated, _STATED, orient="row")]
    size_m, maps = settings.places.size_m, TRIPS.files(home, settings)
    ignored = ignored_places(corrections, size_m)
    modes = [each for each in corrections if each["action"] in ("mode", "route")]
    choices = key_of(ignored and [size_m, ignored.places.tolist()], [sorted(each.items()) for each in modes], maps)
    earlier, chapters = CHAPTERS.resume(home, person["user"], records, choices)
    visits = list(map(Visit._make, visits))
    fixes = read_fixes(home, person["user"], since=needs_fixes_since(visits, chapters[0]))
    legs = list(map(Stated._make, stated))
    return earlier, Journeys(fixes, visits, legs, ignored, chapters, ways_near(home, fixes), modes)


def _keyed(user: str, trips: list[Row]) -> pl.DataFrame:
    """Visits are numbered anew when an earlier one comes, so only whether a trip has its visits counts for its key."""
    rows = []
    for trip in trips:
        chapter = trip.pop("chapter")
        key = key_of(user, *(trip | {end: trip[end] is None for end in _ENDS}).values())[:16]
        rows.append((chapter, key, json.dumps(trip | {"key": key, "id": f"t{key_of(user, trip['start'])[:15]}"})))
    return pl.DataFrame(rows, _FOUND, orient="row")


def _write(
    trips: Mapping[str, pl.DataFrame], visits: Mapping[str, list[str]], users: Mapping[str, Fingerprint], run: Run
) -> int:
    """Return how many trips are new. Those that are stored already, between the same visits, are not touched."""
    people = [{"user": user, "keys": dict.fromkeys(own["key"], True)} for user, own in trips.items()]
    kept = run("stages/trips/remove", people=people)[0]["kept"]
    new = {
        user: [
            trip | {end: visits[user][trip[end]] for end in _ENDS if trip[end] is not None}
            for trip in map(json.loads, own.filter(~pl.col("key").is_in(kept))["trip"])
        ]
        for user, own in trips.items()
    }
    run("stages/trips/write", people=[{"user": user, "trips": own} for user, own in new.items()])
    record_all(run, {user: users[user] for user in trips})
    return sum(map(len, new.values()))
