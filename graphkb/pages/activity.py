"""What people did on each local day, added up for a page. It comes from the `days` stage, so no post is read."""

from datetime import date
from functools import cached_property

import polars as pl

from graphkb.core.types import Row
from graphkb.pages.charts import Calendar
from graphkb.pages.listing import Question
from graphkb.pages.posts import chosen_posts
from graphkb.pages.scope import Scope
from graphkb.store.days import OF_POSTS, read_days
from graphkb.store.stages import DAYS

_WHAT = pl.col("what")
MEASURES = {
    "posts": pl.col("amount").filter(_WHAT == "posts").sum().cast(pl.Int64),
    "actions": pl.col("amount").filter(_WHAT == "actions").sum().cast(pl.Int64),
    "hours": pl.col("seconds").sum() / 3600,
    "observed": pl.col("observed").fill_null(pl.col("seconds")).sum() / 3600,
    "checkins": ((_WHAT == "visit") & (pl.col("seconds") == 0)).sum(),
    "places": pl.col("name").filter(_WHAT == "visit").n_unique(),
    "km": pl.col("amount").filter(_WHAT == "leg").sum() / 1000,
}
LABELLED = pl.col("amount").sum().cast(pl.Int64)
"""The posts of rows that all name one topic."""


def posts_by_day(question: Question) -> pl.DataFrame:
    """Run a query that ends in `posts/to/days`, and return rows like those of the `days` stage."""
    rows = [
        (row["user"], date.fromisoformat(row["day"]), row["topic"], row["posts"], "posts" if row["first"] else "topic")
        for row in question.rows()
    ]
    schema = {"user": pl.String, "day": pl.Date, "name": pl.String, "amount": pl.Float64, "what": pl.String}
    return pl.DataFrame(rows, schema, orient="row")


class Activity:
    """The days of a scope's people."""

    def __init__(self, scope: Scope) -> None:
        self._scope = scope
        self.question = chosen_posts(scope.but({})).then("pages/posts/to/days")
        """What gives the same counts of posts."""

    @cached_property
    def ever(self) -> pl.DataFrame:
        """The rows of all of the time. The posts of those who have no results yet are counted in the graph."""
        scope = self._scope
        # Days that are out of date may know nothing of a codebook.
        analysed = scope.status.ever_analysed(DAYS) if scope.codebook is None else scope.status.current(DAYS).keys()
        parts = [read_days(scope.store.home, [user for user in scope.users if user in analysed], scope.codebook)]
        if others := [user for user in scope.users if user not in analysed]:
            parts.append(
                posts_by_day(Question(scope, ["pages/posts/from/users", "pages/posts/to/days"], {"users": others}))
            )
        rows = pl.concat(parts, how="diagonal").select(
            "user", "day", "what", "name", "role", "seconds", "observed", "amount"
        )
        return rows.filter(_WHAT.is_in(["visit", "leg", "actions"]) | OF_POSTS & (pl.col("amount") > 0))

    @cached_property
    def rows(self) -> pl.DataFrame:
        """The rows of the period."""
        return self.ever.filter(pl.col("day").is_between(*self._scope.period))

    @cached_property
    def posts(self) -> pl.DataFrame:
        """The rows that count posts under a topic's `name`. A post counts under each that it has."""
        return self.rows.filter(OF_POSTS)

    @cached_property
    def calendar(self) -> Calendar | None:
        """The periods that charts are drawn in."""
        return Calendar.of(self.rows["day"])

    @cached_property
    def totals(self) -> Row:
        """The `MEASURES` of the whole period."""
        return self.rows.select(**MEASURES).row(0, named=True)

    @cached_property
    def topics(self) -> list[Row]:
        """Each `topic` with its number of `posts`, the most first."""
        counts = self.posts.drop_nulls("name").group_by(topic="name").agg(posts=LABELLED)
        return counts.sort("posts", "topic", descending=[True, False]).to_dicts()

    def topics_by(self, groups: pl.Expr) -> pl.DataFrame:
        """Return each `key` of some groups with its `topics` and their `counts`, the most first."""
        counts = self.posts.drop_nulls("name").group_by("name", key=groups).agg(counts=LABELLED)
        ordered = counts.sort("counts", "name", descending=[True, False])
        return ordered.group_by("key").agg("counts", topics="name")
