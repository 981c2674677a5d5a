"""One day of one person: a map, and a timeline of visits, trips, posts, and the time that nothing is known of."""

from collections.abc import Iterator, Sequence
from datetime import date, datetime, time, timedelta, tzinfo
from itertools import pairwise

import numpy as np
import polars as pl

from graphkb.core.types import Row
from graphkb.pages import taken_in
from graphkb.pages.activity import Activity
from graphkb.pages.listing import Question
from graphkb.pages.posts import listed_posts
from graphkb.pages.scope import FIRST_DAY, Scope
from graphkb.pages.views.corrections import made
from graphkb.pages.views.places import chosen_visits, listed_trips, listed_visits, map_of
from graphkb.stages.places.assumed import spans_of

_MOST_SPANS, _MOST_CHOICES = 2000, 200
_LEAST_GAP_S = 600


def day(scope: Scope) -> Row:
    """The day is the person's local one."""
    user, _ = scope.person(), scope.given("day")
    chosen = scope.day("day") or FIRST_DAY
    within = scope.but({"since": chosen, "until": chosen})
    visits, trips = listed_visits(within, size=_MOST_SPANS), listed_trips(within, _MOST_SPANS, lines=True)
    posts = listed_posts(within.but({"page": scope.arguments.get("page")}), 50)
    spans: list[Row] = [row | {"what": "visit"} for row in visits.rows] + [row | {"what": "trip"} for row in trips.rows]
    spans.sort(key=lambda span: (span["seconds_since"], span["seconds"]))
    # A day that is left out whole has no visit of its own to tell its clock.
    ever = chosen_visits(scope.but({"since": None, "until": None}))
    known = ever.then("pages/visits/to/places").page("none", _MOST_CHOICES).rows
    clocks = [
        span["clock"] for span in spans or listed_visits(scope.but({"since": None, "until": chosen}), "none", 1).rows
    ]
    omitted = Question(within, ["pages/omissions"]).rows()
    gaps = list(_gaps(spans, omitted, chosen, clocks)) if clocks else []
    events: list[Row] = sorted(
        [*spans, *(gaps if spans or any(gap["what"] == "left-out" for gap in gaps) else ())],
        key=lambda each: each["seconds_since"],
    )
    for event in events:
        event["parts"] = [
            (_share(since, chosen, event["clock"]), _share(until, chosen, event["clock"]), *look)
            for since, until, *look in _parts(event)
        ]
    moments = [{"what": "post", "start": post["local"], "post": post} for post in reversed(posts.rows)]
    for moment in (*moments, *taken_in.runs(within)):
        at = next((at for at, event in enumerate(events) if event["start"] > moment["start"]), len(events))
        events.insert(at, moment | {"left": (moment["start"] - datetime.combine(chosen, time())) / timedelta(1)})
    places = {row["place"]: row | {"name": row["caption"], "importance": 0.7} for row in reversed(visits.rows)}
    days = Activity(scope).ever["day"].to_frame()
    return {
        "title": f"{chosen:%A} {chosen.day} {chosen:%B %Y}",
        "user": user,
        "day": chosen,
        "before": days.filter(pl.col("day") < chosen)["day"].max(),
        "after": days.filter(pl.col("day") > chosen)["day"].min(),
        "events": events,
        "map": map_of(
            scope, list(places.values()), [_drawn(leg) for trip in trips.rows for leg in trip["legs"] if leg["line"]]
        ),
        "lists": {"visits": visits, "trips": trips, "posts": posts},
        "assumes": any("assumed" in look for event in events for *_, look in event.get("parts", ())),
        "noon": datetime.combine(chosen, time(12)),
        "choices": known,
        "corrections": made(within, lambda row: _touches(row["times"], chosen)),
    }


def _gaps(spans: Sequence[Row], omitted: Sequence[Row], day: date, clocks: Sequence[tzinfo]) -> Iterator[Row]:
    """Each is on the clock of what follows it. One that has an omission in it is left out, and not unknown."""
    reached = datetime.combine(day, time(), clocks[0]).timestamp()
    closes = {"seconds_since": datetime.combine(day + timedelta(1), time(), clocks[-1]).timestamp(), "seconds": 0}
    for span in [*spans, closes | {"clock": clocks[-1]}]:
        until, clock = span["seconds_since"], span["clock"]
        own = [each for each in omitted if each["start"] < until and each["end"] > reached]
        # The ways to and from an ignored place are cut short too, which takes minutes.
        edges = [reached, *([max(own[0]["start"], reached), min(own[-1]["end"], until)] if own else ()), until]
        if own:
            edges[1], edges[2] = (
                edge if abs(edge - end) > 3 * _LEAST_GAP_S else end
                for edge, end in ((edges[1], reached), (edges[2], until))
            )
        for what, since, to in zip(("gap", "left-out", "gap"), edges, edges[1:], strict=False):
            if to - since >= (_LEAST_GAP_S if what == "gap" else 60):
                start, end = (datetime.fromtimestamp(each, clock).replace(tzinfo=None) for each in (since, to))
                yield {
                    "what": what,
                    "start": start,
                    "end": end,
                    "seconds_since": since,
                    "seconds": to - since,
                    "clock": clock,
                }
        reached = max(reached, until + span["seconds"])


def _parts(event: Row) -> Iterator[tuple[float, float, str]]:
    """What is drawn of an event, in order: its spans in seconds, each with its classes."""
    start = event["seconds_since"]
    if event["what"] == "trip":
        yield from ((leg["start"], leg["end"], leg["mode"] + " assumed" * leg["assumed"]) for leg in event["legs"])
    elif event["what"] == "visit":
        colour, assumed = event["role"] or "elsewhere", spans_of(event["assumed"], start)
        edges = [start, *(edge for span in assumed for edge in span), start + event["seconds"]]
        for at, (since, until) in enumerate(pairwise(edges)):
            if until > since or not event["seconds"]:
                yield since, until, colour + " assumed" * (at % 2)
    elif event["what"] == "left-out":
        yield start, start + event["seconds"], "left-out"


def _share(seconds: float, day: date, clock: tzinfo) -> float:
    local = datetime.fromtimestamp(seconds, clock).replace(tzinfo=None)
    return min(max((local - datetime.combine(day, time())) / timedelta(1), 0), 1)


def _drawn(leg: Row) -> Row:
    lat, lon = np.array(leg["line"]).T
    return leg | {"line": np.column_stack([lat, np.unwrap(lon, period=360)]).tolist()}


def _touches(times: Sequence[int | None], day: date) -> bool:
    opens = 86_400 * (day - date(1970, 1, 1)).days
    return any(
        start is not None and end is not None and start < opens + 86_400 and end >= opens
        for start, end in (times[:2], times[2:])
    )
