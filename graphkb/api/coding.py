"""From a codebook to estimates: codebook, sample, mark, agreement and estimate."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from graphkb.api.base import Methods
from graphkb.api.operations import operation
from graphkb.core.errors import GraphkbError, one_of
from graphkb.core.results import Rows
from graphkb.core.types import StrPath

if TYPE_CHECKING:
    import polars as pl


class Coding(Methods):
    """The methods of a content analysis."""

    @operation(
        "codebook add FILE",
        writes=True,
        said="Stored {result}. `--topics {result}` chooses it, and posts are labelled with it when that is next "
        "needed.",
    )
    def add_codebook(self, file: StrPath) -> str:
        """Store a topic set beside the main one, or a new version of one.

        Posts are labelled with it when that is next needed.

        Args:
            file: A TOML file.

        Returns:
            Its name, which is the file's without the ending.
        """
        from graphkb.ingest.codebooks import add_codebook

        return add_codebook(self._store, file).name

    @operation(
        "codebook remove NAME",
        writes=True,
        said="Removed {name}. Its marks and samples stay, and hold again if you add it again.",
    )
    def remove_codebook(self, name: str) -> None:
        """Take a codebook and its labels away. Its marks and samples stay, and hold again if it is added again.

        Args:
            name: From `codebook list`.
        """
        from graphkb.ingest.codebooks import remove_codebook
        from graphkb.stages.topics.codebooks import keep_codebooks

        store = self._store
        store.require_home()
        with store.writing("codebook remove"):
            others = store.home.codebooks()
            del others[one_of("codebook", name, others)]
            # Its labels go first, so that an interruption leaves none that nothing would take away.
            keep_codebooks(store, others.values())
            remove_codebook(store, name)

    @operation("codebook list")
    def codebooks(self) -> Rows:
        """List the topic sets that are stored beside the main one.

        Returns:
            The columns name, topics, which counts them, and marks, which counts each post once for each coder.
        """
        from graphkb.coding.listing import codebooks

        return codebooks(self._store)

    @operation("sample", writes=True)
    def sample(
        self,
        *,
        size: int,
        purpose: str,
        topics: StrPath | None = None,
        by: str | None = None,
        seed: int = 0,
        out: StrPath | None = None,
        source: str = "posts",
        unknown_audience: bool = False,
    ) -> pl.DataFrame:
        """Draw people's own public posts by lot, for coders to label.

        No post is in two samples of one set. The same options give the same sheet again, until the posts change.

        Args:
            size: How many posts in all.
            purpose: check, to correct the estimates, or training, for `train` to learn from.
            topics: A codebook's name. The default is the main topic set.
            by: An attribute. Equally many are drawn from each of its groups.
            seed: Another seed draws other posts.
            out: Also write the sheet to this CSV file, for a spreadsheet.
            source: posts, or activity. Each action is a lot, so an item is drawn by how often it was seen.
            unknown_audience: Let coders read posts whose export does not say who could see them.

        Returns:
            The columns sample, user, id, text, and labels, which is blank.
        """
        from graphkb.coding.sampling import sample
        from graphkb.evaluation.sheets import check_sheet_name, write_sheet

        store = self._store
        viewer = replace(self._onlookers("a sheet", unknown_audience), activity=_is_activity(source))
        store.require_home()
        if out is not None:
            check_sheet_name(Path(out))
        sheet = sample(store, viewer, store.home.topic_set(topics), size, purpose, by, seed)
        if out is not None:
            write_sheet(sheet, Path(out))
        return sheet

    @operation("mark POST VERDICT TOPIC", writes=True)
    def mark(
        self,
        post: str | None = None,
        verdict: str | None = None,
        topic: str | None = None,
        *,
        file: StrPath | None = None,
        topics: StrPath | None = None,
        coder: str | None = None,
    ) -> None:
        """Take a coded sheet back, or say that one post's topic is right or wrong, or that it has none.

        Marks in a check sample correct the estimates. The others take effect at the next `train`.

        Args:
            post: A post's id, or its key.
            verdict: right, wrong, none or undo.
            topic: The topic that is right or wrong. For undo, the default is all of the post's marks.
            file: A sheet from `sample`. Its `labels` have topics with ; between them, or none. A blank is not judged.
            topics: A codebook's name. The default is the main topic set.
            coder: Whose marks these are. The default is me. Those of adjudicator settle disputes.
        """
        from graphkb.coding.returns import mark_sheet
        from graphkb.ingest.marks import coder_named, mark

        store = self._store
        store.require_home()
        topic_set = store.home.topic_set(topics)
        if file is not None and post is None:
            mark_sheet(store, topic_set, file, coder_named(coder))
        elif file is None and post is not None and verdict is not None:
            mark(store, topic_set, post, verdict, topic, coder_named(coder))
        else:
            raise GraphkbError("give either a post and a verdict, or a sheet with --file")

    def code(
        self, sample: str, position: int, labels: Sequence[str], topics: StrPath | None = None, coder: str | None = None
    ) -> None:
        """Store all the topics of one post of a sample, as the explorer's page for coding does.

        Args:
            sample: The sample's name.
            position: The post's row on its sheet, from 1.
            labels: Its topics, or `none`.
            topics: A codebook's name. The default is the main topic set.
            coder: Who coded it. The default is me.
        """
        from graphkb.coding.returns import code_post
        from graphkb.ingest.marks import coder_named

        self._store.require_home()
        code_post(self._store, self._store.home.topic_set(topics), sample, position, labels, coder_named(coder))

    @operation("marks USER", shown="post user time text topic verdict coder")
    def marks(self, user: str | None = None, *, topics: StrPath | None = None) -> Rows:
        """List the marks on posts' topics.

        Args:
            user: One person. The default is everyone.
            topics: A codebook's name. The default is the main topic set.

        Returns:
            The columns post, user, time, text, topic, verdict, coder, by_model and sample.
        """
        from graphkb.coding.listing import marks

        self._not_pseudonymised("marks")
        return marks(self._store, self._store.home.topic_set(topics), self._store.users(user))

    @operation("agreement", table="agreement")
    def agreement(
        self,
        *,
        topics: StrPath | None = None,
        coders: Sequence[str] | None = None,
        disputes: bool = False,
        unknown_audience: bool = False,
        activity: bool = False,
    ) -> pl.DataFrame:
        """Give Krippendorff's alpha between coders, for each topic.

        Args:
            topics: A codebook's name. The default is the main topic set.
            coders: Compare only these. The default is all people, without the adjudicator.
            disputes: List the posts in dispute instead, as a sheet for the adjudicator.
            unknown_audience: Let that sheet have posts whose export does not say who could see them.
            activity: Let it have what people watched, listened to and searched for.

        Returns:
            The columns topic, coders, posts, alpha, low and high. With `disputes`, those of `sample`, and said.
        """
        from graphkb.coding import agreement

        store = self._store
        store.require_home()
        topic_set = store.home.topic_set(topics)
        if disputes:
            viewer = replace(self._onlookers("a sheet", unknown_audience), activity=activity)
            return agreement.disputes(store, viewer, topic_set, coders)
        return agreement.agreement(store, topic_set, coders)

    @operation("estimate", table="estimate", served="everyone owner")
    def estimate(
        self,
        *,
        topics: StrPath | None = None,
        by: str | None = None,
        every: str | None = None,
        plot: StrPath | None = None,
        source: str = "posts",
    ) -> pl.DataFrame:
        """Estimate the share of posts that have each topic, corrected by the check samples.

        Args:
            topics: A codebook's name. The default is the main topic set.
            by: An attribute, for the shares in each of its groups and their differences.
            every: day, week, month, quarter or year, in each author's local time.
            plot: A .png, .svg or .pdf file to draw the shares in.
            source: posts, or activity for the shares of the actions that have a text.

        Returns:
            The columns topic, group, period, posts, checked, machine_share, share, low and high, and the others that
            `dictionary` explains.
        """
        from graphkb.coding.estimates import estimate

        store = self._store
        store.require_home()
        topic_set = store.home.topic_set(topics)
        if plot:
            from graphkb.evaluation import plots

            plots.check_plot_name(plot)
        rows = estimate(store, topic_set, by, every, _is_activity(source))
        if plot:
            split = " and ".join(filter(None, [by, every]))
            plots.plot_estimates(
                rows, f"Shares of {source} in {topic_set.name}" + f", by {split}" * bool(split), Path(plot)
            )
        return rows


def _is_activity(source: str) -> bool:
    return one_of("source", source, ["posts", "activity"]) == "activity"
