"""Running the numeric work on a Dask cluster, which needs the `cluster` extra."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any, TypeVar

from graphkb.core.errors import GraphkbError
from graphkb.core.workers import Workers

T = TypeVar("T")
R = TypeVar("R")
_WAIT_FOR_WORKERS_S = 60


class DaskWorkers(Workers):
    """A job whose worker dies is run again by the scheduler. Inputs travel with their job, so none is lost with it."""

    is_remote = True

    def __init__(self, address: str) -> None:
        try:
            from distributed import Client
        except ImportError:
            raise GraphkbError("--scheduler needs Dask; install graphkb with its `cluster` extra") from None
        try:
            self._client: Any = Client(address, timeout=10, set_as_default=False)  # type: ignore[no-untyped-call,unused-ignore]
            self._client.wait_for_workers(1, _WAIT_FOR_WORKERS_S)
        except (OSError, ValueError) as error:
            raise GraphkbError(f"no Dask scheduler with a worker answers at {address}: {error}") from error

    def map(self, job: Callable[[T], R], inputs: Iterable[T]) -> Iterator[R]:
        """Yield the job's result for each input, in order, with only a few inputs sent ahead."""
        ahead = 2 * max(1, sum(self._client.nthreads().values()))
        running: deque[Any] = deque()
        for each in inputs:
            # As a bound call, since Dask would search a list or tuple of inputs for tasks.
            running.append(self._client.submit(partial(job, each), pure=False))
            if len(running) >= ahead:
                yield self._result(running.popleft())
        while running:
            yield self._result(running.popleft())

    def _result(self, future: Any) -> Any:
        try:
            return future.result()
        # Whatever went wrong on a worker, or on the way to it, arrives here as its own kind.
        except Exception as error:
            raise GraphkbError(f"the Dask cluster failed: {type(error).__name__}: {error}") from error

    def close(self) -> None:
        """Disconnect from the scheduler."""
        self._client.close()
