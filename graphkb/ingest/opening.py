"""What is done to a database before any command uses it."""

from contextlib import suppress

from graphkb.core.errors import Busy
from graphkb.core.progress import some_of
from graphkb.store.store import Store

UNCHECKED = (
    "graphkb 0.2 may have misread the records of {}: it stored direct messages, and took some private posts for "
    "public. Load their files again and `unload` these loads, or keep them as they are with `accept`."
)


class Opening:
    """A store calls this with each new connection. A command that needs no database imports no driver."""

    def __init__(self) -> None:
        self._warned = False

    def __call__(self, store: Store) -> None:
        """Migrate an older format, finish a deletion that was interrupted, and warn once of records to check."""
        from graphkb.store.schema import open_schema

        state = open_schema(store)
        if "erasing" in state:
            from graphkb.ingest.erasure import finish

            # Whoever holds the lock is at it.
            with suppress(Busy), store.writing("forget"):
                store.finished = finish(store)
        if "unchecked" in state and not self._warned:
            self._warned = True
            store.reporter.note(UNCHECKED.format(some_of(state["unchecked"].split())))
