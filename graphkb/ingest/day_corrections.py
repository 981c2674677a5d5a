"""What people say about their visits and legs. A correction is tied to a time, so it outlives any visit or trip."""

from collections.abc import Sequence
from datetime import UTC, datetime

import numpy as np

from graphkb.core.errors import GraphkbError, one_of
from graphkb.core.sphere import to_degrees
from graphkb.core.times import Moment, typed_time
from graphkb.core.types import Row
from graphkb.core.zones import clock_at, offset_on
from graphkb.ingest.corrections import find_place, is_consented, keep, spot_of
from graphkb.ingest.leftovers import records_of
from graphkb.store.columns import MODES
from graphkb.store.store import Store

LONGEST_DAYS = 31
_MINUTE_MS, _DAY_MS = 60_000, 86_400_000


def correct_visit(
    store: Store, user: str, at: Moment | None, place: str | None, start: Moment | None, end: Moment | None
) -> None:
    """With no visit `at`, add one. Else give that visit the new times, or delete it if there are none."""
    if place is not None and (spot := find_place(store, place))["user"] != user:
        raise GraphkbError(f"the place {place!r} is not one of {user}'s")
    visits = store.graph.read("ingest/corrections/visits", user=user)
    if not visits:
        raise GraphkbError(f"{user} has no visits to put right")
    said: Row = {}
    since, until = (None if each is None else _instant(each, visits) for each in (start, end))
    if at is not None:
        spot = _under_way("visit", user, at, visits, [each for each in visits if place in (None, each["place"])])
        said = {"was_start": spot["start"], "was_end": spot["end"], "utc_offset_min": spot["utc_offset_min"]}
    if since is not None or until is not None:
        since, until = said["was_start"] if since is None else since, said["was_end"] if until is None else until
        _check_span(store, user, since, until, visits)
        spot = spot if at is not None or place is not None else _where_fixes_are(store, user, since, until)
        clock = clock_at(spot["lat"], spot["lon"], since / 1000, None)
        said = {"utc_offset_min": offset_on(clock, since / 1000)} | said | {"start": since, "end": until}
    keep(store, user, "add" if at is None else "retime" if "start" in said else "delete", said | spot_of(spot))


def correct_mode(store: Store, user: str, at: Moment, mode: str, route: bool) -> None:
    """Set the mode of the leg that is under way at a moment, or of all such legs between its two places."""
    said: Row = {"value": one_of("mode", mode.lower(), MODES[:-1])}
    legs = store.graph.read("ingest/corrections/legs", user=user)
    leg = _under_way("leg", user, at, legs, legs)
    if not route:
        keep(store, user, "mode", said | {name: leg[name] for name in ("start", "end", "utc_offset_min")})
        return
    if None in (leg["origin"], leg["destination"]):
        raise GraphkbError("that trip does not lead from one known place to another, so it has no route")
    first, second = (spot_of(find_place(store, leg[side])) for side in ("origin", "destination"))
    keep(store, user, "route", said | first | {"was": leg["mode"], "other": second["location"]})


def _instant(moment: Moment, spans: Sequence[Row]) -> int:
    """In milliseconds. A time with no zone is on the clock of the nearest visit or leg."""
    typed = typed_time(moment)
    if typed.tzinfo is None:
        local = typed.replace(tzinfo=UTC).timestamp() * 1000

        def away(span: Row) -> float:
            moment = local - _MINUTE_MS * span["utc_offset_min"]
            return float(max(span["start"] - moment, moment - span["end"]))

        near = min(spans, key=away)
        typed = typed.replace(tzinfo=clock_at(near["lat"], near["lon"], near["start"] / 1000, near["utc_offset_min"]))
    return round(typed.timestamp() * 1000)


def _under_way(what: str, user: str, at: Moment, spans: Sequence[Row], among: Sequence[Row]) -> Row:
    """People type whole minutes, so one that begins within that minute counts too."""
    moment = _instant(at, spans) if spans else 0
    last = moment + (999 if moment % _MINUTE_MS else _MINUTE_MS - 1)
    if not (found := [each for each in among if each["start"] <= last and each["end"] >= moment]):
        raise GraphkbError(f"{user} has no {what} at {at}; `{'visits' if what == 'visit' else 'trips'}` lists them")
    return found[-1]


def _check_span(store: Store, user: str, since: int, until: int, visits: Sequence[Row]) -> None:
    if not 0 < until - since <= LONGEST_DAYS * _DAY_MS:
        raise GraphkbError(f"a visit ends after it starts, and within {LONGEST_DAYS} days")
    near = min(visits, key=lambda visit: max(visit["start"] - until, since - visit["end"]))
    if max(near["start"] - until, since - near["end"]) >= 6 * _DAY_MS or until > datetime.now(UTC).timestamp() * 1000:
        raise GraphkbError(f"that time is yet to come, or about a week or more from all of {user}'s visits")
    if not is_consented(store, user, since, until, near["utc_offset_min"]):
        raise GraphkbError(f"that time is outside the consent window of {user}")


def _where_fixes_are(store: Store, user: str, since: int, until: int) -> Row:
    seconds, points = records_of(store, user)
    if not len(then := points[(seconds >= since / 1000) & (seconds <= until / 1000)]):
        raise GraphkbError(f"no fix shows where {user} was then, so name the place")
    (lat,), (lon,) = to_degrees(np.median(then, axis=0)[None])
    return {"lat": round(float(lat), 7), "lon": round(float(lon), 7), "venue_key": None}
