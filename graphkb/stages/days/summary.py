"""From one person's posts, visits and legs to the rows of their days. `store.days` says what those hold."""

import math
from bisect import bisect
from collections.abc import Iterator, Sequence
from datetime import date, datetime, timedelta, tzinfo

import polars as pl

from graphkb.core.sphere import to_points
from graphkb.core.types import Row
from graphkb.stages.days.local_days import by_day, clock_at
from graphkb.store.days import SCHEMA

_SAMPLE_S = 1800


def days_of(posts: pl.DataFrame, places: Sequence[Row], visits: Sequence[Row], legs: Sequence[Row]) -> pl.DataFrame:
    """`posts` have their `local` time, whether they are `own`, and their first `topic`. Spans are in seconds."""
    clocks = [clock_at(each["lat"], each["lon"], each["start"], each["utc_offset_min"]) for each in visits]
    stays = pl.DataFrame(list(_stays(places, visits, clocks)), {**SCHEMA, "from": pl.Float64, "to": pl.Float64})
    day = pl.col("local").dt.date().alias("day")
    written = posts.group_by(day, name="topic").agg(what=pl.lit("posts"), amount=pl.col("own").sum().cast(pl.Float64))
    travel = pl.DataFrame(list(_travel(legs, [each["start"] for each in visits], clocks)), SCHEMA)
    rows = pl.concat([stays.drop("from", "to"), travel, written, _routine(stays)], how="diagonal")
    return rows.select(list(SCHEMA)).sort("day", "what", "name", maintain_order=True)


def _stays(places: Sequence[Row], visits: Sequence[Row], clocks: Sequence[tzinfo]) -> Iterator[Row]:
    points = to_points([each["lat"] for each in visits], [each["lon"] for each in visits]).tolist()
    roles, reached = {place["id"]: place for place in places}, -math.inf
    for visit, clock, (x, y, z) in zip(visits, clocks, points, strict=True):
        # Visits that a service reports may overlap, and no minute may count twice.
        start = min(max(visit["start"], reached), visit["end"])
        reached = max(reached, visit["end"])
        for day, since, until in by_day(start, visit["end"], clock):
            role = _role_on(day, roles.get(visit["place"]), places)
            on_the_clock = datetime.fromtimestamp(since, clock)
            opens = 3600 * on_the_clock.hour + 60 * on_the_clock.minute + on_the_clock.second
            closes = datetime.fromtimestamp(until, clock).replace(tzinfo=None) - datetime.combine(
                day, datetime.min.time()
            )
            where = {"name": visit["place"], "role": role, "x": x, "y": y, "z": z}
            yield where | {
                "day": day,
                "what": "visit",
                "seconds": until - since,
                "from": opens,
                "to": closes.total_seconds(),
            }


def _role_on(day: date, place: Row | None, places: Sequence[Row]) -> str | None:
    """A former home is none on days when another place has that role."""
    if place is None:
        return None

    def holds(each: Row) -> bool:
        spans = (map(date.fromisoformat, period.split("/")) for period in each["periods"])
        return any(first - timedelta(1) <= day <= last + timedelta(1) for first, last in spans)

    return (
        place["role"]
        if holds(place) or not any(each["role"] == place["role"] and holds(each) for each in places)
        else None
    )


def _travel(legs: Sequence[Row], arrivals: Sequence[float], clocks: Sequence[tzinfo]) -> Iterator[Row]:
    """A leg is on the clock of the visit before it. Its distance is shared among its days by their time."""
    for leg in legs:
        before = bisect(arrivals, leg["start"]) - 1
        recent = before >= 0 and leg["origin"]
        clock = clocks[before] if recent else clock_at(leg["lat"], leg["lon"], leg["start"], None)
        for day, since, until in by_day(leg["start"], leg["end"], clock):
            share = (until - since) / (leg["end"] - leg["start"]) if leg["end"] > leg["start"] else 1
            yield {
                "day": day,
                "what": "leg",
                "name": leg["mode"],
                "seconds": until - since,
                "amount": share * leg["distance_m"],
            }


def _routine(stays: pl.DataFrame) -> pl.DataFrame:
    """Each day's half hours against the same ones of every other day: how many pairs there are, and how many agree."""
    first, after = (((pl.col(name) / _SAMPLE_S - 0.5).ceil()).cast(pl.Int64) for name in ("from", "to"))
    samples = stays.select("day", "name", slot=pl.int_ranges(first, after)).explode("slot").drop_nulls()
    samples = samples.unique(["day", "slot"], keep="first", maintain_order=True)
    samples = samples.with_columns(same=pl.len().over("slot", "name") - 1, known=pl.len().over("slot") - 1)
    totals = samples.group_by("day").agg(amount=pl.col("same").sum(), pairs=pl.col("known").sum())
    return totals.cast({"amount": pl.Float64, "pairs": pl.Float64}).with_columns(what=pl.lit("routine"))
