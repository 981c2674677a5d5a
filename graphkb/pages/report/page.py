"""Gathering what the report shows, and filling in its template."""

import base64
import hashlib
from collections import Counter
from collections.abc import Sequence
from datetime import UTC, datetime
from importlib import resources
from itertools import groupby
from typing import Any

import jinja2
from markupsafe import Markup

from graphkb.core.credit import MAP_CREDIT
from graphkb.core.progress import counted
from graphkb.core.types import Row
from graphkb.pages.report import charts, maps
from graphkb.read import tables
from graphkb.read.themes import themes
from graphkb.store.store import Store

TOPICS = 8
INTERESTS = 12
MOST_PEOPLE = 200
MOST_PLACES = 400


def report(store: Store, user: str | None) -> str:
    """For one person, or for everyone; a cohort of one is that person."""
    graph, users = store.graph, store.users(user)
    alone = len(users) == 1
    interests = graph.read("read/interests", users=users, layer="Topic")
    weights: Counter[str] = Counter()
    posts: Counter[str] = Counter()
    for row in interests:
        weights[row["term"]] += row["weight"]
        posts[row["term"]] += row["posts"]
    topics = [topic for topic, _ in weights.most_common(TOPICS)]
    evidence = graph.read("pages/report/evidence", users=users, top=3)
    places = tables.places(store, users).sort("importance", "intensity_s", descending=True, maintain_order=True)
    shown = [place | {"label": _label(place, alone)} for place in places.head(MOST_PLACES).to_dicts()]
    week = graph.read("pages/report/week", users=users)
    counts = [row for row in graph.read("catalogue/people") if user in (None, row["user"])]
    specific = graph.read(
        "read/specific_interests", users=users[:MOST_PEOPLE], top=INTERESTS if alone else 5, examples=3 if alone else 1
    )
    values: dict[str, Any] = {
        "specific": {name: list(rows) for name, rows in groupby(specific, key=lambda row: row["user"])},
        "title": users[0] if alone else counted(len(users), "person", "people"),
        "alone": alone,
        "totals": {name: sum(row[name] for row in counts) for name in ("posts", "fixes", "checkins", "visits")}
        | {"places": len(places)},
        "colour": lambda topic: f"c{topics.index(topic)}" if topic in topics else "other",
        "interests": [
            {
                "topic": topic,
                "weight": weights[topic] / weights[topics[0]],
                "posts": posts[topic],
                "evidence": [row for row in evidence if row["topic"] == topic],
            }
            for topic in topics
        ],
        "people": [] if alone else _people(users[:MOST_PEOPLE], interests),
        "more_people": max(0, len(users) - MOST_PEOPLE),
        "timeline": charts.timeline(graph.read("pages/report/days", users=users), topics[:6]),
        "network": charts.network(
            graph.read("pages/report/topic_words", users=users, topics=topics[:6], top=40), topics[:6]
        ),
        "themes": _themes(themes(store, users[:MOST_PEOPLE]), alone),
        "places": shown,
        "map_credit": MAP_CREDIT if places["osm"].is_not_null().any() else None,
        "maps": maps.maps(shown),
        "space": charts.feature_space(shown) if shown else None,
        "posting": charts.week_of_posts(week),
        "some_utc": not all(row["local"] for row in week),
        "away": charts.week_away(tables.visits(store, users[:MOST_PEOPLE])),
        "similar": _similar(graph.read("pages/report/similar", users=users), alone),
    }
    return _render(values)


def _label(place: Row, alone: bool) -> str | None:
    name: str | None = place["name"] or place["role"]
    return name if alone or not place["role"] else None


def _people(users: Sequence[str], interests: Sequence[Row]) -> list[Row]:
    own: dict[str, list[Row]] = {user: [] for user in users}
    for row in interests:
        own.get(row["user"], []).append(row)
    return [
        {"user": user, "topics": [(row["term"], row["weight"] / sum(each["weight"] for each in rows)) for row in rows]}
        for user, rows in own.items()
        if rows
    ]


def _themes(themes: Sequence[Row], alone: bool) -> list[Row]:
    """A person's first three in each context, or the largest theme of each of some people."""
    if alone:
        # Contexts that share a facet often find the same theme.
        distinct: dict[frozenset[str], Row] = {}
        for theme in themes:
            if theme["rank"] <= 3:
                distinct.setdefault(frozenset(term["term"] for term in theme["terms"]), theme)
        return list(distinct.values())
    largest = {theme["user"]: theme for theme in sorted(themes, key=lambda theme: theme["posts"])}
    return sorted(largest.values(), key=lambda theme: (-theme["posts"], theme["user"]))[:8]


def _similar(rows: Sequence[Row], alone: bool) -> list[Row]:
    pairs: dict[frozenset[str], Row] = {}
    for row in rows:
        if row["score"] > 0:
            pairs.setdefault(frozenset((row["user"], row["other"])), row)
    return list(pairs.values())[: 5 if alone else 12]


def _render(values: dict[str, Any]) -> str:
    def part(name: str) -> str:
        return resources.files("graphkb.pages.report").joinpath(name).read_text(encoding="utf-8")

    environment = jinja2.Environment(
        autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.filters["day"] = lambda milliseconds: f"{datetime.fromtimestamp(milliseconds / 1000, UTC):%d %b %Y}"
    environment.filters["spoken"] = lambda name: name.replace("_", " ")
    environment.filters["number"] = "{:,}".format
    script = part("tiles.js")
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    return environment.from_string(part("page.html")).render(
        values, style=Markup(part("page.css")), script=Markup(script), script_hash=digest
    )
