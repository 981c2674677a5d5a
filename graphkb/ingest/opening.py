"""What is done to a database before any command uses it."""

from contextlib import suppress

from graphkb.core.errors import Busy, GraphkbError
from graphkb.core.progress import some_of
from graphkb.store.store import Store
from graphkb.store.write_lock import is_held

UNCHECKED = (
    "graphkb 0.2 may have misread the records of {}: it stored direct messages, and took some private posts for "
    "public. Load their files again and `unload` these loads, or keep them as they are with `accept`."
)


class Opening:
    """A store calls this with each new connection. A command that needs no database imports no driver."""

    def __init__(self) -> None:
        self._warned = False

    def __call__(self, store: Store) -> None:
        """Migrate an older format, finish what was interrupted, and warn once of records to check."""
        from graphkb.store.schema import open_schema
        from graphkb.store.spool import has_spool

        state = open_schema(store)
        if "erasing" in state:
            from graphkb.ingest.erasure import finish

            # Whoever holds the lock is at it.
            with suppress(Busy), store.writing("forget"):
                store.finished = finish(store)
        elif has_spool(store.home) and not is_held(store.home):
            _take_in_waiting(store)
        if "unchecked" in state and not self._warned:
            self._warned = True
            store.reporter.note(UNCHECKED.format(some_of(state["unchecked"].split())))


def _take_in_waiting(store: Store) -> None:
    """`serve` may have ended with fixes in the spool. They are safe there, so no command fails or waits for them."""
    from graphkb.store.spool import opened

    with suppress(GraphkbError), opened(store.home) as spool:
        if spool.latest():
            from graphkb.ingest.live.intake import take_in

            with store.writing("serve"):
                take_in(store)
