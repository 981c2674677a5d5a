"""The report: the page of a person, a group or the cohort as one file, with examples in the place of links."""

from collections import Counter, defaultdict

from graphkb.core.types import Row
from graphkb.pages import sections
from graphkb.pages.listing import Listing, Question, page_of
from graphkb.pages.posts import cards, chosen_posts
from graphkb.pages.rendering import render
from graphkb.pages.scope import Scope
from graphkb.pages.views import people
from graphkb.pages.views.places import places_section, whereabouts
from graphkb.read.interests import STORED_INTERESTS, Interests
from graphkb.read.selection import Selection
from graphkb.read.viewer import Viewer

_MOST_WITH_INTERESTS = 200
_SHOWN_INTERESTS, _EXAMPLES, _CANDIDATES = 12, 3, 100


def report(chosen: Scope, viewer: Viewer) -> str:
    """Return the report on a scope's people and period. A cohort of one is that person."""
    users, given = chosen.users, chosen.arguments
    alone = len(users) == 1
    arguments = {name: given[name] for name in ("since", "until", "topics") if name in given} | (
        {"user": users[0]} if alone else {}
    )
    among = users if "attribute" in given and "user" not in given else None
    scope = Scope(chosen.store, viewer, "", arguments, served=False, among=among)
    values = people.person(scope) if alone else _cohort(scope)
    selection = Selection(scope.day("since"), scope.day("until"), viewer=viewer)
    first = Interests(scope.store, users[:_MOST_WITH_INTERESTS], selection)
    specific = first.specific(_SHOWN_INTERESTS, _EXAMPLES) if alone else first.specific(5, 1)
    for row in (row for rows in specific.values() for row in rows):
        about = scope.but({row["kind"]: row["term"]})
        row["examples"] = cards(about, list(dict.fromkeys(post["key"] for post in row["examples"])))
    if scope.has_period:
        # What is stored is about all of the time.
        values["similar"] = page_of(scope, [], "similar_page")
        values["interests"] = _interests_of_period(scope, selection)
    if alone:
        values["interests"].rows[:] = specific[users[0]]
    for row in values["topics"].rows:
        row["examples"] = _clearest(scope, row["topic"])
    values["specific"] = {user: specific[user] for user in users if specific.get(user)}
    values["left_out"] = max(0, len(users) - _MOST_WITH_INTERESTS)
    return render("person" if alone else "cohort", scope, values)


def _interests_of_period(scope: Scope, selection: Selection) -> Listing:
    """One person's interests; or the articles that matter most to most people, as in `pages/common_interests`."""
    found = Interests(scope.store, scope.users, selection).specific(STORED_INTERESTS, 0)
    rows = [row for some in found.values() for row in some]
    if len(found) > 1:
        articles, weights = [row for row in rows if row["kind"] == "article"], defaultdict[str, float](float)
        for row in articles:
            weights[row["term"]] += row["weight"]
        holders = Counter(row["term"] for row in articles)
        rows = [
            {"term": term, "people": holders[term]} for term in sorted(weights, key=lambda term: (-weights[term], term))
        ]
    return page_of(scope, rows, "interests_page", _SHOWN_INTERESTS)


def _clearest(scope: Scope, topic: str) -> list[Row]:
    """The posts that speak most clearly for a topic. No two start alike."""
    about = scope.but({"topic": topic})
    question = chosen_posts(about).then("pages/posts/only/readable").then("pages/posts/to/page", {"clearest": True})
    keys: dict[str, str] = {}
    for post in question.page(size=_CANDIDATES).rows:
        keys.setdefault(post["text"][:30], post["key"])
    return [post | {"topic": topic} for post in cards(about, list(keys.values())[:_EXAMPLES])]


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
