"""The pages about a topic or an interest, and the lists of posts that every number leads to."""

from dataclasses import replace

import polars as pl

from graphkb.core.errors import NotFound
from graphkb.core.types import Row
from graphkb.pages import sections
from graphkb.pages.activity import LABELLED, MEASURES, Activity, posts_by_day
from graphkb.pages.charts import Calendar
from graphkb.pages.listing import Question, page_of
from graphkb.pages.posts import INTERESTS, NO_PHRASE, cards, chosen_posts, listed_posts, shown_theme, with_cards
from graphkb.pages.scope import Scope
from graphkb.pages.views.places import stored_place
from graphkb.read.interests import STORED_INTERESTS


def stored_subject(scope: Scope, kind: str, name: str) -> Row:
    """Return the `lead` of a topic, an article or a category, and the categories `above` it."""
    if kind != "topic":
        if not (found := Question(scope, ["pages/subject"], {"kind": kind, "title": name}).rows()):
            raise NotFound(f"the wiki has no {kind} {name!r}")
        return found[0]
    for row in scope.store.graph.read("read/topic_tree", codebook=scope.codebook):
        if row["topic"] == name:
            lead = next(("; ".join(each.description) for each in scope.topic_set.topics if each.name == name), None)
            return {"lead": lead, "above": row["anchors"]}
    raise NotFound(f"no post has been labelled with a topic {name!r}")


def topic(scope: Scope) -> Row:
    """Who writes about a topic, when, and what."""
    name, activity = scope.given("topic"), Activity(scope)
    found = stored_subject(scope, "topic", name)
    own = activity.posts.filter(name=name)
    people = own.group_by("user").agg(posts=LABELLED).sort("posts", "user", descending=[True, False])
    calendar = Calendar.of(activity.posts["day"])
    return found | {
        "title": name.replace("_", " "),
        "kind": "topic",
        "name": name,
        "holders": page_of(scope, people.to_dicts(), "people_page", 10, activity.question.shown),
        "calendar": calendar,
        "trend": calendar and calendar.series(own, LABELLED),
        "members": None,
        "posts": listed_posts(scope),
    }


def interest(scope: Scope) -> Row:
    """Who keeps returning to an article or a phrase, or to the articles that a category gathers."""
    kind = next((each for each in INTERESTS if each in scope.arguments), "category")
    values = {"kind": kind, "title": scope.given(kind)}
    found = {"lead": None, "above": []} if kind == "phrase" else stored_subject(scope, kind, values["title"])
    days = posts_by_day(chosen_posts(scope).then("pages/posts/to/days"))
    if kind == "phrase" and days.is_empty() and not scope.has_period:
        raise NotFound(NO_PHRASE)
    counts = dict(days.group_by("user").agg(MEASURES["posts"]).iter_rows())
    # It runs to the last post of these people, so that a fall can be seen.
    theirs = Activity(scope).posts.filter(pl.col("user").is_in(list(counts)))["day"]
    calendar = Calendar.of(pl.concat([days["day"], theirs.top_k(1)]))
    holders = Question(scope, ["pages/holders"], values).page("people_page", 10)
    return found | {
        "title": values["title"],
        "kind": kind,
        "name": values["title"],
        "holders": replace(holders, rows=[row | {"posts": counts.get(row["user"], 0)} for row in holders.rows]),
        "calendar": calendar,
        "trend": calendar and calendar.series(days, MEASURES["posts"]),
        "others": _joinable(scope, values["title"]) if "user" in scope.arguments and kind != "category" else [],
        "members": Question(scope, ["pages/members"], values).page("members_page", 30) if kind == "category" else None,
        "posts": listed_posts(scope),
    }


def _joinable(scope: Scope, term: str) -> list[str]:
    rows = sections.all_interests(scope).page("none", STORED_INTERESTS).rows
    return sorted(
        {row["term"] for row in rows if row["kind"] != "category"} - {term},
        key=lambda each: each.lstrip("#").casefold(),
    )


def posts(scope: Scope) -> Row:
    """The posts that some arguments choose."""
    place = scope.arguments.get("place")
    theme = shown_theme(scope)["name"] if "theme" in scope.arguments else None
    return {
        "title": theme or "Posts",
        "theme": theme,
        "posts": listed_posts(scope),
        "place": place and stored_place(scope, place)["caption"],
    }


def shown_post(scope: Scope, key: str) -> Row:
    """Return a post whose text may be shown."""
    if not (found := [post for post in cards(scope, [key]) if post["text"] is not None]):
        raise NotFound("there is no such public post")
    return found[0]


def post(scope: Scope) -> Row:
    """One post, with what it replies to and its replies."""
    found = shown_post(scope, scope.given("post"))
    thread = with_cards(scope, Question(scope, ["pages/posts/thread"], {"id": found["key"]}).page())
    return {"title": f"A post by {found['user']}", "post": found, "thread": thread}
