"""A home with its graph, which is opened when first needed."""

from typing import TYPE_CHECKING

from graphkb.core.errors import GraphkbError, ServerFailure, unknown
from graphkb.core.progress import Reporter
from graphkb.core.workers import Workers
from graphkb.store.home import Home

if TYPE_CHECKING:
    from graphkb.server.local import LocalServer
    from graphkb.store.graph import Graph


class Store:
    def __init__(self, home: Home, reporter: Reporter) -> None:
        self.home = home
        self.reporter = reporter
        self.workers = Workers()
        self._graph: Graph | None = None

    @property
    def server(self) -> "LocalServer":
        from graphkb.server.local import LocalServer

        return LocalServer(self.home, self.reporter)

    @property
    def is_local(self) -> bool:
        from graphkb.store.address import connected_address

        return connected_address(self.home) is None

    @property
    def graph(self) -> "Graph":
        if self._graph is None:
            from graphkb.store.address import connected_address, local_address
            from graphkb.store.graph import Graph
            from graphkb.store.schema import open_schema

            address = connected_address(self.home)
            if address is None:
                running = self.server.process() is not None
                address = local_address(self.server)
                if not running:
                    self.reporter.note("Neo4j is running, and stays up for the next command; `db stop` ends it.")
            graph = Graph(address, self.server.folder if self.is_local else None)
            try:
                open_schema(graph, self.home)
            except BaseException:
                graph.close()
                raise
            self._graph = graph
        return self._graph

    def close(self) -> None:
        if self._graph:
            self._graph.close()
            self._graph = None

    def recover(self, error: BaseException) -> None:
        """After a failed write, as on a full disk, Neo4j refuses all work until it is restarted.

        It would not manage to shut down in good order, and trying writes more to a log that is torn already.
        """
        # Where one of our own files met the full disk first, Neo4j may have failed too without being asked.
        if (isinstance(error, ServerFailure) or self.home.met_full_disk(error)) and self.is_local:
            self.close()
            self.server.stop(at_once=True)

    def require_home(self) -> None:
        """For commands that only read: a mistyped folder should not become a new home with a server."""
        if not self.home.exists:
            raise GraphkbError(f"there is no knowledge base in {self.home.path}; `load` or `run` makes one")

    def users(self, only: str | None = None) -> list[str]:
        """Every user's name in order, or just the one that is asked for, which must exist."""
        self.require_home()
        names: list[str] = self.graph.read("store/users")[0]["names"]
        if only is None:
            return names
        if only not in names:
            raise unknown("user", only, names)
        return [only]
