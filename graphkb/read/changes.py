"""Which of a person's interests are new, rising or fading. Days are counted, since one day's posts come together."""

from collections.abc import Iterable
from datetime import date

import polars as pl
from scipy.special import bdtr

from graphkb.store.frames import to_frame
from graphkb.store.store import Store

NEW, RISING, FADING = CHANGES = ("new", "rising", "fading")
INTEREST = ["term", "kind"]
_BY_CHANCE = 0.02
_TIMES = 2
"""How much more or less often an interest has to come up."""


class Changes:
    """Those of some terms, in a person's `posts`, which have their `key` and their `local` time."""

    def __init__(self, store: Store, user: str, terms: Iterable[str], posts: pl.DataFrame) -> None:
        rows = store.graph.read("read/mentions", user=user, terms=list(terms))
        mentions = to_frame(rows, {"term": pl.String, "kind": pl.String, "key": pl.List(pl.String)}).explode("key")
        posts = posts.select("key", day=pl.col("local").dt.date())
        self._mentions = mentions.join(posts, on="key").select(*INTEREST, "day").unique()
        self.days = posts["day"].unique().sort()
        """Those that have a post."""

    def between(self, since: date, until: date) -> pl.DataFrame:
        """Return each `INTEREST` that has a `change` in these days, against all earlier ones. The surest come first."""
        day, now, before = pl.col("day"), pl.col("now"), pl.col("before")
        counts = {
            "now": day.is_between(since, until).sum().cast(pl.Int64),
            "before": (day < since).sum().cast(pl.Int64),
        }
        days_now, days_before = self.days.to_frame("day").select(**counts).row(0)
        rows = self._mentions.group_by(INTEREST).agg(**counts)
        share, total = days_now / max(1, days_now + days_before), (rows["now"] + rows["before"]).to_numpy()
        rows = rows.with_columns(
            as_many=bdtr(rows["before"].to_numpy(), total, 1 - share), as_few=bdtr(rows["now"].to_numpy(), total, share)
        )
        more = (pl.col("as_many") < _BY_CHANCE) & (now * days_before >= _TIMES * before * days_now)
        fewer = (pl.col("as_few") < _BY_CHANCE) & (_TIMES * now * days_before <= before * days_now)
        change = (
            pl.when(more & (before == 0))
            .then(pl.lit(NEW))
            .when(more)
            .then(pl.lit(RISING))
            .when(fewer)
            .then(pl.lit(FADING))
        )
        ordered = rows.sort(pl.min_horizontal("as_many", "as_few"), *INTEREST)
        return ordered.select(*INTEREST, change=change).drop_nulls()
