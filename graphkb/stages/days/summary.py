"""From one person's posts, visits and legs to the rows of their days. `store.days` says what those hold."""

import math
from bisect import bisect
from collections.abc import Iterator, Sequence
from datetime import date, datetime, time, timedelta, tzinfo
from typing import NamedTuple

import polars as pl

from graphkb.core.sphere import to_points
from graphkb.core.types import Row
from graphkb.core.zones import clock_at
from graphkb.read.context import labels_in
from graphkb.stages.days.local_days import by_day
from graphkb.stages.places.assumed import spans_of
from graphkb.stages.places.silences import OFF_S
from graphkb.store.days import SCHEMA

_SAMPLE_S = 1800


class Visit(NamedTuple):
    """A stay at a place, with its times in seconds."""

    start: int
    end: int
    lat: float
    lon: float
    utc_offset_min: int | None
    place: str
    assumed: Sequence[int]


class Leg(NamedTuple):
    """A part of a trip, with its times in seconds."""

    start: int
    end: int
    mode: str
    distance_m: float
    observed_s: float
    spot: tuple[float, float] | None
    """Its first latitude and longitude, if its trip starts at no visit."""


def days_of(
    posts: pl.DataFrame,
    actions: pl.DataFrame,
    codebooks: Sequence[str],
    places: Sequence[Row],
    visits: Sequence[Visit],
    legs: Sequence[Leg],
) -> pl.DataFrame:
    """`posts` are from `posts_of`, and say whether they are `own`. `places` have roles."""
    clocks = [clock_at(each.lat, each.lon, each.start, each.utc_offset_min) for each in visits]
    stays = _stays(visits, clocks).with_columns(what=pl.lit("visit"), role=_role(places))
    written = [_posts(posts, codebook) for codebook in (None, *codebooks)]
    written += _actions(actions.drop_nulls("local"), codebooks) if len(actions) else []
    columns = {name: SCHEMA[name] for name in ("day", "what", "name", "seconds", "observed", "amount")}
    travel = pl.DataFrame(list(_travel(legs, [each.start for each in visits], clocks)), columns, orient="row")
    rows = pl.concat(
        [pl.DataFrame(schema=SCHEMA), stays.drop("from", "to"), travel, *written, _routine(stays)], how="diagonal"
    )
    return rows.select(list(SCHEMA)).sort("day", "what", "action", "codebook", "name", maintain_order=True)


def _posts(posts: pl.DataFrame, codebook: str | None) -> pl.DataFrame:
    topics = labels_in(codebook).list.eval(pl.element().struct.field("topic"))
    rows = posts.select("own", day=pl.col("local").dt.date(), name=topics)
    firsts = rows.with_columns(pl.col("name").list.first(), what=pl.lit("posts"))
    others = rows.with_columns(pl.col("name").list.slice(1), what=pl.lit("topic")).explode("name").drop_nulls("name")
    counts = pl.concat([firsts, others]).group_by("day", "what", "name").agg(amount=pl.sum("own").cast(pl.Float64))
    return counts.with_columns(codebook=pl.lit(codebook, pl.String))


def _actions(actions: pl.DataFrame, codebooks: Sequence[str]) -> list[pl.DataFrame]:
    rows, length = actions.with_columns(day=pl.col("local").dt.date()), pl.col("duration_s")
    counts = rows.group_by("day", "action").agg(
        amount=pl.len(), pairs=pl.count("key"), played=pl.when(length.count() > 0).then(length.sum())
    )
    parts = [counts.cast({"pairs": pl.Float64}).with_columns(what=pl.lit("actions"))]
    for codebook in (None, *codebooks):
        topics = rows.unique("key").select(
            "key", name=labels_in(codebook).list.eval(pl.element().struct.field("topic"))
        )
        counts = (
            rows.join(topics.explode("name").drop_nulls(), on="key").group_by("day", "action", "name").len("amount")
        )
        parts.append(counts.with_columns(what=pl.lit("item topic"), codebook=pl.lit(codebook, pl.String)))
    return [part.cast({"amount": pl.Float64}) for part in parts]


def _stays(visits: Sequence[Visit], clocks: Sequence[tzinfo]) -> pl.DataFrame:
    """Each visit's part of each day, `from` and `to` a number of seconds on that day's clock."""
    points = to_points([each.lat for each in visits], [each.lon for each in visits]).tolist()
    rows, reached = [], -math.inf
    for visit, clock, point in zip(visits, clocks, points, strict=True):
        # Visits that a service reports may overlap, and no minute may count twice.
        start = min(max(visit.start, reached), visit.end)
        reached = max(reached, visit.end)
        assumed = spans_of(visit.assumed, visit.start)
        off = [span for span in assumed if span[1] - span[0] > OFF_S]
        for day, since, until in by_day(start, visit.end, clock):
            midnight = datetime.combine(day, time(), clock)
            opens = (datetime.fromtimestamp(since, clock) - midnight).total_seconds()
            closes = (datetime.fromtimestamp(until, clock) - midnight).total_seconds()
            unseen, off_s = (sum(max(min(b, until) - max(a, since), 0) for a, b in each) for each in (assumed, off))
            rows.append((day, visit.place, until - since, until - since - unseen, off_s, opens, closes, *point))
    numbers = dict.fromkeys(["seconds", "observed", "off", "from", "to", "x", "y", "z"], pl.Float64)
    return pl.DataFrame(rows, {"day": pl.Date, "name": pl.String, **numbers}, orient="row")


def _role(places: Sequence[Row]) -> pl.Expr:
    """The role of a stay's place. A former home is none on days when another place has that role."""
    holds, role = {}, pl.lit(None, pl.String)
    for place in places:
        spans = (map(date.fromisoformat, period.split("/")) for period in place["periods"])
        holds[place["id"]] = pl.any_horizontal(
            pl.col("day").is_between(first - timedelta(1), last + timedelta(1)) for first, last in spans
        )
    for place in places:
        taken = pl.any_horizontal(holds[each["id"]] for each in places if each["role"] == place["role"])
        has_it = (pl.col("name") == place["id"]) & (holds[place["id"]] | ~taken)
        role = pl.when(has_it).then(pl.lit(place["role"])).otherwise(role)
    return role


def _travel(
    legs: Sequence[Leg], arrivals: Sequence[float], clocks: Sequence[tzinfo]
) -> Iterator[tuple[date, str, str, float, float, float]]:
    """A leg is on the clock of the visit before it. Its distance is shared among its days by their time."""
    for leg in legs:
        clock = clock_at(*leg.spot, leg.start, None) if leg.spot else clocks[bisect(arrivals, leg.start) - 1]
        for day, since, until in by_day(leg.start, leg.end, clock):
            share = (until - since) / (leg.end - leg.start) if leg.end > leg.start else 1
            yield day, "leg", leg.mode, until - since, share * leg.observed_s, share * leg.distance_m


def _routine(stays: pl.DataFrame) -> pl.DataFrame:
    """Each day's half hours against the same ones of every other day: how many pairs there are, and how many agree."""
    first, after = (((pl.col(name) / _SAMPLE_S - 0.5).ceil()).cast(pl.Int64) for name in ("from", "to"))
    samples = stays.select("day", "name", slot=pl.int_ranges(first, after)).explode("slot").drop_nulls()
    samples = samples.unique(["day", "slot"], keep="first", maintain_order=True)
    samples = samples.with_columns(same=pl.len().over("slot", "name") - 1, known=pl.len().over("slot") - 1)
    totals = samples.group_by("day").agg(amount=pl.col("same").sum(), pairs=pl.col("known").sum())
    return totals.cast({"amount": pl.Float64, "pairs": pl.Float64}).with_columns(what=pl.lit("routine"))
