"""What an export says of each person, as far as its viewer may see. Every export format starts from here."""

import json
import math
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from graphkb.core.types import Row
from graphkb.export.geodata import line_wkt
from graphkb.read import tables
from graphkb.read.articles import described
from graphkb.read.interests import Interests
from graphkb.read.selection import Selection
from graphkb.read.themes import quoted
from graphkb.read.themes import themes as stored_themes
from graphkb.read.viewer import OWNER, Viewer
from graphkb.stages.links.linker import wiki_language
from graphkb.store.columns import Sensitivity, sensitivity_of_terms
from graphkb.store.status import current_wiki
from graphkb.store.store import Store
from graphkb.text.local_places import article_may_be_local, category_may_be_local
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
    """Articles, and the categories that gather them. The `term` of one that is `hashed` is no page's title."""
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


def profiles(store: Store, viewer: Viewer, users: Sequence[str]) -> list[Profile]:
    """Return the profiles of users whose analysis is up to date."""
    graph, exact, texts = store.graph, viewer.sees(Sensitivity.EXACT_PLACE), viewer.sees(Sensitivity.TEXT)
    names = {user: viewer.value(Sensitivity.PERSON, user) for user in users}
    viewer.note_withheld(store, users, "the exported interests and their categories")
    found = Interests(store, users, Selection(viewer=viewer))
    categories, interests = found.categories(), found.specific(2 * TOP_INTERESTS, EVIDENCE_POSTS * texts)
    pages = _Pages(store, [row for each in (interests, categories) for rows in each.values() for row in rows], exact)
    topics = _by_user(graph.read("read/interests", users=users, layer="Topic"))
    evidence = _by_user(
        graph.read("read/evidence", users=users, top=EVIDENCE_POSTS, quoted=viewer.quoted) if texts else []
    )
    places = _by_user(_places(store, viewer, users))
    trips = tables.trips(store, viewer, users, lines=True) if exact else None
    legs = _by_user([] if trips is None else trips.with_columns(wkt=line_wkt()).drop("line").to_dicts())
    themes = _by_user([theme for theme in stored_themes(store, viewer, users) if theme["rank"] <= TOP_THEMES])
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
    # In the order of their real names, people could be told by their rank.
    return sorted(people, key=lambda person: person.user)


def _by_user(rows: Sequence[Row]) -> defaultdict[str, list[Row]]:
    grouped = defaultdict(list)
    for row in rows:
        grouped[row["user"]].append(row)
    return grouped


def _interest(viewer: Viewer, row: Row) -> Row:
    term = viewer.value(Sensitivity.TITLE, row["term"])
    return row if term == row["term"] else row | {"term": term, "hashed": True, "wikidata": None}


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


class _Pages:
    """Which of the wiki's pages an export may name."""

    def __init__(self, store: Store, rows: Sequence[Row], local_too: bool) -> None:
        self._articles = described(store, (title for row in rows for title in (row["term"], *row.get("articles", ()))))
        language = wiki_language(store, current_wiki(store))
        self._all = local_too
        self._local = {title for title, each in self._articles.items() if article_may_be_local(each, language)}

    def shown(self, rows: Sequence[Row], venues: Sequence[Row]) -> list[Row]:
        """Filter one person's interests or categories, and add each article's `wikidata` id."""
        visited = {_bare(venue["name"]) for venue in venues}
        hidden = self._local | {row["term"] for row in rows if _bare(row["term"]) in visited}
        return [
            row | {"wikidata": self._articles[row["term"]]["wikidata"] if row.get("kind") == "article" else None}
            for row in rows
            if self._all or not (row["term"] in hidden or self._gathers_places(row))
        ]

    def _gathers_places(self, row: Row) -> bool:
        if row.get("kind") == "article":
            return False
        return category_may_be_local(row["term"]) or ("articles" in row and len(set(row["articles"]) - self._local) < 2)


def _bare(name: str) -> tuple[str, ...]:
    """So that `the ritz` is `The Ritz (London)`."""
    return tuple(word for word in tokens(re.split(r" \(|, ", name)[0]) if word != "the")
