"""The fixes, actions, visits and legs of some time."""

import math
from typing import NamedTuple

import polars as pl

from graphkb.core.times import Moment, names_a_zone, window
from graphkb.ingest.consent import offsets_near


class Period(NamedTuple):
    """Its ends are on each record's own clock, unless they name a zone. A date covers that whole day."""

    since: Moment | None = None
    until: Moment | None = None

    @property
    def earliest_s(self) -> float:
        """A moment before which it has begun on no clock."""
        since, _ = window(*self)
        return since.timestamp() - 86_400 if since else -math.inf

    def of(self, rows: pl.DataFrame) -> pl.DataFrame:
        """Return the rows that touch it. They have a `time`, or a `start` and an `end`."""
        if self == ALWAYS:
            return rows
        since, until = self._ends(rows)
        start, end = (pl.col("time" if "time" in rows else name) for name in ("start", "end"))
        return rows.filter(
            start.is_not_null(), ((end > since) | (start >= since)).fill_null(True), (start < until).fill_null(True)
        )

    def cut(self, spans: pl.DataFrame) -> pl.DataFrame:
        """Return spans without their parts outside it."""
        since, until = self._ends(spans)
        return spans.with_columns(start=pl.max_horizontal("start", since), end=pl.min_horizontal("end", until))

    def _ends(self, rows: pl.DataFrame) -> list[pl.Series]:
        timed, ends = rows if "time" in rows else rows.rename({"start": "time"}), []
        for typed, moment in zip(self, window(*self), strict=True):
            own = timed.with_columns(moment=pl.lit(moment, timed["time"].dtype))
            offset_min = pl.lit(0 if names_a_zone(typed) else offsets_near(own, "moment"))
            ends.append(own.select(pl.col("moment") - pl.duration(minutes=offset_min)).to_series())
        return ends


ALWAYS = Period()
