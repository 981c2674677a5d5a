"""What `serve` does besides pages: it runs the inbox and the followers, and stores and analyses what they bring."""

import gc
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pkgutil import resolve_name

from anyio.from_thread import start_blocking_portal

from graphkb.core.errors import Busy, GraphkbError
from graphkb.core.types import StrPath
from graphkb.ingest.erasure import finish
from graphkb.ingest.live.intake import take_in
from graphkb.live.following import Following
from graphkb.live.inbox import receiving
from graphkb.live.listening import listen
from graphkb.recommending.news import AT_ONCE, embed_news, embedded_news, news_digest
from graphkb.stages.choosing import Labelling
from graphkb.stages.links.on_demand import link
from graphkb.stages.runner import analyse
from graphkb.stages.topics.classify import classify
from graphkb.store.loads import read_loads
from graphkb.store.spool import opened
from graphkb.store.stages import STAGES, TEXTS
from graphkb.store.status import Status, current_wiki
from graphkb.store.store import Store
from graphkb.store.write_lock import patience, turn
from graphkb.text.encoder import Encoder

_LOOK_EVERY_S = 0.25
_REST = 1 / 3
"""It rests for this share of a round's time, so that other commands get their turn and records gather."""
_LONGEST_REST_S = 60
_TRIAL = "Quartet plays two encores in Paris"
_TURN_S = 0.0005
"""A request needs Python's lock a dozen times, and would wait 5 ms for it each time while an analysis runs."""


class Collector:
    """Keeps a home current."""

    def __init__(self, store: Store, address: str, following: Following) -> None:
        self._store, self._following, self.address = store, following, address
        self._done: tuple[int | None, bytes] | None = None
        """The last fix that waited, and the turn at the write lock, in the last round."""
        self._news_waits = False

    def run(self, stop: threading.Event) -> None:
        """Work in rounds until `stop` is set. A round that fails is tried again."""
        store, rest_s, failures = self._store, 0.0, 0
        with opened(store.home) as spool:
            while not stop.wait(rest_s):
                began, rest_s = time.monotonic(), _LOOK_EVERY_S
                try:
                    waiting = spool.latest()
                    if self._done is None or waiting not in (None, self._done[0]) or turn(store.home) != self._done[1]:
                        self._round(waiting)
                        rest_s, failures = min(max(rest_s, _REST * (time.monotonic() - began)), _LONGEST_REST_S), 0
                    elif self._news_waits:
                        self._embed_news()
                        rest_s = 0
                except Busy:
                    pass
                # The inbox goes on whatever has failed here, and its fixes wait.
                except Exception as error:
                    cause = error if isinstance(error, GraphkbError) else repr(error)
                    store.reporter.note(f"New records are kept, but wait for another try: {cause}")
                    store.recover(error)
                    self._done, rest_s, failures = None, min(2**failures, _LONGEST_REST_S), failures + 1

    def _round(self, waiting: int | None) -> None:
        store, first = self._store, self._done is None
        with patience(0), store.writing("serve"):
            # After `db stop`, only a new record starts Neo4j again.
            if running := first or waiting or not store.is_local or store.server.process():
                finish(store)
                take_in(store)
                self._following.choose(read_loads(store.graph))
                analyse(store, STAGES.values())
            self._done = waiting, turn(store.home)
        self._news_waits = bool(running) and news_digest(store) is not None
        if first:
            if Status(store).concerned(TEXTS):
                _warm_models(store)
            # Otherwise each search for cycles would go through all the libraries, and hold up the inbox.
            gc.freeze()

    def _embed_news(self) -> None:
        """A little at a time, so that no new record waits for long."""
        store = self._store
        self._news_waits = bool(embed_news(store, encoder := Encoder(store.home.settings().topics), AT_ONCE))
        if not self._news_waits:
            embedded_news(store, encoder)


def _warm_models(store: Store) -> None:
    """Load what the first new post would wait for."""
    classify(store, [_TRIAL], None, None, Labelling(), None)
    if current_wiki(store):
        link(store, [_TRIAL], None, None)
    for stage in STAGES.values():
        resolve_name(stage.run)


@contextmanager
def collecting(
    store: Store, inbox: str, cert: StrPath | None, key: StrPath | None, behind: str | None
) -> Iterator[Collector]:
    """Open the inbox, which needs no Neo4j, and start the followers."""
    with ExitStack() as stack:
        listener, encryption = listen(inbox, cert, key, behind)
        stack.enter_context(listener)
        store.home.create()
        lock = store.home.lock("serve")
        with suppress(TimeoutError):
            stack.enter_context(lock.acquire(timeout=0))
        if lock.lock_counter != 1:
            raise GraphkbError(f"`serve` is running for {store.home.path} already")
        stack.callback(sys.setswitchinterval, sys.getswitchinterval())
        sys.setswitchinterval(_TURN_S)
        # Each has a thread and a loop of its own, since parsing a long page must not delay a phone.
        of_inbox, of_follows = (stack.enter_context(start_blocking_portal()) for _ in range(2))
        stack.enter_context(of_inbox.wrap_async_context_manager(receiving(store.home, listener, encryption)))
        following = Following(store)
        stack.callback(of_follows.start_task_soon(following.for_good).cancel)
        address = f"{'https' if encryption else 'http'}://{inbox.rpartition(':')[0]}:{listener.getsockname()[1]}"
        yield Collector(store, address, following)
