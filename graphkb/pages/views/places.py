"""The pages about places, and the lists of visits, trips, check-ins and fixes behind them."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, datetime, time, timedelta

import polars as pl

from graphkb.core.errors import GraphkbError, NotFound
from graphkb.core.types import Row
from graphkb.core.zones import clock_at
from graphkb.pages import charts, maps
from graphkb.pages.listing import Listing, Question, page_of
from graphkb.pages.posts import listed_posts
from graphkb.pages.scope import Scope
from graphkb.pages.views.corrections import made
from graphkb.store.fixes import read_fixes
from graphkb.store.maps import map_credit

_MOST_MAPPED, _MOST_DRAWINGS, _MOST_STREETS = 500, 5, 6000
_NEAR_M = 1500


def chosen_visits(scope: Scope) -> Question:
    """Return the first steps of a query about a scope's visits."""
    place, hour = scope.arguments.get("place"), scope.number("hour", 0, 23)
    question = Question(
        scope, [f"pages/visits/from/{'place' if place else 'users'}", "pages/visits/only/period"], {"place": place}
    )
    if hour is None:
        return question
    return question.then("pages/visits/only/hour", {"hour": hour, "weekday": scope.number("weekday", 1, 7) or 1})


def listed_visits(scope: Scope, name: str = "page", size: int = 25) -> Listing:
    """Return one page of a scope's visits, with their times on the local clock."""
    listing = chosen_visits(scope).then("pages/visits/to/page").page(name, size)
    return replace(
        listing, rows=[_on_clock(row, row["lat"], row["lon"], row["utc_offset_min"]) for row in listing.rows]
    )


def listed_trips(scope: Scope, size: int = 25, lines: bool = False, name: str = "page") -> Listing:
    """Return one page of a scope's trips, with their times on the clock where each starts."""
    values = {name: scope.arguments.get(name) for name in ("mode", "place")} | {"lines": lines}
    listing = Question(scope, ["pages/trips/from/users", "pages/trips/to/page"], values).page(name, size)
    rows = []
    for row in listing.rows:
        lat, lon = next((point for leg in row["legs"] for point in leg["line"] or ()), (0, 0))
        rows.append(_on_clock(row, lat, lon, row["utc_offset_min"]))
    return replace(listing, rows=rows)


def _on_clock(row: Row, lat: float, lon: float, offset_min: int | None) -> Row:
    clock = clock_at(lat, lon, row["start"], offset_min)
    times = {name: datetime.fromtimestamp(row[name], clock).replace(tzinfo=None) for name in ("start", "end")}
    return row | times | {"seconds": row["end"] - row["start"], "seconds_since": row["start"], "clock": clock}


def whereabouts(scope: Scope) -> Row:
    """Return where the hours of the week are spent."""
    question = chosen_visits(scope.but({})).then("pages/visits/to/spans")
    spans: dict[str, list[charts.Span]] = defaultdict(list)
    for row in question.rows() + Question(scope, ["pages/trips/from/users", "pages/trips/to/spans"]).rows():
        spans[row["user"]] += row["spans"]
    return _week(scope, list(spans.values())) | {"cypher": question.shown}


def _week(scope: Scope, people: Sequence[Sequence[charts.Span]]) -> Row:
    return {"grid": charts.week_of_whereabouts(people, scope.period), "checkins": charts.week_of_checkins(people)}


def places_section(scope: Scope, size: int = 10) -> Row:
    """Return a scope's places as a list, on a map, and by frequency and intensity."""
    question = chosen_visits(scope.but({})).then("pages/visits/to/places")
    mapped = question.page("map_page", _MOST_MAPPED)
    alone = len(scope.users) == 1
    shown = [
        place
        | {
            "label": place["caption"] if alone else None,
            "name": place["caption"] if alone else f"{place['user']}: {place['caption']}",
        }
        for place in mapped.rows
    ]
    return {
        "list": question.page("places_page", size) if scope.served else mapped,
        "mapped": mapped,
        "map": map_of(scope, shown),
        "space": charts.feature_space(shown) if any(place["hours"] for place in shown) else None,
    }


def map_of(scope: Scope, places: Sequence[Row], lines: Sequence[Row] = ()) -> Row:
    """Return what a map needs. Places have a `name`, and a `label` if that is always shown."""
    home, regions = scope.store.home, maps.regions(places)
    names = [each[0].get("locality") or f"{each[0]['lat']:.2f}°, {each[0]['lon']:.2f}°" for each in regions]
    if not scope.served:
        drawn = [
            maps.drawing(home, each) | {"name": name}
            for name, each in zip(names, regions[:_MOST_DRAWINGS], strict=False)
        ]
        return {"drawings": drawn, "left": [len(each) for each in regions[_MOST_DRAWINGS:]]}
    dots = [
        {name: place[name] for name in ("lat", "lon", "name", "role", "importance")}
        | {"region": number, "href": scope.address("place", {"place": place["place"], "user": place["user"]})}
        for number, region in enumerate(regions)
        for place in region
    ]
    return {
        "dots": dots,
        "lines": lines,
        "regions": list(zip(names, map(len, regions), strict=True)),
        "streets": scope.has_map,
        "credited": map_credit(home) is not None,
    }


def places(scope: Scope) -> Row:
    """The places of a person or of many."""
    return {"title": "Places", "places": places_section(scope, 25)}


def stored_place(scope: Scope, id: str) -> Row:
    """Return a place with its totals of all of the time."""
    whole = scope.but({"place": id, "since": None, "until": None})
    if not (found := chosen_visits(whole).then("pages/visits/to/places").page("map_page", 1).rows):
        raise NotFound("there is no such place; it may have been merged with another, or be ignored")
    return found[0]


def place(scope: Scope) -> Row:
    """One place, with its visits and what was written there."""
    found = stored_place(scope, scope.given("place"))
    others = Question(scope, ["pages/nearby"], {"place": found["place"]}).rows()
    near = [each | {"user": found["user"], "importance": 0} for each in others[:6] if each["distance_m"] < _NEAR_M]
    return {
        "title": found["caption"],
        "place": found,
        "map": map_of(scope, [each | {"name": each["caption"]} for each in (found | {"importance": 1}, *near)]),
        "visits": listed_visits(scope, "visits_page", 10),
        "week": _week(scope, [row["spans"] for row in chosen_visits(scope).then("pages/visits/to/spans").rows()]),
        "posts": listed_posts(scope, 10),
        "others": others,
        "trips": listed_trips(
            replace(scope, arguments={**scope.arguments, "user": found["user"]}), 5, name="trips_page"
        ),
        "corrections": made(scope.but({"user": found["user"]}), lambda row: found["place"] in row["ids"]),
    }


def visits(scope: Scope) -> Row:
    """Visits, also those to one place or of one hour of the week."""
    return {"title": "Visits", "visits": listed_visits(scope)}


def trips(scope: Scope) -> Row:
    """Trips, also those with a leg of one mode."""
    return {"title": "Trips", "trips": listed_trips(scope)}


def checkins(scope: Scope) -> Row:
    """Check-ins, as they were loaded."""
    return {"title": "Check-ins", "checkins": Question(scope, ["pages/checkins"]).page()}


def fixes(scope: Scope) -> Row:
    """A person's fixes between two moments, or on some days in UTC."""
    since, until = (datetime.combine(day, time(), UTC) for day in scope.period)
    rows = read_fixes(scope.store.home, scope.person()).filter(
        pl.col("time").is_between(since, until + timedelta(1), "left")
    )
    if (start := scope.number("start", 0, 10**11)) is not None:
        rows = rows.filter(pl.col("time").dt.epoch("s").is_between(start, scope.number("end", 0, 10**11) or start))
    listing = page_of(scope, range(len(rows)), "page", 100)
    return {"title": "Fixes", "fixes": replace(listing, rows=rows.slice(listing.skip, listing.size).to_dicts())}


def streets(scope: Scope) -> list[Row]:
    """The streets in the `box` that a map shows."""
    try:
        west, south, east, north = map(float, scope.given("box").split(","))
    except ValueError:
        raise GraphkbError("a box is its west, south, east and north") from None
    return maps.streets(scope.store.home, (west, south, east, north), _MOST_STREETS)
