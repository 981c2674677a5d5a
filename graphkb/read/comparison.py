"""`compare`: groups of people side by side. People are the units, however many posts or periods each has."""

import numpy as np
import polars as pl
from scipy.special import ndtr, stdtrit

from graphkb.core.arrays import Floats
from graphkb.core.errors import GraphkbError, unknown
from graphkb.core.progress import Reporter, counted, some_of
from graphkb.core.types import Row
from graphkb.store.attributes import read_attributes
from graphkb.store.columns import schema_of
from graphkb.store.frames import in_parts
from graphkb.store.store import Store

ENOUGH_PEOPLE, LEAST_PEOPLE = 10, 3
MOST_GROUPS = 20
_FEW_LEVELS, _MOST_LEVELS = 4, 8
_RESAMPLES = 2000
_TOP_INTERESTS = 5
_WELL_SEEN = 0.5


def groups_by(store: Store, name: str) -> pl.DataFrame:
    """Return the `groups_of` a stored attribute."""
    return groups_of(read_attributes(store.graph, [name]), store.reporter)


def members_of(store: Store, group: str) -> list[str]:
    """Return the people of a group that is named as `attribute=value`."""
    name, sign, value = (part.strip() for part in group.partition("="))
    if not sign:
        raise GraphkbError(f"name a group as attribute=value, such as arm=control, and not as {group!r}")
    people = read_attributes(store.graph, [name]).select("user", value=pl.nth(1).cast(pl.String)).drop_nulls()
    members = people.filter(pl.col("value").str.to_lowercase() == value.lower())
    if members.is_empty():
        raise unknown(name, value, people["value"].unique().sort().to_list())
    return members["user"].to_list()


def grouped(values: pl.Series) -> pl.Series:
    """Return the group of each of an attribute's values. A number or a date with many values is cut at its median."""
    known = values.drop_nulls().sort()
    if values.dtype == pl.String or known.n_unique() <= max(_FEW_LEVELS, min(_MOST_LEVELS, len(known) // 2)):
        return values.cast(pl.String)
    middle = min(known[(len(known) - 1) // 2], known.unique(maintain_order=True)[-2])
    below: pl.Series = values <= middle
    return below.replace_strict({True: f"up to {middle}", False: f"over {middle}"}, default=None)


def groups_of(attribute: pl.DataFrame, reporter: Reporter | None = None) -> pl.DataFrame:
    """Return `user` and `group`, in the order of the groups, from a table of users and one attribute."""
    name = attribute.columns[1]
    people = attribute.rename({name: "value"}).drop_nulls().sort("value", "user")
    if reporter and (missing := len(attribute) - len(people)):
        reporter.note(f"Left out {counted(missing, 'person', 'people')} with no {name}.")
    groups = grouped(people["value"])
    if (count := groups.n_unique()) < people["value"].n_unique() and reporter:
        reporter.note(f"{name} has many values, so people are split at its median.")
    if not 2 <= count <= MOST_GROUPS:
        raise GraphkbError(f"{name} has {counted(count, 'value')}, and a comparison takes 2 to {MOST_GROUPS} groups")
    return people.select("user", group=groups)


def note_small(groups: pl.DataFrame, reporter: Reporter) -> None:
    """Name the groups that have too few people."""
    for each, size in groups.group_by("group", maintain_order=True).len().iter_rows():
        if size < ENOUGH_PEOPLE:
            reporter.note(f"The group {each!r} is too small to tell: it has {counted(size, 'person', 'people')}.")


def note_coverage(covered: pl.DataFrame, groups: pl.DataFrame, every: str, reporter: Reporter) -> None:
    """Say what in a panel `with_coverage` makes its groups hard to compare."""
    rows, period = groups.join(covered, on="user", maintain_order="left"), pl.col("period")
    located = (pl.col("seen") > 0) | pl.col("places").is_not_null()
    for records, known in {"posts": pl.col("posts").is_not_null(), "locations": located}.items():
        held = rows.filter(known).select("group", "period").unique(maintain_order=True)
        spans = held.group_by("group", maintain_order=True).agg(first=period.min(), last=period.max()).rows()
        if spans and held.filter(pl.len().over("period") == len(spans)).is_empty():
            when = some_of([f"{group!r} from {first} to {last}" for group, first, last in spans])
            reporter.note(f"The groups' {records} share no {every}, so a difference may be one of time: {when}.")
    hours = rows.filter(pl.col("seen") > 0).group_by("user").agg(pl.col("seen", "tracking").sum())
    if thin := len(hours.filter(pl.col("seen") < _WELL_SEEN * pl.col("tracking"))):
        reporter.note(
            f"The hours and distances of {counted(thin, 'person', 'people')} are scaled up from less than half of "
            f"their time. --least-hours leaves out such {every}s."
        )


def compare(people: pl.DataFrame, groups: pl.DataFrame, differences: bool = True) -> pl.DataFrame:
    """Return a row for each group and each measure that is known for anyone. `people` has a row for each `user`."""
    means = groups.join(people, on="user", how="left", maintain_order="left")
    rows = []
    for measure in means.columns[2:]:
        known = means.select("group", measure).drop_nulls()
        # In order of value, so that the intervals do not depend on people's names.
        known = known.sort(measure)
        for number, group in enumerate(groups["group"].unique(maintain_order=True) if len(known) else ()):
            own, others = (
                known.filter(each)[measure].to_numpy() for each in (pl.col("group") == group, pl.col("group") != group)
            )
            rows.append(
                {"measure": measure, "group": group} | _estimates(own, others if differences else others[:0], number)
            )
    return pl.DataFrame(rows, dict(schema_of("compare"))).with_columns(pl.col(pl.Float64).round(4))


def _estimates(own: Floats, others: Floats, number: int) -> Row:
    """The seeds go by the group's `number`, so that of two groups each has the other's difference, reversed."""
    row: Row = {"people": len(own), "too_small": len(own) < ENOUGH_PEOPLE}
    if len(own):
        row["mean"] = own.mean()
    if len(own) and len(others):
        row["difference"] = own.mean() - others.mean()
    if len(own) >= LEAST_PEOPLE:
        resampled = _resampled_means(own, number)
        row["low"], row["high"] = _interval(resampled, len(own))
        if len(others) >= LEAST_PEOPLE:
            differences = resampled - _resampled_means(others, number ^ 1)
            row["difference_low"], row["difference_high"] = _interval(differences, min(len(own), len(others)))
    return row


def _resampled_means(values: Floats, seed: int) -> Floats:
    random = np.random.default_rng(seed)
    return np.concatenate([random.choice(values, (100, len(values))).mean(axis=1) for _ in range(_RESAMPLES // 100)])


def _interval(resampled: Floats, people: int) -> list[float]:
    """The expanded percentile interval (Hesterberg, 2015). The plain one is too narrow for small groups."""
    tail = ndtr(-np.sqrt(people / (people - 1)) * stdtrit(people - 1, 0.975))
    return list(np.quantile(resampled, [tail, 1 - tail]))


def held_interests(store: Store) -> pl.DataFrame:
    """Return `user`, `term` and `kind` for each stored interest of everyone."""
    schema = dict.fromkeys(["user", "term", "kind"], pl.String)
    return pl.concat(in_parts(store.graph.stream("read/held_interests"), schema, 100_000))


def distinctive_interests(interests: pl.DataFrame, groups: pl.DataFrame) -> pl.DataFrame:
    """Return, for each group, the interests that its people have most often beyond the others.

    `interests` has `user`, `term` and `kind`. One person's interest sets no group apart.
    """
    held = groups.join(interests, on="user", maintain_order="left")
    people, size = pl.col("people"), pl.col("size")
    sizes = held.group_by("group", maintain_order=True).agg(size=pl.col("user").n_unique())
    sizes = sizes.with_row_index("order").with_columns(rest=size.sum() - size)
    counts = held.group_by("group", "term", "kind").len("people").join(sizes, on="group")
    shares = counts.with_columns(
        share=people / size, others_share=(people.sum().over("term", "kind") - people) / pl.col("rest")
    )
    lead = pl.col("share") - pl.col("others_share")
    ranked = shares.filter(people >= 2, pl.col("rest") > 0, lead > 0).sort(
        "order", -lead, -people.cast(pl.Int64), "kind", "term"
    )
    best = ranked.group_by("group", maintain_order=True).head(_TOP_INTERESTS).with_columns(pl.col(pl.Float64).round(4))
    return best.select(list(schema := dict(schema_of("group_interests")))).cast(pl.Schema(schema))
