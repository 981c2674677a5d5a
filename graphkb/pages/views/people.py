"""The pages about the cohort, a person, and a pair of people."""

from dataclasses import replace

import polars as pl

from graphkb.core.errors import one_of
from graphkb.core.progress import counted
from graphkb.core.types import Row
from graphkb.pages import sections, taken_in
from graphkb.pages.activity import MEASURES, Activity
from graphkb.pages.groups import compared
from graphkb.pages.listing import Listing, Question, page_of
from graphkb.pages.posts import count_posts
from graphkb.pages.reading import to_read
from graphkb.pages.scope import Scope
from graphkb.pages.views.places import places_section, whereabouts
from graphkb.read.comparison import grouped

MOST_IN_A_REPORT = 1000
_ATTRIBUTES_SHOWN = 6


def cohort(scope: Scope) -> Row:
    """Everyone, or one group."""
    activity = Activity(scope)
    return sections.overview(scope, activity) | {
        "title": counted(len(scope.users), "person", "people"),
        "people": _people(scope, activity),
        "columns": _shown_attributes(scope),
        "groups": compared(scope, activity),
        "interests": Question(scope, ["pages/common_interests"]).page("interests_page", 12),
        "ties": sections.ties(scope),
    }


def _shown_attributes(scope: Scope) -> list[str]:
    """The one that is filtered or sorted by, and the first few."""
    names, given = scope.attributes.columns[1:], scope.arguments
    asked = (given.get("attribute"), given.get("sort", "").removeprefix("-"))
    return [name for at, name in enumerate(names) if at < _ATTRIBUTES_SHOWN or name in asked]


def _people(scope: Scope, activity: Activity) -> Listing:
    sort, attributes = scope.arguments.get("sort", "user"), scope.attributes
    measures = activity.rows.group_by("user").agg(**MEASURES)
    firsts = activity.topics_by(pl.col("user")).rename({"key": "user"})
    table = pl.DataFrame({"user": scope.users}, {"user": pl.String}).with_row_index()
    table = table.join(measures, on="user", how="left").join(firsts, on="user", how="left").sort("index")
    name = one_of("column", sort.removeprefix("-"), ["topic", *MEASURES, *attributes.columns])
    own = attributes.with_row_index().filter(pl.col("user").is_in(scope.users))["index"]
    source = attributes[own] if name in attributes.columns else table.with_columns(topic=pl.col("topics").list.first())
    column = source[name].str.to_lowercase() if source[name].dtype == pl.String else source[name]
    order = column.arg_sort(descending=sort.startswith("-"), nulls_last=True)
    rows = table.with_columns(index=own)[order].to_dicts()
    listing = page_of(scope, rows, "page", 25 if scope.served else MOST_IN_A_REPORT, activity.question.shown)
    groups = {name: grouped(attributes[name]) for name in _shown_attributes(scope)}
    days = activity.rows.filter(pl.col("user").is_in([row["user"] for row in listing.rows])).partition_by(
        "user", as_dict=True
    )
    for row in listing.rows:
        row["attributes"] = [(name, attributes[name][row["index"]], groups[name][row["index"]]) for name in groups]
        row["coverage"] = sections.coverage(activity, days.get((row["user"],), activity.rows.clear()))
    return listing


def person(scope: Scope) -> Row:
    """One person."""
    user, activity = scope.person(), Activity(scope)
    overview = sections.overview(scope, activity)
    facts = scope.attributes.filter(pl.col("user") == user).row(0, named=True)
    return overview | {
        "title": user,
        "facts": {name: value for name, value in facts.items() if name != "user" and value is not None},
        "interests": sections.interests(scope),
        "changes": sections.changes(scope),
        "reading": to_read(scope),
        "taken_in": taken_in.summary(scope),
        "posting": sections.posting(scope),
        "whereabouts": whereabouts(scope),
        "network": sections.network(scope, overview["topics"]),
        "themes": sections.themes(scope),
        "places": places_section(scope),
        "modes": activity.rows.filter(what="leg")
        .group_by(mode="name")
        .agg(km=MEASURES["km"])
        .sort("km", descending=True)
        .to_dicts(),
        "similar": Question(scope, ["pages/similar"]).page("similar_page", 5),
        "ties": sections.ties(scope),
    }


def pair(scope: Scope) -> Row:
    """What makes two people similar."""
    users = [scope.person(), scope.person("other")]
    shared = Question(scope, ["pages/shared_interests"], {"user": users[0], "other": users[1]}).page(size=15)
    for row in shared.rows:
        row["posts"] = [count_posts(scope.but({"user": user, "article": row["term"]})) for user in users]
    activities = [Activity(scope.but({"user": user})) for user in users]
    counts = [{row["topic"]: row["posts"] for row in each.topics} for each in activities]
    both = sorted(
        counts[0].keys() | counts[1].keys(), key=lambda topic: (-min(each.get(topic, 0) for each in counts), topic)
    )
    rows = [{"term": topic, "posts": [each.get(topic, 0) for each in counts]} for topic in both]
    topics = page_of(scope, rows, "topics_page", 15, activities[0].question.shown)
    return {"title": " and ".join(users), "pair": users, "shared": shared, "topics": topics}


def days(scope: Scope) -> Row:
    """A person's days that have data, the latest first."""
    user, activity = scope.person(), Activity(scope)
    rows = activity.rows.group_by("day").agg(**MEASURES).sort("day", descending=True)
    listing = page_of(scope, rows.to_dicts(), "page", 31)
    return {"title": f"The days of {user}", "days": replace(listing, cypher=activity.question.shown)}
