"""Where the numeric work for each user runs."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

from graphkb.core.background import in_threads

T = TypeVar("T")
R = TypeVar("R")
_THREADS = 2
"""Each holds one person's data, so more would cost memory."""


class Workers:
    """Runs jobs in this process. Jobs are plain functions of values: they touch neither the graph nor the home."""

    is_remote = False

    def map(self, job: Callable[[T], R], inputs: Iterable[T]) -> Iterator[R]:
        """Results in the order of `inputs`, which are drawn only as they are needed."""
        return map(job, inputs)

    def map_in_threads(self, job: Callable[[T], R], inputs: Iterable[T]) -> Iterator[R]:
        """As `map`, for a job that uses one core, and leaves Python's lock for most of its time."""
        return self.map(job, inputs) if self.is_remote else in_threads(job, inputs, _THREADS)

    def close(self) -> None:
        """Release whatever the workers hold."""
