"""What an export may show of each person. Every export format starts from here."""

import json
import math
from collections.abc import Sequence
from dataclasses import dataclass

from graphkb.core.types import Row
from graphkb.read import tables
from graphkb.store.store import Store
from graphkb.text.words import stop_words, tokens

COARSE_DEGREES = 0.1
"""About 11 km from north to south."""
TOP_CATEGORIES = 25
TOP_THEMES = 3
EVIDENCE_POSTS = 3


@dataclass(frozen=True)
class PrivacyFilter:
    exact_places: bool = False
    """Positions as found, and the names of places."""
    post_text: bool = False
    """The text of the public posts that speak most clearly for each topic."""


@dataclass(frozen=True)
class Profile:
    user: str
    has_posts: bool
    accounts: list[Row]
    settings: dict[str, Row]
    """Of each stage."""
    topics: list[Row]
    categories: list[Row]
    evidence: list[Row]
    places: list[Row]
    themes: list[Row]


def coarse(lat: float, lon: float) -> tuple[float, float]:
    """The centre of a cell that is at least 10 km each way, at any latitude."""
    row = min(math.floor(lat / COARSE_DEGREES), round(90 / COARSE_DEGREES) - 1)
    poleward = max(abs(row), abs(row + 1)) * COARSE_DEGREES
    cells = max(1, math.floor(360 / COARSE_DEGREES * math.cos(math.radians(poleward))))
    column = math.floor((lon + 180) / 360 * cells) % cells
    return round((row + 0.5) * COARSE_DEGREES, 2), round((column + 0.5) * 360 / cells - 180, 2)


def profiles(store: Store, users: Sequence[str], shown: PrivacyFilter) -> list[Profile]:
    def by_user(rows: Sequence[Row]) -> dict[str, list[Row]]:
        grouped: dict[str, list[Row]] = {user: [] for user in users}
        for row in rows:
            grouped[row["user"]].append(row)
        return grouped

    graph = store.graph
    topics = by_user(graph.read("read/interests", users=users, layer="Topic"))
    categories = by_user(graph.read("read/interests", users=users, layer="Category"))
    evidence = by_user(graph.read("read/evidence", users=users, top=EVIDENCE_POSTS) if shown.post_text else [])
    places = by_user([_place(row, shown) for row in tables.places(store, users).to_dicts()])
    themes = by_user(graph.read("read/themes", users=users))
    venues = by_user([] if shown.exact_places else graph.read("read/venues", users=users))
    about = {row["user"]: row for row in graph.read("read/provenance", users=users)}
    return [
        Profile(
            user,
            about[user]["posts"] > 0,
            sorted(about[user]["accounts"], key=lambda account: account["key"]),
            {analysis["stage"]: json.loads(analysis["settings"]) for analysis in about[user]["analyses"]},
            topics[user],
            categories[user][:TOP_CATEGORIES],
            evidence[user],
            places[user],
            [_theme(theme, venues[user]) for theme in themes[user] if theme["rank"] <= TOP_THEMES],
        )
        for user in users
    ]


def _place(row: Row, shown: PrivacyFilter) -> Row:
    if shown.exact_places:
        return row
    lat, lon = coarse(row["lat"], row["lon"])
    return row | {"lat": lat, "lon": lon, "name": None}


def _theme(theme: Row, venues: list[Row]) -> Row:
    """People name the places that they check in at, so those names turn up among their words, tags and entities."""
    names = [tokens(venue["name"]) for venue in venues]
    telling = {word for name in names for word in (*name, "".join(name))} - stop_words("en")
    return theme | {"terms": [term for term in theme["terms"] if telling.isdisjoint(tokens(term["term"]))]}
