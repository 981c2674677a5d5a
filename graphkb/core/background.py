"""Writing people's results while the next people's are worked out.

These threads run in their caller's context, so they share its write lock.
"""

import sys
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import copy_context
from typing import TypeVar

T = TypeVar("T")
R = TypeVar("R")

_TURN_S = 0.0003
_AHEAD = 4
"""People differ in size, so that with only one waiting, either side would often be idle."""


def write_in_background(writes: Iterable[Callable[[], None]]) -> None:
    """Run each write, in order, while `writes` makes the next, so that neither Python nor Neo4j waits for the other.

    None is begun after one that failed, and none is still running when this returns or raises.
    """

    def after(earlier: Future[None] | None, write: Callable[[], None]) -> None:
        if earlier:
            earlier.result()
        write()

    from threadpoolctl import threadpool_limits

    pending: deque[Future[None]] = deque()
    # One person's matrices are small. More threads for them would mostly spin, on the cores that Neo4j needs.
    with ThreadPoolExecutor(1) as writer, threadpool_limits(1, "blas"), _taking_turns():
        try:
            for write in writes:
                pending.append(writer.submit(copy_context().run, after, pending[-1] if pending else None, write))
                while pending and (len(pending) > _AHEAD or pending[0].done()):
                    pending.popleft().result()
            if pending:
                pending[-1].result()
        finally:
            writer.shutdown(cancel_futures=True)
            if isinstance(writes, Generator):
                writes.close()


def in_threads(
    job: Callable[[T], R], inputs: Iterable[T], at_once: int, stop: Callable[[], None] = lambda: None
) -> Generator[R, None, None]:
    """Yield the job's results in order, with a few under way. If those are not wanted any more, `stop` tells them."""
    running: deque[Future[R]] = deque()
    with ThreadPoolExecutor(at_once) as pool:
        try:
            for each in inputs:
                running.append(pool.submit(copy_context().run, job, each))
                if len(running) > at_once:
                    yield running.popleft().result()
            while running:
                yield running.popleft().result()
        finally:
            stop()
            pool.shutdown(cancel_futures=True)


@contextmanager
def _taking_turns() -> Iterator[None]:
    """A model needs Python's lock for a moment after each text, and would wait 5 ms for it whenever Python is busy."""
    usual = sys.getswitchinterval()
    sys.setswitchinterval(_TURN_S)
    try:
        yield
    finally:
        sys.setswitchinterval(usual)
