"""A study's tables: the panel, comparisons, ties, and what each column means."""

from __future__ import annotations

from collections.abc import Sequence
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, Literal, overload

from graphkb.api.base import Methods
from graphkb.api.operations import operation
from graphkb.core.errors import one_of
from graphkb.core.types import StrPath

if TYPE_CHECKING:
    import polars as pl

    from graphkb.core.topic_sets import TopicSet
    from graphkb.read.panel import Periods


class Studies(Methods):
    """The methods that describe people over time, in groups, and in relation to each other."""

    @operation("panel USER", table="panel", served="owner")
    def panel(
        self,
        user: str | None = None,
        *,
        every: str = "week",
        since: str | date | None = None,
        until: str | date | None = None,
        topics: StrPath | None = None,
        attributes: Sequence[str] | None = None,
        pseudonymise: StrPath | None = None,
    ) -> pl.DataFrame:
        """List a row for each person and period, in their local time.

        Args:
            user: One person. The default is everyone.
            every: day, week, month, quarter or year.
            since: The first day that counts.
            until: The last day that counts.
            topics: A codebook's name. The default is the main topic set.
            attributes: Show only these attributes. Pseudonymised rows have none but these.
            pseudonymise: A key file, made if it is missing. Names become keyed hashes.

        Returns:
            The columns that `dictionary` explains, with no gap between a person's first period and their last.
        """
        from graphkb.read.panel import Periods

        store, viewer = self._store, self._owner(pseudonymise, attributes)
        topic_set = store.home.topic_set(topics)
        rows = self._panel(user, Periods(every, since, until), topic_set)
        return viewer.with_attributes(store, viewer.table("panel", rows, topic_set.names))

    @operation("compare ATTRIBUTE", table="compare", served="everyone owner")
    def compare(
        self,
        attribute: str,
        *,
        every: str = "week",
        since: str | date | None = None,
        until: str | date | None = None,
        topics: StrPath | None = None,
        least_hours: float = 0,
        interests: bool = False,
        plot: StrPath | None = None,
        pseudonymise: StrPath | None = None,
    ) -> pl.DataFrame:
        """Compare groups of people on each measure of the panel.

        The topics' shares are corrected by the check samples, if any are coded.

        Args:
            attribute: The attribute whose values are the groups. A number with many values is split at its median.
            every: day, week, month, quarter or year. Measures are for one such period. One that was partly seen counts
                for that part.
            since: The first day that counts.
            until: The last day that counts.
            topics: A codebook's name. The default is the main topic set.
            least_hours: For the measures of places and trips, leave out periods with fewer observed hours.
            interests: List the interests that most set each group apart, in place of the measures.
            plot: A .png, .svg or .pdf file to draw the measures in.
            pseudonymise: A key file, made if it is missing. The titles of interests become keyed hashes.

        Returns:
            The columns measure, group, people, mean, low and high, and the others that `dictionary` explains.
        """
        from graphkb.coding.estimates import corrected
        from graphkb.read import averages, comparison
        from graphkb.read.panel import Periods, without_thin

        store, periods, viewer = self._store, Periods(every, since, until), self._owner(pseudonymise)
        store.require_home()
        topic_set, groups = store.home.topic_set(topics), comparison.groups_by(store, attribute)
        comparison.note_small(groups, store.reporter)
        if plot:
            from graphkb.evaluation import plots

            plots.check_plot_name(plot)
        if plot or not interests:
            panel = without_thin(self._panel(None, periods, topic_set, while_on=True), least_hours)
            spans = averages.record_spans(store.home, panel["user"].unique().to_list())
            covered = averages.with_coverage(panel, spans, periods)
            comparison.note_coverage(covered, groups, every, store.reporter)
            rows = comparison.compare(averages.person_means(covered), groups)
            rows = corrected(store, topic_set, rows, groups, periods.days)
        if plot:
            plots.plot_groups(rows, f"Means of a {every}, by {attribute}", Path(plot))
        if interests:
            from graphkb.stages.runner import before_reading
            from graphkb.store.stages import PROFILES

            before_reading(store, [PROFILES])
            rows = comparison.distinctive_interests(comparison.held_interests(store), groups)
            return viewer.table("group_interests", rows)
        return viewer.table("compare", rows)

    @overload
    def ties(
        self,
        user: str | None = None,
        *,
        format: None = None,
        attributes: Sequence[str] | None = None,
        pseudonymise: StrPath | None = None,
    ) -> pl.DataFrame: ...
    @overload
    def ties(
        self,
        user: str | None = None,
        *,
        format: Literal["graphml"],
        attributes: Sequence[str] | None = None,
        pseudonymise: StrPath | None = None,
    ) -> str: ...
    @operation("ties USER", table="ties", formats="graphml", served="everyone")
    def ties(
        self,
        user: str | None = None,
        *,
        format: Literal["graphml"] | None = None,
        attributes: Sequence[str] | None = None,
        pseudonymise: StrPath | None = None,
    ) -> pl.DataFrame | str:
        """List who replies to, reposts and mentions whom.

        Args:
            user: Only the ties that this person's posts make. The default is everyone's.
            format: graphml, for the text of a file that Gephi opens.
            attributes: In GraphML, give people only these attributes. Pseudonymised people have none but these.
            pseudonymise: A key file, made if it is missing. Names become keyed hashes.

        Returns:
            The columns user, other, replies, reposts and mentions.
        """
        import polars as pl

        from graphkb.export.graphml import graphml
        from graphkb.read import tables
        from graphkb.stages.runner import before_reading
        from graphkb.store.columns import Sensitivity
        from graphkb.store.stages import TIES

        before_reading(self._store, [TIES], user)
        store, viewer, users = self._store, self._owner(pseudonymise, attributes), self._store.users(user)
        ties = tables.ties(store, viewer, users)
        if format is None:
            return ties
        one_of("format", format, ["graphml"])
        names = {*(viewer.value(Sensitivity.PERSON, name) for name in users), *ties["other"]}
        return graphml(viewer.with_attributes(store, pl.DataFrame({"user": sorted(names)}, {"user": pl.String})), ties)

    @operation("dictionary TABLE")
    def dictionary(self, table: str | None = None, *, topics: StrPath | None = None) -> pl.DataFrame:
        """List each column's type, unit and meaning.

        Args:
            table: One table, such as panel. The default is all.
            topics: A codebook's name. The default is the main topic set.

        Returns:
            The columns table, column, type, unit, meaning and attribute, also for this home's topics and attributes.
        """
        from graphkb.read.dictionary import dictionary

        return dictionary(self._store, table, self._store.home.topic_set(topics).names)

    def _panel(self, user: str | None, periods: Periods, topic_set: TopicSet, while_on: bool = False) -> pl.DataFrame:
        from graphkb.read.panel import panel
        from graphkb.stages.runner import before_reading
        from graphkb.store.stages import DAYS, TRIPS
        from graphkb.store.status import Status

        store = self._store
        before_reading(store, [DAYS], user)
        status = Status(store)
        users = sorted(status.ever_analysed(DAYS).intersection(status.concerned(DAYS, user)))
        return panel(store.home, users, status.concerned(TRIPS, user), topic_set, periods, while_on)
