"""Working results out: analyze."""

from collections.abc import Sequence
from contextlib import ExitStack

from graphkb.api.base import Methods
from graphkb.api.operations import operation
from graphkb.core.results import StageReport
from graphkb.core.types import StrPath


class Analysis(Methods):
    """The method that runs the stages."""

    @operation("analyze", writes=True)
    def analyze(
        self,
        only: str | None = None,
        user: str | None = None,
        *,
        refit: bool = False,
        scheduler: str | None = None,
        entities: str | None = None,
        place_size_m: float | None = None,
        topics: StrPath | None = None,
        method: str | Sequence[str] | None = None,
        model: str | None = None,
        enrichment: str | None = None,
        cutoff: str | None = None,
        news_days: float | None = None,
        news_part: str | None = None,
    ) -> list[StageReport]:
        """Work out whatever is missing or out of date.

        Choices of method are recorded in graphkb.toml, and hold until they are changed.

        Args:
            only: One stage, with those that it needs, such as links, topics, places, trips, profiles or concepts.
            user: One person only.
            refit: Fit the topics afresh, label every post again, and look for changes that other programs made.
            scheduler: The address of a Dask scheduler whose workers do the numeric work.
            entities: How names are found: wiki (the default) or neural.
            place_size_m: How many metres apart visits to one place may be. The default is 200.
            topics: thesis20 (the default), thesis12, thesis5, a TOML file or a codebook's name.
            method: For topics, semantic or thesis; for places, default, G, S, T, V, A, H, AH or AIF. Give one of each.
            model: A sentence-transformers model on the Hugging Face hub, or its folder.
            enrichment: How news adds words to posts: auto (the default), none, append or merge.
            cutoff: How many words enrich a post: dynamic (the default), fixed or threshold.
            news_days: How many days before a post its news may be. The default is 7.
            news_part: The part of the news to use: both (the default), title or body.

        Returns:
            For each stage, how many people it worked on, and how many were up to date.
        """
        from graphkb.stages import choosing, runner
        from graphkb.store.stages import STAGES, with_needs

        store, stages = self._store, with_needs([only] if only else STAGES)
        store.users(user)
        labelling = choosing.Labelling(topics, None, model, enrichment, cutoff, news_days, news_part)
        choosing.adopt(store, lambda: choosing.settings_from(store, labelling, method, place_size_m, entities))
        with ExitStack() as stack:
            if scheduler or refit:
                stack.enter_context(store.writing("analyze"))
            if scheduler:
                from graphkb.core.cluster import DaskWorkers

                stack.enter_context(store.working_with(DaskWorkers(scheduler)))
            if refit:
                runner.start_afresh(store)
            return runner.analyse(store, stages, user)
