"""A home with its graph, which is opened when first needed."""

import threading
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from typing import TYPE_CHECKING

from graphkb.core.errors import Busy, GraphkbError, ServerFailure, unknown
from graphkb.core.hashing import key_of
from graphkb.core.paths import met_full_disk
from graphkb.core.progress import Reporter, Unheard
from graphkb.core.workers import Workers
from graphkb.store import files, write_lock
from graphkb.store.home import Home

if TYPE_CHECKING:
    from graphkb.server.local import LocalServer
    from graphkb.store.graph import Graph


class Store:
    """Everything that one knowledge base holds, and whom to tell about progress. Threads may share it.

    Args:
        home: Its folder.
        reporter: Gets messages and progress.
        prepare: Makes the database ready, each time that it is opened.
        stored: Whether reads take the stored results, in place of waiting for current ones.
    """

    only_reads = False
    """Whether even what always needs current results takes the stored ones."""

    def __init__(self, home: Home, reporter: Reporter, prepare: Callable[["Store"], None], stored: bool) -> None:
        self.home, self.reporter, self.stored = home, reporter, stored
        self.finished: str | None = None
        """The request of the interrupted deletion that opening the graph has finished."""
        self._graph: Graph | None = None
        self._still_runs: Callable[[], bool] = lambda: True
        self._prepare, self._opening, self._workers = prepare, threading.RLock(), Workers()

    @contextmanager
    def writing(self, command: str, quietly: bool = False) -> Iterator[None]:
        """Wait for the write lock, and hold it. Others who wait are told the name of the outermost `command`."""
        if self.only_reads:
            raise Busy("those results are not worked out yet; `graphkb analyze` or `graphkb serve` does that")
        with write_lock.holding(self.home, command, Unheard() if quietly else self.reporter) as waited:
            if waited and self._graph:
                # The command before this one may have died in a deletion.
                with self._opening:
                    self._prepare(self)
            yield

    def note_once(self, message: str) -> None:
        """Say what holds for the home whatever is asked, unless it has been said of it. Not for matters of privacy."""
        if self.home.exists and not self.only_reads:
            try:
                self.home.new_file(files.SAID, key_of(message)).touch(0o600, exist_ok=False)
            except FileExistsError:
                return
        self.reporter.note(message)

    @property
    def workers(self) -> Workers:
        """Where numeric work runs."""
        return self._workers if write_lock.is_held(self.home) else Workers()

    @contextmanager
    def working_with(self, workers: Workers) -> Iterator[None]:
        """Give the holder of the write lock other workers, and close them afterwards."""
        try:
            with closing(workers) as self._workers:
                yield
        finally:
            self._workers = Workers()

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
    def is_blank(self) -> bool:
        """Whether the home's own server has no database yet."""
        return self.is_local and not any(self.server.folder.glob("data*"))

    @property
    def graph(self) -> "Graph":
        """The database. If need be the server is started, and the database prepared."""
        try:
            # The holder of the write lock may need the graph, so nobody waits for that lock while opening it.
            with self._opening, write_lock.patience(0):
                return self._opened()
        except Busy:
            with self.writing("db start"), self._opening:
                return self._opened()

    def _opened(self) -> "Graph":
        """A connection is used until `close`, or until another command stops its server, as `forget` does."""
        if self._graph and not self._still_runs():
            self.close()
        while self._graph is None:
            self._graph, self._still_runs = self._connection()
            try:
                self._prepare(self)
            except BaseException:
                self.close()
                raise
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

    @contextmanager
    def trying(self, graph: "Graph") -> Iterator[None]:
        """Use another connection as it is, in this thread alone, and close it afterwards."""
        with self._opening:
            self.close()
            self._graph, self._still_runs = graph, lambda: True
            try:
                yield
            finally:
                self.close()

    def close(self) -> None:
        """Close the connection. The server keeps running."""
        with self._opening:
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
