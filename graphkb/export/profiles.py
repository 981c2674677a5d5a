"""What an export says of each person, as far as its viewer may see. Every export format starts from here."""

import json
import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from graphkb.core.progress import counted
from graphkb.core.types import Row
from graphkb.export.geodata import line_wkt
from graphkb.read import tables
from graphkb.read.interests import Interests
from graphkb.read.selection import Selection
from graphkb.read.themes import quoted
from graphkb.read.themes import themes as stored_themes
from graphkb.read.viewer import OWNER, Viewer
from graphkb.stages.profiles.nameable import NameablePages
from graphkb.store.columns import Sensitivity, sensitivity_of_terms
from graphkb.store.store import Store
from graphkb.text.ordinary import ordinary_words
from graphkb.text.words import stop_words, tokens

COARSE_DEGREES = 0.1
"""About 11 km from north to south."""
TOP_CATEGORIES = TOP_INTERESTS = 25
TOP_THEMES = 3
EVIDENCE_POSTS = 3


@dataclass(frozen=True)
class Profile:
    """All that an export may say of one person."""

    user: str
    attributes: Row
    has_posts: bool
    accounts: list[Row]
    settings: dict[str, Row]
    """Of each stage."""
    topics: list[Row]
    categories: list[Row]
    interests: list[Row]
    """Articles, phrases and gathering categories. The `term` of one that is `hashed` is no page's title."""
    evidence: list[Row]
    places: list[Row]
    legs: list[Row]
    """Of trips, each with its line as `wkt`."""
    themes: list[Row]


def coarse(lat: float, lon: float) -> tuple[float, float]:
    """The centre of a cell that is at least 10 km each way, at any latitude."""
    row = min(math.floor(lat / COARSE_DEGREES), round(90 / COARSE_DEGREES) - 1)
    poleward = max(abs(row), abs(row + 1)) * COARSE_DEGREES
    cells = max(1, math.floor(360 / COARSE_DEGREES * math.cos(math.radians(poleward))))
    column = math.floor((lon + 180) / 360 * cells) % cells
    return round((row + 0.5) * COARSE_DEGREES, 2), round((column + 0.5) * 360 / cells - 180, 2)


def profiles(store: Store, selection: Selection, users: Sequence[str]) -> list[Profile]:
    """Return the profiles of users whose analysis is up to date. Those of a period have interests alone."""
    viewer, whole = selection.viewer, list(users) * (selection.since is selection.until is None)
    graph, exact, texts = store.graph, viewer.sees(Sensitivity.EXACT_PLACE), viewer.sees(Sensitivity.TEXT)
    names = {user: viewer.value(Sensitivity.PERSON, user) for user in users}
    viewer.note_withheld(store, users, "the exported interests and their categories")
    found = Interests(store, users, selection)
    categories, interests = found.categories(), found.specific(2 * TOP_INTERESTS, EVIDENCE_POSTS * texts)
    pages = NameablePages(
        store,
        [row for each in (interests, categories) for rows in each.values() for row in rows],
        exact or viewer.local_interests,
    )
    topics = found.topics()
    evidence = _by_user(
        graph.read("read/evidence", users=whole, top=EVIDENCE_POSTS, quoted=viewer.quoted) if texts else []
    )
    places = _by_user(_places(store, viewer, whole))
    trips = tables.trips(store, viewer, whole, lines=True) if exact else None
    legs = _by_user([] if trips is None else trips.with_columns(wkt=line_wkt()).drop("line").to_dicts())
    themes = _by_user([theme for theme in stored_themes(store, viewer, whole) if theme["rank"] <= TOP_THEMES])
    venues = _by_user([] if exact else graph.read("read/venues", users=users))
    attributes = {row.pop("user"): row for row in viewer.attributes_of(store).to_dicts()}
    about = {row["user"]: row for row in graph.read("read/provenance", users=users)}
    people = [
        Profile(
            name,
            attributes[name],
            about[user]["posts"] > 0,
            [] if viewer.pseudonyms else sorted(about[user]["accounts"], key=lambda account: account["key"]),
            {analysis["stage"]: json.loads(analysis["settings"]) for analysis in about[user]["analyses"]},
            topics[user],
            pages.shown(categories[user], venues[user])[:TOP_CATEGORIES],
            [_interest(viewer, row) for row in pages.shown(interests[user], venues[user])[:TOP_INTERESTS]],
            evidence[user],
            places[name],
            legs[name],
            _themes(store, viewer, user, themes[user], venues[user]),
        )
        for user, name in names.items()
    ]
    kept = {user: pages.shown(interests[user][:TOP_INTERESTS], venues[user]) for user in users}
    if left_out := sum(len(interests[user][:TOP_INTERESTS]) - len(kept[user]) for user in users):
        store.reporter.note(
            f"Left out {counted(left_out, 'interest')} that may be local places; --local-interests includes them."
        )
    # In the order of their real names, people could be told by their rank.
    return sorted(people, key=lambda person: person.user)


def _by_user(rows: Sequence[Row]) -> defaultdict[str, list[Row]]:
    grouped = defaultdict(list)
    for row in rows:
        grouped[row["user"]].append(row)
    return grouped


def _interest(viewer: Viewer, row: Row) -> Row:
    term = viewer.value(Sensitivity.WORD if row["kind"] == "phrase" else Sensitivity.TITLE, row["term"])
    return row if term == row["term"] else row | {"term": term, "hashed": True, "wikidata": None, "categories": []}


def _places(store: Store, viewer: Viewer, users: Sequence[str]) -> list[Row]:
    """Every column is there, and is empty where it may not be seen. A cell stands in for a position."""
    stored = tables.places(store, OWNER, users)
    rows = [dict.fromkeys(stored.columns) | row for row in viewer.table("places", stored).to_dicts()]
    if viewer.sees(Sensitivity.REGION) and not viewer.sees(Sensitivity.EXACT_PLACE):
        for row, position in zip(rows, stored.select("lat", "lon").iter_rows(), strict=True):
            row["lat"], row["lon"] = coarse(*position)
    return rows


def _themes(store: Store, viewer: Viewer, user: str, themes: Sequence[Row], venues: Sequence[Row]) -> list[Row]:
    """Themes are made of a person's own words, among which are their street, their friends and their address.

    People also name the places that they check in at, so those turn up among their words, tags and entities.
    """
    names = [tokens(venue["name"]) for venue in venues]
    telling = {word for name in names for word in (*name, "".join(name))} - stop_words("en")
    ordinary: set[str] = set()
    if themes and not viewer.sees(Sensitivity.WORD):
        words = {term["term"].removeprefix("#") for theme in themes for term in theme["terms"]}
        languages = store.graph.read("read/main_languages", user=user)[0]["languages"]
        ordinary = ordinary_words(words, quoted(store, viewer, user)["texts"], languages)

    def is_shown(facet: str, term: str) -> bool:
        return telling.isdisjoint(tokens(term)) and (
            viewer.sees(sensitivity_of_terms(facet))
            or (facet in ("concept", "hashtag") and term.removeprefix("#") in ordinary)
            or (facet == "location" and viewer.sees(Sensitivity.EXACT_PLACE))
        )

    kept = [
        theme
        | {
            "terms": [
                row | {"term": viewer.value(sensitivity_of_terms(row["facet"]), row["term"])}
                for row in theme["terms"]
                if is_shown(row["facet"], row["term"])
            ]
        }
        for theme in themes
    ]
    return [theme for theme in kept if theme["terms"]]
