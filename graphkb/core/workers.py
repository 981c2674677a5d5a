"""Where the numeric work for each user runs."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

T = TypeVar("T")
R = TypeVar("R")


class Workers:
    """Runs jobs in this process. Jobs are plain functions of values: they touch neither the graph nor the home."""

    is_remote = False

    def map(self, job: Callable[[T], R], inputs: Iterable[T]) -> Iterator[R]:
        """Results in the order of `inputs`, which are drawn only as they are needed."""
        return map(job, inputs)

    def close(self) -> None:
        """Release whatever the workers hold."""
