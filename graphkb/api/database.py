"""`db`: the server behind a home folder."""

import os
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from graphkb.api.operations import operation
from graphkb.core.errors import GraphkbError
from graphkb.core.results import ServerStatus
from graphkb.core.types import StrPath

if TYPE_CHECKING:
    from graphkb.store.store import Store


class Database:
    """Start, stop, back up or change the server."""

    def __init__(self, store: "Store") -> None:
        self._store = store

    @operation("db start", writes=True)
    def start(self) -> ServerStatus:
        """Start the home folder's server.

        Returns:
            What `status` does.
        """
        self._store.close()
        self._store.graph.check()
        return self.status()

    @operation("db stop", writes=True)
    def stop(self) -> bool:
        """Stop the home folder's server.

        Returns:
            Whether it ran.
        """
        self._store.close()
        if not self._store.home.exists:
            return self._store.server.stop()
        with self._store.writing("db stop"):
            self._store.home.clear_scratch()
            return self._store.server.stop()

    @operation("db status")
    def status(self) -> ServerStatus:
        """Say whether the server runs, and where.

        Returns:
            Its addresses, its process, and where the password for programs is. `browse` logs Neo4j Browser in.
        """
        from graphkb.server.config import LOOPBACK
        from graphkb.store.address import connected_address

        home, server = self._store.home, self._store.server
        if address := connected_address(home):
            try:
                self._store.graph.check()
            except GraphkbError as error:
                self._store.reporter.note(str(error))
                return ServerStatus(str(home.path), "connected", False, address.uri)
            return ServerStatus(str(home.path), "connected", True, address.uri)
        process, ports = server.process(), server.ports
        if process is None or ports is None:
            return ServerStatus(str(home.path), "local", False)
        uri, browser = f"bolt://{LOOPBACK}:{ports.bolt}", f"http://{LOOPBACK}:{ports.http}/browser/"
        return ServerStatus(str(home.path), "local", True, uri, browser, process.pid, str(server.folder / "password"))

    @operation("db backup FILE", writes=True, said="Wrote {file}. It is not encrypted.")
    def backup(self, file: StrPath) -> None:
        """Write everything that was loaded, trained, corrected or added to one file.

        Args:
            file: A new file, outside the home folder.
        """
        from graphkb.ingest.live.intake import take_in
        from graphkb.store.backup import backup

        self._store.require_home()
        with self._store.writing("db backup"):
            take_in(self._store)
            backup(self._store, Path(file))

    @operation("db restore FILE", writes=True, said="Restored into {home}; `analyze` works the results out again.")
    def restore(self, file: StrPath) -> None:
        """Fill a new home folder from a backup.

        Results are worked out again when they are needed.

        Args:
            file: From `db backup`, of this or any earlier version.
        """
        from graphkb.store.backup import restore

        restore(self._store, Path(file))

    @operation("db connect URI", writes=True)
    def connect(
        self, uri: str, database: str | None = None, username: str | None = None, password: str | None = None
    ) -> ServerStatus:
        """Use another server, with the credentials in NEO4J_USERNAME and NEO4J_PASSWORD.

        They are kept in the home folder. Data is not moved.

        Args:
            uri: Such as neo4j+s://host:7687, or `local` for the home folder's own again.
            database: The database to use. The default is the server's.
            username: In place of NEO4J_USERNAME.
            password: In place of NEO4J_PASSWORD.

        Returns:
            What `status` does.
        """
        from graphkb.store.address import Address, remember_address
        from graphkb.store.graph import Graph
        from graphkb.store.schema import check_server, open_schema

        store, address = self._store, None
        if uri != "local":
            _check_uri(uri)
            password = password or os.environ.get("NEO4J_PASSWORD")
            if not password:
                raise GraphkbError("set NEO4J_PASSWORD, and NEO4J_USERNAME unless it is neo4j")
            address = Address(uri, username or os.environ.get("NEO4J_USERNAME") or "neo4j", password, database)
        with store.writing("db connect"):
            if address:
                with store.trying(Graph(address)):
                    check_server(store.graph)
                    open_schema(store)
                store.server.stop()
                if store.is_local and (store.server.folder / "data").exists():
                    store.reporter.note(
                        "What was loaded stays in the home folder's own server; `db connect local` returns to it."
                    )
            store.close()
            remember_address(store.home, address)
        return self.status()


def _check_uri(uri: str) -> None:
    try:
        parts = urlsplit(uri)
        valid = parts.scheme.partition("+")[0] in ("bolt", "neo4j") and parts.hostname and parts.port != 0
    except ValueError:
        valid = False
    if "@" in uri:
        raise GraphkbError("give the credentials in NEO4J_USERNAME and NEO4J_PASSWORD, not in the address")
    if not valid:
        raise GraphkbError(f"{uri!r} is not a Neo4j address, such as neo4j+s://host:7687 or bolt://127.0.0.1:7687")
