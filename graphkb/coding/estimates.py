"""`estimate`, and the corrected shares of `compare`."""

from collections.abc import Iterator, Sequence
from datetime import date

import numpy as np
import polars as pl

from graphkb.coding.checks import Checks, checks_of, has_checks
from graphkb.coding.inference import Shares
from graphkb.core.errors import one_of
from graphkb.core.progress import counted
from graphkb.core.times import PERIOD_LENGTHS
from graphkb.core.topic_sets import TopicSet
from graphkb.core.types import Row
from graphkb.read.comparison import ENOUGH_PEOPLE, LEAST_PEOPLE, groups_by
from graphkb.stages.runner import analysed, before_reading
from graphkb.store.columns import schema_of
from graphkb.store.frames import to_frame
from graphkb.store.stages import ACTIONS, CLOCK, labelling
from graphkb.store.store import Store

_DIFFERENCE = ("difference", "difference_low", "difference_high")


def estimate(store: Store, topic_set: TopicSet, by: str | None, every: str | None, of_activity: bool) -> pl.DataFrame:
    """Return a row for each topic, group and period that has posts."""
    period = (
        pl.col("local").dt.truncate(PERIOD_LENGTHS[one_of("period", every, PERIOD_LENGTHS)]).dt.date()
        if every
        else None
    )
    groups = None if by is None else groups_by(store, by)
    checks = _checks(store, topic_set, of_activity)
    posts, rows = checks.posts.with_columns(period=period), []
    for (when,), some in posts.sort("period", "row").group_by("period", maintain_order=True):
        for group, own, others in _grouped(some, groups):
            at = own["row"].to_numpy()
            shares = checks.checked.shares(at)
            columns = {"checked": checks.checked.count(at), "machine_share": checks.labelled[at].mean(axis=0)}
            columns |= shares._asdict()
            if len(others):
                columns |= zip(_DIFFERENCE, shares.less(checks.checked.shares(others["row"].to_numpy())), strict=True)
            cell = {"group": group, "period": when, "posts": len(own)}
            rows += [row | cell | {"topic": name} for name, row in zip(topic_set.names, _rows(columns), strict=False)]
    order = {"topic": topic_set.names, "group": [] if groups is None else groups["group"].unique(maintain_order=True)}
    table = _table(rows, "estimate").sort(*(pl.col(name).cast(pl.Enum(each)) for name, each in order.items()), "period")
    if not of_activity and (uncounted := store.graph.read("read/uncounted_posts")[0]["posts"]):
        store.reporter.note(f"Only people's own public posts count, and not {counted(uncounted, 'other post')}.")
    if not table["checked"].sum():
        store.reporter.note(
            "No post is checked, so these shares cannot be told; machine_share is the classifier's own. "
            f"`sample --topics {topic_set.name} --for check{' --from activity' * of_activity}` draws some to code."
        )
    elif unchecked := len(table.filter(checked=0)):
        store.reporter.note(f"Cannot tell the share in {counted(unchecked, 'row')}, of whose posts none is checked.")
    return table


def corrected(
    store: Store, topic_set: TopicSet, rows: pl.DataFrame, groups: pl.DataFrame, days: tuple[date, date]
) -> pl.DataFrame:
    """Return the rows of `compare` with their shares of posts corrected, or else say that they are not."""
    measures = [*(f"topic_{name}" for name in topic_set.names), "unlabelled_share"]
    is_share, found = pl.col("measure").is_in(measures), []
    if has_checks(store, topic_set):
        checks = _checks(store, topic_set)
        posts = checks.posts.filter(pl.col("local").dt.date().is_between(*days))
        for group, own, others in _grouped(posts, groups):
            shares, people = _of_people(checks, own), own["user"].n_unique()
            columns: Row = dict(zip(("mean", "low", "high"), shares, strict=True))
            columns |= zip(_DIFFERENCE, shares.less(_of_people(checks, others)), strict=True)
            columns |= {"checked": checks.checked.count(own["row"].to_numpy())}
            cell = {"group": group, "people": people, "too_small": people < ENOUGH_PEOPLE}
            found += [row | cell | {"measure": name} for name, row in zip(measures, _rows(columns), strict=True)]
    new = _table(found, "compare").filter(pl.col("checked") > 0)
    # A difference between a corrected share and one that is not would be neither.
    mixed = pl.col("measure").is_in(new["measure"].implode())
    rows = rows.with_columns(
        pl.when(~mixed).then(pl.col(_DIFFERENCE)), checked=pl.when(is_share).then(pl.lit(0, pl.Int64))
    )
    rows = rows.update(new, on=["measure", "group"], include_nulls=True)
    if len(unchecked := rows.filter(checked=0).drop_nulls("mean")):
        which = "The topics' shares" if new.is_empty() else f"{counted(len(unchecked), 'share')}, where `checked` is 0,"
        store.reporter.note(
            f"{which} are unchecked: they are the classifier's own, and their intervals leave its errors out. "
            f"`sample --topics {topic_set.name} --for check` draws posts by which to correct them."
        )
    return rows


def _checks(store: Store, topic_set: TopicSet, of_activity: bool = False) -> Checks:
    before_reading(store, [CLOCK] * (not of_activity))
    stage = ACTIONS if of_activity else labelling(store.home.codebook_name(topic_set))
    return checks_of(store, topic_set, list(analysed(store, stage)), of_activity)


def _of_people(checks: Checks, posts: pl.DataFrame) -> Shares:
    shares = checks.checked.shares(posts["row"].to_numpy(), posts["user"].rank("dense").to_numpy())
    unknown = np.full_like(shares.share, np.nan)
    return shares if posts["user"].n_unique() >= LEAST_PEOPLE else Shares(shares.share, unknown, unknown)


def _grouped(
    posts: pl.DataFrame, groups: pl.DataFrame | None
) -> Iterator[tuple[str | None, pl.DataFrame, pl.DataFrame]]:
    """Each group that has posts, with those and with the other groups' posts."""
    if groups is None:
        yield None, posts, posts.clear()
        return
    posts = posts.join(groups, on="user", maintain_order="left")
    for group in posts["group"].unique():
        yield group, posts.filter(group=group), posts.remove(group=group)


def _rows(columns: dict[str, np.ndarray]) -> list[Row]:
    return pl.DataFrame(columns).to_dicts()


def _table(rows: Sequence[Row], name: str) -> pl.DataFrame:
    return to_frame(rows, schema_of(name)).with_columns(pl.col(pl.Float64).fill_nan(None).round(4))
