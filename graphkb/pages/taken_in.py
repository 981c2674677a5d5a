"""Activity on a person's page and on a day's. Unless it was asked for, a viewer sees only how much there was."""

import polars as pl

from graphkb.core.types import Row
from graphkb.pages.scope import Scope
from graphkb.read.context import actions_of, labels_in

_SHOWN, _SHOWN_IN_A_RUN = 6, 200
_PAUSE_MINUTES = 30
_HOURS = (pl.col("duration_s").sum() / 3600).alias("hours")


def _actions(scope: Scope) -> pl.DataFrame:
    rows = actions_of(scope.store, scope.person(), bare=True)
    return rows.filter(pl.col("local").dt.date().is_between(*scope.period)) if scope.has_period else rows


def summary(scope: Scope) -> list[Row]:
    """Each `action` with its `count` and `hours`, and its commonest `names` and `topics` with their counts."""
    rows = _actions(scope)
    found = rows.group_by("action").agg(_HOURS, count=pl.len()).sort("count", "action", descending=True).to_dicts()
    for each in found if scope.viewer.activity else ():
        items = rows.filter(action=each["action"]).drop_nulls("key")
        items = items.group_by("key").agg(pl.first("title", "creator", "labels", "codes"), count=pl.len())
        topics = items.select("count", labels=labels_in(scope.codebook)).explode("labels").unnest("labels")
        each["names"] = _commonest(items, pl.coalesce("creator", "title"))
        each["topics"] = _commonest(topics, pl.col("topic"))
    return found


def _commonest(rows: pl.DataFrame, name: pl.Expr) -> list[tuple[str, int]]:
    counts = rows.group_by(name=name).agg(pl.sum("count")).drop_nulls()
    return counts.sort("count", "name", descending=[True, False]).head(_SHOWN).rows()


def runs(scope: Scope) -> list[Row]:
    """The actions of one kind that follow each other with no long pause, as events of a timeline."""
    local = pl.col("local")
    pause = (local.diff() - pl.duration(seconds=pl.col("duration_s").shift().fill_null(0))).dt.total_minutes()
    rows = _actions(scope).drop_nulls("local").sort("local")
    rows = rows.with_columns(run=(pause.fill_null(0) > _PAUSE_MINUTES).cum_sum().over("action"))
    titled = pl.struct("local", "title", "creator").filter(pl.col("key").is_not_null())
    events = rows.group_by("action", "run").agg(
        _HOURS,
        count=pl.len(),
        start=local.min(),
        end=local.max(),
        items=titled.head(_SHOWN_IN_A_RUN * scope.viewer.activity),
    )
    return events.with_columns(what=pl.lit("activity")).sort("start", "action").to_dicts()
