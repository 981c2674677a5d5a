"""The parts about posts that several pages have."""

from collections.abc import Sequence
from dataclasses import replace

import polars as pl

from graphkb.core.types import Row
from graphkb.pages import charts
from graphkb.pages.activity import LABELLED, MEASURES, Activity
from graphkb.pages.listing import Listing, Question, page_of
from graphkb.pages.posts import chosen_posts, count_posts
from graphkb.pages.scope import Scope
from graphkb.read.changes import CHANGES, Changes
from graphkb.read.interests import STORED_INTERESTS
from graphkb.read.selection import Selection, hours_in
from graphkb.read.themes import themes as stored_themes
from graphkb.store.facts import has_facts

COLOURED = 8
"""So many topics have a colour."""
_DRAWN = _CHANGED = 6
_ENTITIES_A_THEME, _WORDS_A_THEME = 4, 7


def overview(scope: Scope, activity: Activity) -> Row:
    """Return the totals, the topics, and both over time."""
    names = [row["topic"] for row in activity.topics]
    topics = page_of(scope, activity.topics, "topics_page", COLOURED if scope.served else 100, activity.question.shown)
    drawn = [row["topic"] for row in topics.rows[:COLOURED]]
    calendar, posts = activity.calendar, activity.posts
    return {
        "totals": activity.totals,
        "colours": {topic: f"c{at}" for at, topic in enumerate(names[:COLOURED])},
        "topics": topics,
        "most": max((row["posts"] for row in activity.topics), default=0),
        "unlabelled": int(posts.filter(pl.col("name").is_null())["amount"].sum()),
        "calendar": calendar,
        "coverage": coverage(activity, activity.rows),
        "trends": {topic: calendar.series(posts.filter(name=topic), LABELLED) for topic in drawn if calendar},
    }


def coverage(activity: Activity, rows: pl.DataFrame) -> dict[str, list[float]]:
    """Return the `posts`, `actions`, `hours`, `observed` hours and `checkins` of some rows, for each period."""
    calendar = activity.calendar
    return {
        name: calendar.series(rows, MEASURES[name]) if calendar else []
        for name in ("posts", "actions", "hours", "observed", "checkins")
    }


def all_interests(scope: Scope) -> Question:
    """Return the query for the interests of a scope's person."""
    return Question(scope, ["pages/interests"], {"user": scope.person()})


def changes(scope: Scope) -> Row | None:
    """Return what is new, rising and fading `since` the period began, or else in the last quarter of posting days."""
    if not has_facts(scope.store.home, user := scope.person()):
        return None
    interests = all_interests(scope).page("none", STORED_INTERESTS).rows
    if not interests:
        return None
    found = Changes(scope.store, user, (row["term"] for row in interests), Selection().posts(scope.store, user))
    days = found.days.filter(found.days <= scope.period[1])
    if days.is_empty():
        return None
    since = scope.day("since") or days[len(days) * 3 // 4]
    changed = {(term, kind): change for term, kind, change in found.between(since, days[-1]).iter_rows()}
    lists = {
        name: [row for row in interests if changed.get((row["term"], row["kind"])) == name][:_CHANGED]
        for name in CHANGES
    }
    return {"since": since, "lists": lists} if any(lists.values()) else None


def interests(scope: Scope) -> Listing:
    """Return a person's interests, with their posts in the period."""
    listing = all_interests(scope).page("interests_page", 12)
    for row in listing.rows if scope.has_period else ():
        row["posts"] = count_posts(scope.but({row["kind"]: row["term"]}))
    return listing


def posting(scope: Scope) -> Row:
    """Return the posts by hour of the week."""
    question = chosen_posts(scope.but({})).then("pages/posts/to/week")
    rows = question.rows()
    utc = sum(row["posts"] for row in rows if not row["local"])
    return {"grid": charts.week_of_posts(rows), "utc": utc, "cypher": question.shown}


def network(scope: Scope, topics: Listing) -> Row | None:
    """Return the first topics with the words that set each apart."""
    names, question = (
        [row["topic"] for row in topics.rows[:_DRAWN]],
        chosen_posts(scope.but({})).then("pages/posts/only/readable"),
    )
    question = question.then(
        "pages/posts/to/words", {"topics": names, "top": 40, "limit": 2500 if scope.served else 20_000}
    )
    drawn = charts.network(question.rows(), names) if names else None
    return drawn and drawn | {"cypher": question.shown}


def ties(scope: Scope) -> Listing:
    """Return who addresses whom, where either is one of the scope's people."""
    steps = ["pages/posts/from/ties", *["pages/posts/only/period"] * scope.has_period, "pages/posts/to/ties"]
    return Question(scope, steps).page("ties_page", 8 if scope.served else 12)


def themes(scope: Scope) -> Listing:
    """Return the period's largest themes, each part with the number of the theme's posts that have it."""
    stored = stored_themes(scope.store, scope.viewer, scope.users)
    if scope.has_period:
        alive = chosen_posts(scope.but({})).then("pages/posts/to/themes").rows()
        wanted = {tuple(row.values()) for row in alive}
        stored = [theme for theme in stored if (theme["user"], theme["context"], theme["rank"]) in wanted]
    # Contexts that share a facet often find the same theme.
    rows, seen = [], set[tuple[str, object]]()
    for theme in sorted(stored, key=lambda theme: (-theme["posts"], theme["user"])):
        words = [term["term"] for term in theme["terms"] if term["facet"] == "concept"]
        signs = {(theme["user"], sign) for sign in (frozenset(words[:2]), *theme["name"].split(", ")[:2])}
        if seen.isdisjoint(signs):
            rows.append(theme)
            seen |= signs
    if len(scope.users) > 1:
        firsts = {theme["user"]: theme for theme in reversed(rows)}
        rows.sort(key=lambda theme: firsts[theme["user"]] is not theme)
    listing = page_of(scope, rows, "themes_page", 4 if scope.served else 8)
    supported = [_supported(scope, theme) for theme in listing.rows]
    return replace(listing, rows=supported, cypher=supported[0]["cypher"] if supported else None)


def _supported(scope: Scope, theme: Row) -> Row:
    terms: Sequence[Row] = sorted(theme["terms"], key=lambda term: -term["weight"])
    names = {term["term"].lstrip("#@").casefold() for term in terms if term["facet"] != "concept"}
    words = [term["term"] for term in terms if term["facet"] == "concept" and term["term"] not in names][
        :_WORDS_A_THEME
    ]
    entities = [f"{term['facet']}:{term['term']}" for term in terms if term["facet"] != "concept"][:_ENTITIES_A_THEME]
    named = {"user": theme["user"], "context": theme["context"], "theme": theme["rank"]}
    question = chosen_posts(scope.but(named)).then("pages/posts/to/support", {"words": words, "entities": entities})
    (found,) = question.rows()
    having, hours = dict(found["terms"]), dict(found["hours"])
    parts = [
        *(
            (f"{span.replace('-', '–')} h", "hours", span, sum(hours.get(hour, 0) for hour in hours_in(span)))
            for span in theme["hours"] or ()
        ),
        *((key.partition(":")[2], "entity", key, having.get(key)) for key in entities),
        *((word, "word", word, having.get(word)) for word in words),
    ]
    shown = {"posts": found["posts"], "parts": [part for part in parts if part[-1]], "cypher": question.shown}
    return (
        theme | shown | {"named": named, "example": None if scope.has_period else next(iter(theme["examples"]), None)}
    )
