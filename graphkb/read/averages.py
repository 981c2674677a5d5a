"""Each person's measures for one whole period, from periods of which some were only partly seen."""

from collections.abc import Sequence

import polars as pl
import polars.selectors as cs

from graphkb.core.batching import in_batches
from graphkb.read.panel import PEOPLE_AT_ONCE, Periods
from graphkb.store.days import read_days
from graphkb.store.home import Home
from graphkb_loaders.activity.checks import ACTIONS

_PERIOD = pl.col("period")


def record_spans(home: Home, users: Sequence[str]) -> pl.DataFrame:
    """Return each user's first and last day with posts and with tracked time, and the mean gap between posting days."""
    posted, tracked = (pl.col("day").filter(each) for each in (pl.col("what") == "posts", pl.col("seconds") > 0))
    return pl.concat(
        read_days(home, some)
        .group_by("user")
        .agg(
            first_post=posted.min(),
            last_post=posted.max(),
            post_gap=posted.unique().sort().diff().dt.total_days().mean(),
            first_tracked=tracked.min(),
            last_tracked=tracked.max(),
            **{f"first_{action}": pl.col("day").filter(action=action).min() for action in ACTIONS},
            **{f"last_{action}": pl.col("day").filter(action=action).max() for action in ACTIONS},
        )
        for some in list(in_batches(users, PEOPLE_AT_ONCE)) or [[]]
    )


def with_coverage(panel: pl.DataFrame, spans: pl.DataFrame, periods: Periods) -> pl.DataFrame:
    """Return a panel with three shares of each period: `posting` and `tracking`, which records span, and `seen`.

    Posts only sample the time in which someone posts. So that time is taken to reach half of their usual gap beyond
    the first and the last, or else a weekly post would count as more than one a week. A lone day stands for a period.
    """
    opens, closes = _PERIOD.cast(pl.Int32), _PERIOD.dt.offset_by(periods.length).cast(pl.Int32)
    since, until = (pl.lit(day).cast(pl.Int32) for day in periods.days)

    def spanned(kind: str, margin: pl.Expr) -> pl.Expr:
        first, last = (pl.col(f"{end}_{kind}").cast(pl.Int32) for end in ("first", "last"))
        start = pl.max_horizontal(pl.when(first >= opens).then(first - margin).otherwise(opens), since)
        end = pl.min_horizontal(pl.when(last < closes).then(last + 1 + margin).otherwise(closes), until + 1)
        return (end - start).clip(0) / (closes - opens)

    return (
        panel.join(spans, on="user", how="left")
        .with_columns(
            posting=spanned("post", (pl.col("post_gap").fill_null(closes - opens) - 1) / 2),
            tracking=spanned("tracked", pl.lit(0)),
            seen=pl.col("tracked_hours") / (24 * (closes - opens)),
            **{f"span of {action}": spanned(action, pl.lit(0)) for action in ACTIONS},
        )
        .drop(spans.columns[1:])
    )


def person_means(covered: pl.DataFrame) -> pl.DataFrame:
    """Return a row for each person in a panel `with_coverage`.

    What adds up over time is its sum over the periods' worth that was seen: a ratio estimator. Shares of posts are
    those of all the posts. Other measures, such as the number of places, do not grow in step with time, so they
    are averaged with each period weighted by how much was seen of it. Check-ins have no length, and weigh equally.
    """
    measures = covered.select(cs.exclude("user", "period", "posting", "tracking", "seen", "^span of .*$"))
    counts = {"posts": ("topic_", "unlabelled_"), **{f"{action}_count": (f"{action}_topic_",) for action in ACTIONS}}
    shares = {name: count for count, starts in counts.items() for name in measures.columns if name.startswith(starts)}
    totals = dict.fromkeys(measures.select(cs.ends_with("_hours") | cs.starts_with("distance_")).columns, "seen")
    totals |= {"posts": "posting", "tracked_hours": "tracking", "observed_hours": "tracking"}
    totals |= {f"{action}_{unit}": f"span of {action}" for action in ACTIONS for unit in ("count", "hours")}

    def mean(name: str) -> pl.Expr:
        value = pl.col(name)
        weight = pl.col(shares.get(name) or totals.get(name, "seen")).filter(value.is_not_null())
        known, whole = value.drop_nulls(), weight.sum()
        if name in totals and name not in shares:
            return pl.when(whole > 0).then(known.sum() / whole).alias(name)
        return pl.when(whole > 0).then((known * weight).sum() / whole).otherwise(known.mean()).alias(name)

    return covered.group_by("user").agg(map(mean, measures.columns))
