"""Writing people's results while the next people's are worked out."""

from collections import deque
from collections.abc import Callable, Iterable
from concurrent.futures import Future, ThreadPoolExecutor

from threadpoolctl import threadpool_limits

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

    pending: deque[Future[None]] = deque()
    # One person's matrices are small. More threads for them would mostly spin, on the cores that Neo4j needs.
    with ThreadPoolExecutor(1) as writer, threadpool_limits(1, "blas"):
        try:
            for write in writes:
                pending.append(writer.submit(after, pending[-1] if pending else None, write))
                while pending and (len(pending) > _AHEAD or pending[0].done()):
                    pending.popleft().result()
            if pending:
                pending[-1].result()
        finally:
            writer.shutdown(cancel_futures=True)
