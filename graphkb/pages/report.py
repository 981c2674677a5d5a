"""The report: the page of a person or of the cohort as one file, with examples in the place of links."""

from itertools import groupby

from graphkb.core.types import Row
from graphkb.pages import sections
from graphkb.pages.listing import Question
from graphkb.pages.posts import cards
from graphkb.pages.rendering import render
from graphkb.pages.scope import Scope
from graphkb.pages.views import people
from graphkb.pages.views.places import places_section, whereabouts
from graphkb.store.store import Store

_MOST_WITH_INTERESTS = 200


def report(store: Store, user: str | None) -> str:
    """For one person, or for everyone; a cohort of one is that person."""
    users = store.users(user)
    alone = len(users) == 1
    scope = Scope(store, "", {"user": users[0]} if alone else {}, served=False)
    values = people.person(scope) if alone else _cohort(scope)
    stored = store.graph.read(
        "read/specific_interests",
        users=users[:_MOST_WITH_INTERESTS],
        top=12 if alone else 5,
        examples=3 if alone else 1,
    )
    for row in stored:
        about = scope.but({row["kind"]: row["term"]})
        row["examples"] = cards(about, list(dict.fromkeys(post["key"] for post in row["examples"])))
    specific = {name: list(rows) for name, rows in groupby(stored, key=lambda row: row["user"])}
    if alone:
        values["interests"].rows[:] = stored
    evidence = {row["topic"]: row["keys"] for row in Question(scope, ["pages/posts/evidence"], {"top": 3}).rows()}
    for row in values["topics"].rows:
        topic = {"topic": row["topic"]}
        row["examples"] = [post | topic for post in cards(scope.but(topic), evidence.get(row["topic"], []))]
    left_out = max(0, len(users) - _MOST_WITH_INTERESTS)
    return render("person" if alone else "cohort", scope, values | {"specific": specific, "left_out": left_out})


def _cohort(scope: Scope) -> Row:
    """A file cannot lead to each person's page, so it has these parts for everyone."""
    values = people.cohort(scope)
    return values | {
        "posting": sections.posting(scope),
        "whereabouts": whereabouts(scope),
        "network": sections.network(scope, values["topics"]),
        "themes": sections.themes(scope),
        "places": places_section(scope),
        "similar": Question(scope, ["pages/similar"]).page("similar_page", 12),
    }
