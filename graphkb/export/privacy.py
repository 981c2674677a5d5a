"""The privacy filter: what an export may show of each person. Every export format starts from here."""

import dataclasses
import json
import math
import re
from collections.abc import Sequence
from dataclasses import dataclass

from graphkb.core.errors import GraphkbError
from graphkb.core.types import Row
from graphkb.export.geodata import line_wkt
from graphkb.read import tables
from graphkb.read.articles import described
from graphkb.read.pseudonyms import Pseudonyms
from graphkb.read.themes import quotable_texts
from graphkb.read.themes import themes as stored_themes
from graphkb.stages.links.linker import wiki_language
from graphkb.store.attributes import read_attributes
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
class PrivacyFilter:
    """What an export shows beyond the default."""

    exact_places: bool = False
    """Positions as found, the names, kinds and towns of places, trips, and the interests that may be local places."""
    post_text: bool = False
    """The text of the public posts that speak most clearly for each interest, and all the words and names of themes."""
    attributes: tuple[str, ...] = ()
    """Those of the study's own columns that were named."""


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


def profiles(store: Store, users: Sequence[str], shown: PrivacyFilter, pseudonyms: Pseudonyms | None) -> list[Profile]:
    """Return the profiles of users whose analysis is up to date, filtered, and pseudonymised if that is asked for."""
    if pseudonyms is None:
        return [_without_names(store, person, shown) for person in _filtered(store, users, shown)]
    if shown.exact_places or shown.post_text:
        raise GraphkbError("a pseudonymised export has neither exact places nor posts")
    people = (_pseudonymised(person, pseudonyms) for person in _filtered(store, users, shown))
    return sorted(people, key=lambda person: person.user)


def _without_names(store: Store, person: Profile, shown: PrivacyFilter) -> Profile:
    """Themes are made of a person's own words, among which are their street, their friends and their address."""
    if shown.post_text or not person.themes:
        return person
    words = {term["term"].removeprefix("#") for theme in person.themes for term in theme["terms"]}
    languages = store.graph.read("read/main_languages", user=person.user)[0]["languages"]
    ordinary = ordinary_words(words, quotable_texts(store, person.user), languages)

    def is_shown(term: Row) -> bool:
        if term["facet"] in ("concept", "hashtag"):
            return term["term"].removeprefix("#") in ordinary
        return term["facet"] == "location" and shown.exact_places

    kept = [theme | {"terms": list(filter(is_shown, theme["terms"]))} for theme in person.themes]
    return dataclasses.replace(person, themes=[theme for theme in kept if theme["terms"]])


def _pseudonymised(person: Profile, pseudonyms: Pseudonyms) -> Profile:
    user = pseudonyms.of("u", person.user)
    nowhere = {"user": user, "lat": None, "lon": None, "country": None, "country_code": None}
    places = [place | nowhere | {"place": pseudonyms.of("p", place["place"])} for place in person.places]
    hashed = [
        theme | {"terms": [term | {"term": pseudonyms.of("w", term["term"])} for term in theme["terms"]]}
        for theme in person.themes
    ]
    interests: list[Row] = [
        each | {"term": pseudonyms.of("w", each["term"]), "hashed": True, "wikidata": None, "examples": []}
        for each in person.interests
    ]
    return dataclasses.replace(
        person, user=user, accounts=[], evidence=[], places=places, themes=hashed, interests=interests
    )


class _Pages:
    """Which of the wiki's pages an export may name."""

    def __init__(self, store: Store, rows: Sequence[Row], shown: PrivacyFilter) -> None:
        self._articles = described(store, (title for row in rows for title in (row["term"], *row.get("articles", ()))))
        language = wiki_language(store, current_wiki(store))
        self._all = shown.exact_places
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


def _filtered(store: Store, users: Sequence[str], shown: PrivacyFilter) -> list[Profile]:
    def by_user(rows: Sequence[Row]) -> dict[str, list[Row]]:
        grouped: dict[str, list[Row]] = {user: [] for user in users}
        for row in rows:
            grouped[row["user"]].append(row)
        return grouped

    graph = store.graph
    topics = by_user(graph.read("read/interests", users=users, layer="Topic"))
    categories = by_user(graph.read("read/interests", users=users, layer="Category"))
    examples = EVIDENCE_POSTS * shown.post_text
    interests = by_user(graph.read("read/specific_interests", users=users, top=2 * TOP_INTERESTS, examples=examples))
    pages = _Pages(store, [row for each in (interests, categories) for rows in each.values() for row in rows], shown)
    evidence = by_user(graph.read("read/evidence", users=users, top=EVIDENCE_POSTS) if shown.post_text else [])
    places = by_user([_place(row, shown) for row in tables.places(store, users).to_dicts()])
    trips = tables.trips(store, users if shown.exact_places else [], lines=True)
    legs = by_user(trips.with_columns(wkt=line_wkt()).drop("line").to_dicts())
    themes = by_user(stored_themes(store, users))
    venues = by_user([] if shown.exact_places else graph.read("read/venues", users=users))
    named = read_attributes(graph, shown.attributes).to_dicts() if shown.attributes else []
    attributes = {row.pop("user"): row for row in named}
    about = {row["user"]: row for row in graph.read("read/provenance", users=users)}
    return [
        Profile(
            user,
            attributes.get(user, {}),
            about[user]["posts"] > 0,
            sorted(about[user]["accounts"], key=lambda account: account["key"]),
            {analysis["stage"]: json.loads(analysis["settings"]) for analysis in about[user]["analyses"]},
            topics[user],
            pages.shown(categories[user], venues[user])[:TOP_CATEGORIES],
            pages.shown(interests[user], venues[user])[:TOP_INTERESTS],
            evidence[user],
            places[user],
            legs[user],
            [_theme(theme, venues[user]) for theme in themes[user] if theme["rank"] <= TOP_THEMES],
        )
        for user in users
    ]


def _place(row: Row, shown: PrivacyFilter) -> Row:
    if shown.exact_places:
        return row
    lat, lon = coarse(row["lat"], row["lon"])
    return row | {"lat": lat, "lon": lon} | dict.fromkeys(["name", "named_by", "kind", "osm", "locality"])


def _theme(theme: Row, venues: list[Row]) -> Row:
    """People name the places that they check in at, so those names turn up among their words, tags and entities."""
    names = [tokens(venue["name"]) for venue in venues]
    telling = {word for name in names for word in (*name, "".join(name))} - stop_words("en")
    return theme | {"terms": [term for term in theme["terms"] if telling.isdisjoint(tokens(term["term"]))]}
