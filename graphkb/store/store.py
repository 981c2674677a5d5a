"""A home with its graph, which is opened when first needed."""

import threading
from collections.abc import Callable
from contextlib import suppress
from pkgutil import resolve_name
from typing import TYPE_CHECKING

from graphkb.core.errors import Busy, GraphkbError, ServerFailure, unknown
from graphkb.core.paths import met_full_disk
from graphkb.core.progress import Reporter, some_of
from graphkb.core.types import Row
from graphkb.core.workers import Workers
from graphkb.store import files
from graphkb.store.home import Home

if TYPE_CHECKING:
    from graphkb.server.local import LocalServer
    from graphkb.store.graph import Graph

UNCHECKED = (
    "graphkb 0.2 may have misread the records of {}: it stored direct messages, and took some private posts for "
    "public. Load their files again and `unload` these loads, or keep them as they are with `accept`."
)


class Store:
    """Everything that one knowledge base holds, and whom to tell about progress."""

    def __init__(self, home: Home, reporter: Reporter) -> None:
        self.home = home
        self.reporter = reporter
        self.workers = Workers()
        self.finished: str | None = None
        """The request of the interrupted deletion that opening the graph has finished."""
        self._graph: Graph | None = None
        self._still_runs: Callable[[], bool] = lambda: True
        self._opening, self._warned = threading.RLock(), False

    @property
    def server(self) -> "LocalServer":
        """The home's own server, whether or not it runs."""
        from graphkb.server.local import LocalServer

        home = self.home
        return LocalServer(
            home.file(files.SERVER), lambda: home.lock("server"), lambda: home.settings().server, self.reporter
        )

    @property
    def is_local(self) -> bool:
        """Whether the home uses its own server."""
        return not self.home.file(files.CONNECTION).exists()

    @property
    def graph(self) -> "Graph":
        """The database. If need be the server is started, an older format migrated, and a deletion finished."""
        with self._opening:
            if self._graph and not self._still_runs():
                self.close()
            while self._graph is None:
                state = self.open(*self._connection())
                if "erasing" in state:
                    # Whoever holds the lock is at it.
                    with suppress(Busy), self.home.writing():
                        self.finished = resolve_name("graphkb.ingest.erasure:finish")(self)
                if "unchecked" in state and not self._warned:
                    self._warned = True
                    self.reporter.note(UNCHECKED.format(some_of(state["unchecked"].split())))
            return self._graph

    def _connection(self) -> tuple["Graph", Callable[[], bool]]:
        from graphkb.server.java import is_alive
        from graphkb.store.address import connected_address, local_address
        from graphkb.store.graph import Graph

        if address := connected_address(self.home):
            return Graph(address), lambda: True
        server = self.server
        running = server.process()
        self.home.create()
        address = local_address(server)
        if not running:
            self.reporter.note("Neo4j is running, and stays up for the next command; `db stop` ends it.")
        process = running if running and is_alive(running) else server.process()
        return Graph(address, server.folder), lambda: process is not None and is_alive(process)

    def open(self, graph: "Graph", still_runs: Callable[[], bool] = lambda: True) -> Row:
        """Use this connection once its database is ready for this home, and return the properties of the Home node.

        It is used until `close`, or until another command stops its server, as `forget` does.
        """
        from graphkb.store.schema import open_schema

        self.close()
        self._graph, self._still_runs = graph, still_runs
        try:
            return open_schema(self)
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        """Close the connection. The server keeps running."""
        if self._graph:
            self._graph.close()
            self._graph = None

    def recover(self, error: BaseException) -> None:
        """Kill the server after a failed write, as on a full disk, since it refuses all work until it is restarted.

        It would not manage to shut down in good order, and trying writes more to a log that is torn already.
        """
        # Where one of our own files met the full disk first, Neo4j may have failed too without being asked.
        if (isinstance(error, ServerFailure) or met_full_disk(self.home.path, error)) and self.is_local:
            self.close()
            self.server.stop(at_once=True)

    def require_home(self) -> None:
        """Refuse a folder that is no home, so that a command which only reads never makes one of a mistyped name."""
        if not self.home.exists:
            raise GraphkbError(f"there is no knowledge base in {self.home.path}; `load` or `run` makes one")

    def users(self, only: str | None = None) -> list[str]:
        """Return every user's name in order, or just the one that is asked for, which must exist."""
        self.require_home()
        names: list[str] = self.graph.read("store/users")[0]["names"]
        if only is None:
            return names
        if only not in names:
            raise unknown("user", only, names)
        return [only]
