"""One day of one person: a map, and a timeline of visits, trips, posts, and the time that nothing is known of."""

from collections.abc import Iterator, Sequence
from datetime import datetime, time, timedelta

import polars as pl

from graphkb.core.types import Row
from graphkb.pages.activity import Activity
from graphkb.pages.posts import listed_posts
from graphkb.pages.scope import FIRST_DAY, Scope
from graphkb.pages.views.places import listed_trips, listed_visits, map_of

_MOST_SPANS = 2000
_LEAST_GAP = timedelta(minutes=10)


def day(scope: Scope) -> Row:
    """The day is the person's local one."""
    user, _ = scope.person(), scope.given("day")
    chosen = scope.day("day") or FIRST_DAY
    within = scope.but({"since": chosen, "until": chosen})
    visits, trips = listed_visits(within, size=_MOST_SPANS), listed_trips(within, _MOST_SPANS, lines=True)
    posts = listed_posts(within.but({"page": scope.arguments.get("page")}), 50)
    opens = datetime.combine(chosen, time())
    spans = [row | {"what": "visit"} for row in visits.rows] + [row | {"what": "trip"} for row in trips.rows]
    spans.sort(key=lambda span: (span["start"], span["end"]))
    events = [
        *spans,
        *_gaps(spans, opens),
        *({"what": "post", "start": post["local"], "end": post["local"], "post": post} for post in posts.rows),
    ]
    for event in events:
        event["left"], event["right"] = (
            min(max((event[name] - opens) / timedelta(1), 0), 1) for name in ("start", "end")
        )
    places = {row["place"]: row | {"name": row["caption"], "importance": 0.7} for row in reversed(visits.rows)}
    known = Activity(scope).ever["day"].to_frame()
    return {
        "title": f"{chosen:%A} {chosen.day} {chosen:%B %Y}",
        "user": user,
        "day": chosen,
        "before": known.filter(pl.col("day") < chosen)["day"].max(),
        "after": known.filter(pl.col("day") > chosen)["day"].min(),
        "events": sorted(events, key=lambda event: (event["start"], event["what"] == "post")),
        "map": map_of(
            scope, list(places.values()), [leg for trip in trips.rows for leg in trip["legs"] if leg["line"]]
        ),
        "lists": {"visits": visits, "trips": trips, "posts": posts},
    }


def _gaps(spans: Sequence[Row], opens: datetime) -> Iterator[Row]:
    """A day that has no location at all is not called a gap."""
    reached, closes = opens, opens + timedelta(1)
    for span in [*spans, {"start": closes, "end": closes}] if spans else ():
        if span["start"] - reached >= _LEAST_GAP:
            yield {
                "what": "gap",
                "start": reached,
                "end": span["start"],
                "seconds": (span["start"] - reached).total_seconds(),
            }
        reached = max(reached, span["end"])
