"""The `trips` stage: each user's trips and their legs, into the graph."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial

from graphkb.core.background import write_in_background
from graphkb.core.batching import in_batches
from graphkb.core.hashing import key_of
from graphkb.core.progress import Advance
from graphkb.core.settings import Settings
from graphkb.core.types import Row
from graphkb.stages.trips.detection import Journeys, find_trips
from graphkb.stages.trips.ignored import ignored_places
from graphkb.stages.trips.legs import Stated
from graphkb.store.fixes import read_fixes
from graphkb.store.graph import Run
from graphkb.store.status import Fingerprint, record_all
from graphkb.store.store import Store

_TRIPS_A_BATCH, _PEOPLE_A_QUERY = 2000, 20


def run(store: Store, settings: Settings, users: Mapping[str, Fingerprint]) -> None:
    """Find and store each user's trips."""
    with store.reporter.task("Finding trips", len(users)) as advance:
        found = zip(users, store.workers.map(find_trips, _journeys(store, list(users), settings)), strict=True)
        batches = in_batches(found, _TRIPS_A_BATCH, lambda each: len(each[1]) + 10)
        write_in_background(partial(_write, store, dict(batch), users, advance) for batch in batches)


def _journeys(store: Store, users: Sequence[str], settings: Settings) -> Iterator[Journeys]:
    for some in in_batches(users, _PEOPLE_A_QUERY):
        known = {row["user"]: row for row in store.graph.read("stages/trips/between", users=some)}
        for user in some:
            stated = [Stated(*each) for each in known[user]["stated"]]
            ignored = ignored_places(known[user]["corrections"], settings.places.size_m)
            yield Journeys(read_fixes(store.home, user), known[user]["visits"], stated, ignored)


def _key(user: str, trip: Row) -> str:
    """Element ids differ between databases, so only whether a trip has its visits counts."""
    return key_of(user, *(trip | {end: trip[end] is None for end in ("origin", "destination")}).values())[:16]


def _write(store: Store, trips: Mapping[str, list[Row]], users: Mapping[str, Fingerprint], advance: Advance) -> None:
    """Trips that are stored already, between the same visits, are not touched."""
    keyed = {
        user: {_key(user, each): each | {"id": f"t{key_of(user, each['start'])[:15]}"} for each in own}
        for user, own in trips.items()
    }

    def write(run: Run) -> None:
        people = [{"user": user, "keys": dict.fromkeys(own, True)} for user, own in keyed.items()]
        kept = set(run("stages/trips/remove", people=people)[0]["kept"])
        new = [
            {"user": user, "trips": [each | {"key": key} for key, each in own.items() if key not in kept]}
            for user, own in keyed.items()
        ]
        run("stages/trips/write", people=new)
        record_all(run, {user: users[user] for user in trips})

    store.graph.transaction(write)
    advance(len(trips))
