"""`panel`: a row for each person and period, added up from their days. What is not known is null, never 0."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import date

import polars as pl

from graphkb.core.batching import in_batches
from graphkb.core.errors import GraphkbError, one_of
from graphkb.core.times import PERIOD_LENGTHS
from graphkb.core.topic_sets import TopicSet
from graphkb.store.columns import MODES, schema_of
from graphkb.store.days import OF_POSTS, read_days
from graphkb.store.home import Home
from graphkb.store.items import actions_held

PEOPLE_AT_ONCE = 200
_KEYS = ("user", "period")


@dataclass(frozen=True)
class Periods:
    """How long each period is, and which local days count."""

    every: str = "week"
    since: str | date | None = None
    until: str | date | None = None

    def __post_init__(self) -> None:
        one_of("period", self.every, PERIOD_LENGTHS)
        first, last = self.days
        if first > last:
            raise GraphkbError(f"since ({self.since}) is after until ({self.until})")

    @property
    def length(self) -> str:
        """The length of a period, as Polars writes it."""
        return PERIOD_LENGTHS[self.every]

    @property
    def days(self) -> tuple[date, date]:
        """The first and the last day."""
        try:
            first, last = (end and date.fromisoformat(str(end)) for end in (self.since, self.until))
        except ValueError:
            raise GraphkbError("since and until are dates like 2024-03-31") from None
        return first or date.min, last or date.max


def panel(
    home: Home,
    users: Sequence[str],
    with_fixes: Collection[str],
    topic_set: TopicSet,
    periods: Periods,
    while_on: bool = False,
) -> pl.DataFrame:
    """Return the panel of users whose days are current. Only those `with_fixes` can be known not to have travelled.

    `while_on` leaves out the silences that are so long that the logger may have been off.
    """
    topics, codebook = topic_set.names, home.codebook_name(topic_set)
    schema = dict(schema_of("panel", topics, actions := actions_held(home)))
    seconds, off = pl.col("seconds"), pl.col("off").fill_null(0) * while_on
    parts = (
        _panel(
            read_days(home, some, codebook).remove((off > 0) & (off >= seconds)).with_columns(seconds - off),
            with_fixes,
            topics,
            actions,
            periods,
        )
        for some in in_batches(users, PEOPLE_AT_ONCE)
    )
    return pl.concat(
        [pl.DataFrame(schema=schema), *(part.select(list(schema)).cast(pl.Schema(schema)) for part in parts)]
    )


def without_thin(rows: pl.DataFrame, least_hours: float) -> pl.DataFrame:
    """Return a panel in which periods with fewer observed hours have no measures of places and trips."""
    if not least_hours >= 0:
        raise GraphkbError("the least hours are a number from 0 up")
    located = rows.columns[rows.columns.index("tracked_hours") : rows.columns.index("regularity") + 1]
    return rows.with_columns(pl.when(pl.col("observed_hours").fill_null(0) >= least_hours).then(pl.col(located)))


def _panel(
    days: pl.DataFrame, with_fixes: Collection[str], topics: Sequence[str], actions: Sequence[str], periods: Periods
) -> pl.DataFrame:
    length, what, period = periods.length, pl.col("what"), pl.col("period")
    rows = days.lazy().with_columns(period=pl.col("day").dt.truncate(length))
    people = rows.group_by("user").agg(
        first=period.min(),
        last=period.max(),
        first_post=period.filter(what == "posts").min(),
        last_post=period.filter(what == "posts").max(),
        located=(pl.col("seconds") > 0).any(),
        **{f"has_{role}": (pl.col("role") == role).any() for role in ("home", "work")},
    )
    first, last = (pl.lit(day).dt.truncate(length) for day in periods.days)
    ranges = pl.date_ranges(pl.max_horizontal("first", first), pl.min_horizontal("last", last), length)
    table = people.with_columns(period=ranges).explode("period").drop_nulls("period")
    for action in actions:
        table = _with_action(table, rows.filter(action=action), action, topics, periods)
    is_new = pl.col("day") == pl.col("day").min().over("user", "what", "name")
    rows = rows.with_columns(new=is_new).filter(pl.col("day").is_between(*periods.days))
    for part in (
        _posts(rows, topics),
        _stays(rows),
        _travel(rows),
        _routine(rows),
        rows.group_by(_KEYS).agg(pl.sum("observed")),
    ):
        table = table.join(part, on=_KEYS, how="left")
    return _known(table, with_fixes).sort(_KEYS).collect()


def _posts(rows: pl.LazyFrame, topics: Sequence[str]) -> pl.LazyFrame:
    amount, posts = pl.col("amount"), pl.col("amount").filter(what="posts").sum()
    columns = {"unlabelled_share": None} | {f"topic_{topic}": topic for topic in topics}
    shares = {
        column: ((amount * pl.col("name").eq_missing(topic)).sum() / posts).fill_nan(None).round(4)
        for column, topic in columns.items()
    }
    return rows.filter(OF_POSTS).group_by(_KEYS).agg(posts=posts, **shares)


def _with_action(
    table: pl.LazyFrame, rows: pl.LazyFrame, action: str, topics: Sequence[str], periods: Periods
) -> pl.LazyFrame:
    """Between a person's first action of a kind and their last, a period that has none has 0."""
    amount, period, count, hours = pl.col("amount"), pl.col("period"), f"{action}_count", f"{action}_hours"
    people = rows.group_by("user").agg(since=period.min(), until=period.max(), timed=pl.count("played") > 0)
    shares = {
        f"{action}_topic_{topic}": (amount.filter(name=topic).sum() / pl.sum("pairs")).fill_nan(None).round(4)
        for topic in topics
    }
    rows = rows.filter(pl.col("day").is_between(*periods.days))
    sums = rows.group_by(_KEYS).agg(
        amount.filter(what="actions").sum().alias(count), (pl.sum("played") / 3600).round(3).alias(hours), **shares
    )
    known = period.is_between("since", "until")
    table = table.join(people, on="user", how="left").join(sums, on=_KEYS, how="left")
    return table.with_columns(
        pl.when(known).then(pl.col(count).fill_null(0)), pl.when(known, "timed").then(pl.col(hours).fill_null(0))
    ).drop("since", "until", "timed")


def _stays(rows: pl.LazyFrame) -> pl.LazyFrame:
    seconds, weight = pl.col("seconds"), pl.col("weight")
    visits = rows.filter(what="visit").with_columns(
        weight=pl.when(seconds.sum().over(_KEYS) > 0).then(seconds).otherwise(1)
    )
    share = weight / weight.sum().over(_KEYS)
    squared = pl.sum_horizontal((pl.col(axis) - pl.col(f"mean_{axis}")) ** 2 for axis in "xyz")
    places = (
        visits.with_columns(weight=share)
        .with_columns(**{f"mean_{axis}": (weight * pl.col(axis)).sum().over(_KEYS) for axis in "xyz"})
        .group_by(*_KEYS, "name")
        .agg(
            weight.sum(),
            seconds.sum(),
            pl.col("new").any(),
            spread=(weight * squared).sum(),
            **{role: seconds.filter(pl.col("role") == role).sum() for role in ("home", "work")},
        )
    )
    return places.group_by(_KEYS).agg(
        pl.col("home", "work").sum(),
        stay_s=seconds.sum(),
        places=pl.len(),
        new_places=pl.col("new").sum(),
        radius_of_gyration_m=pl.col("spread").sum().sqrt().round(1),
        place_entropy=(weight * weight.log()).fill_nan(0).sum().abs().round(4),
    )


def _travel(rows: pl.LazyFrame) -> pl.LazyFrame:
    metres = pl.col("amount")
    by_mode = {f"distance_{mode}_m": metres.filter(pl.col("name") == mode).sum() for mode in MODES}
    return (
        rows.filter(what="leg")
        .group_by(_KEYS)
        .agg(travel_s=pl.col("seconds").sum(), distance_m=metres.sum(), **by_mode)
    )


def _routine(rows: pl.LazyFrame) -> pl.LazyFrame:
    regularity = (pl.col("amount").sum() / pl.col("pairs").sum()).fill_nan(None).round(4)
    return rows.filter(what="routine").group_by(_KEYS).agg(regularity=regularity)


def _known(table: pl.LazyFrame, with_fixes: Collection[str]) -> pl.LazyFrame:
    """Where a period has no row of some kind, decide whether that means none, or not known."""

    def hours(seconds: pl.Expr) -> pl.Expr:
        return (seconds.fill_null(0) / 3600).round(3)

    tracked = pl.col("stay_s").fill_null(0) + pl.col("travel_s").fill_null(0)
    has_fixes = pl.col("user").is_in(list(with_fixes))
    stayed_put = has_fixes & (pl.col("places") == 1) & (pl.col("observed") > 0)
    way_known = pl.col("travel_s").is_not_null() | stayed_put
    return table.with_columns(
        pl.when(way_known).then(pl.col("^distance_.*$").fill_null(0).round()),
        posts=pl.when(pl.col("period").is_between("first_post", "last_post")).then(pl.col("posts").fill_null(0)),
        tracked_hours=pl.when(pl.col("located") | has_fixes).then(hours(tracked)),
        observed_hours=pl.when(pl.col("located") | has_fixes).then(hours(pl.col("observed"))),
        travel_hours=pl.when(way_known).then(hours(pl.col("travel_s"))),
        **{
            f"{role}_hours": pl.when((tracked > 0) & pl.col(f"has_{role}")).then(hours(pl.col(role)))
            for role in ("home", "work")
        },
    )
