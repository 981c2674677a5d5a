"""The groups of one of the study's attributes, side by side as `compare` has them."""

import polars as pl

from graphkb.core.errors import GraphkbError, one_of
from graphkb.core.types import Row
from graphkb.pages.activity import MEASURES, Activity
from graphkb.pages.listing import page_of
from graphkb.pages.scope import Scope
from graphkb.read.comparison import ENOUGH_PEOPLE, MOST_GROUPS, compare, grouped, groups_of

_BARS, _LEAST_TOPICS = 12, 3
"""About so many bars make a page, which has at least so many topics."""


def compared(scope: Scope, activity: Activity) -> Row | None:
    """Return the `groups` of the attribute `by`, with their shares of some `topics`; or else the `problem`."""
    attributes, given = scope.attributes, scope.arguments
    if not (names := attributes.columns[1:]):
        return None
    fitting = (name for name in names if 2 <= grouped(attributes[name]).drop_nulls().n_unique() <= MOST_GROUPS)
    by = one_of("attribute", given.get("by") or given.get("attribute") or next(fitting, names[0]), names)
    shown = {"names": names, "by": by, "missing": attributes[by].null_count(), "enough": ENOUGH_PEOPLE}
    try:
        groups = groups_of(attributes.select("user", by))
    except GraphkbError as error:
        return shown | {"problem": str(error)}
    if len(scope.users) < len(scope.everyone):
        activity = Activity(scope.but(dict.fromkeys(["user", "attribute", "group"])))
    sizes = groups.group_by("group", maintain_order=True).len().rows()
    listing = page_of(scope, activity.topics, "groups_page", max(_LEAST_TOPICS, _BARS // len(sizes)))
    shares = compare(_shares(activity, [row["topic"] for row in listing.rows]), groups, differences=False)
    listing.rows[:] = [
        row | {"shares": shares.filter(measure=f"topic_{row['topic']}").to_dicts()} for row in listing.rows
    ]
    most = shares.select(pl.max_horizontal("mean", "high").max()).item()
    return shown | {"problem": None, "groups": sizes, "topics": listing, "most": most or 1}


def _shares(activity: Activity, topics: list[str]) -> pl.DataFrame:
    """A row for each person who has posts, with the share of them that each topic has."""
    posts = activity.posts.group_by("user").agg(
        MEASURES["posts"].alias("posts"),
        **{f"topic_{topic}": pl.col("amount").filter(pl.col("name") == topic).sum() for topic in topics},
    )
    return posts.select("user", pl.exclude("user", "posts") / pl.col("posts"))
