"""What a stage of the grain of a record is made of."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import ClassVar

import polars as pl

from graphkb.core.progress import Advance
from graphkb.core.settings import Settings
from graphkb.stages.post import Post
from graphkb.stages.timelines import Timelines
from graphkb.store.graph import Run
from graphkb.store.store import Store


class RecordMethod(ABC):
    """Finds something in each post. The runner decides which posts it is given, and which of its results are written.

    One is made for each analysis. It gets one batch of people at a time, in any thread.
    """

    fills: ClassVar[tuple[str, ...]] = ()
    """The fields of `Post` that it fills in."""
    shown: ClassVar[tuple[str, ...]] = ()
    """The columns that `write` puts into the graph."""
    cost: float = 1
    """Its share of the progress bar."""

    def __init__(self, store: Store, settings: Settings) -> None:
        self.store, self.settings = store, settings

    @abstractmethod
    def inputs(self, timelines: Timelines) -> pl.DataFrame:
        """Return, for each post, all that its result depends on, apart from what the stage declares."""

    def pending(self, timelines: Timelines, changed: pl.Series) -> pl.Series:
        """Return which posts to work on, given those whose inputs have changed."""
        return changed

    @abstractmethod
    def work(self, timelines: Timelines, rows: list[int], inputs: pl.DataFrame, advance: Advance) -> None:
        """Fill in the posts of some rows, whose `inputs` these are. It may `advance` by the posts that are done."""

    def write(self, run: Run, posts: Sequence[Post]) -> None:  # noqa: B027
        """Put the results of some posts into the graph, where the old ones have just been deleted."""

    def finish(self) -> None:  # noqa: B027
        """Say what is to be said at the end."""
