"""The connection to Neo4j. Queries are named by their path below `cypher/pipeline/`."""

import re
import shutil
import uuid
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Protocol, TypeVar

import neo4j
from neo4j import exceptions

from graphkb.core.errors import DISK_FULL, GraphkbError, ServerFailure
from graphkb.core.paths import RESERVE_BYTES
from graphkb.core.types import Row
from graphkb.store.address import Address
from graphkb.store.queries import query_text

T = TypeVar("T")
RETRY_FOR_S = 10


class Run(Protocol):
    """Runs a named query of the pipeline inside a transaction."""

    def __call__(self, query: str, /, **parameters: Any) -> list[Row]:
        """Return the query's rows."""


def _text(query: str, parameters: Mapping[str, Any]) -> str:
    """Neo4j 5 uses no index for a label or type that is a parameter, so those are written in. They are our own."""
    text = query_text(query if query.startswith("catalogue/") else f"pipeline/{query}")
    return re.sub(r"\$\(\$(\w*label|link)\)", lambda found: parameters[found[1]], text)


class Graph:
    """A connection to the database, which runs the pipeline's queries by name."""

    def __init__(self, address: Address, folder: Path | None = None) -> None:
        """`folder` is where the server keeps its files, if that is on this machine."""
        self.address, self._folder = address, folder
        with self._explained():
            self.driver = neo4j.GraphDatabase.driver(
                address.uri,
                auth=(address.username, address.password),
                telemetry_disabled=True,
                notifications_min_severity="OFF",
                max_transaction_retry_time=RETRY_FOR_S,
                connection_timeout=10,
            )

    def close(self) -> None:
        """Close the connection."""
        self.driver.close()

    def check(self) -> None:
        """Fail at once, without retries, if the server cannot be used."""
        with self._explained():
            self.driver.get_server_info()

    def read(self, query: str, /, **parameters: Any) -> list[Row]:
        """Run one query in a transaction that cannot write, and return its rows."""
        return self.transaction(lambda run: run(query, **parameters), write=False)

    def write(self, query: str, /, **parameters: Any) -> list[Row]:
        """Run one query in a transaction of its own, and return its rows."""
        return self.transaction(lambda run: run(query, **parameters))

    def transaction(self, work: Callable[[Run], T], write: bool = True) -> T:
        """Run several queries as one unit. `work` is called again after a transient error."""

        def attempt(transaction: neo4j.ManagedTransaction) -> T:
            def run(query: str, /, **parameters: Any) -> list[Row]:
                result = transaction.run(_text(query, parameters), parameters)
                keys = result.keys()
                return [dict(zip(keys, record, strict=True)) for record in result]

            return work(run)

        with self._session(write) as session:
            return session.execute_write(attempt) if write else session.execute_read(attempt)

    def projecting(self, query: str, /, write: bool = False, **parameters: Any) -> list[Row]:
        """Run a query that makes a GDS projection called `$graph`, and drop that even if the query fails."""

        def attempt(run: Run) -> list[Row]:
            names.append(f"graphkb-{uuid.uuid4()}")
            return run(query, graph=names[-1], **parameters)

        names: list[str] = []
        try:
            return self.transaction(attempt, write)
        finally:
            self.transaction(lambda run: run("store/home/drop_projections", names=names), write)

    def stream(self, query: str, /, **parameters: Any) -> Iterator[neo4j.Record]:
        """Read more rows than should be held at once."""
        with self._session(False) as session:
            yield from session.run(_text(query, parameters), parameters)

    def write_in_batches(self, query: str, /, **parameters: Any) -> list[Row]:
        """Run a query that commits as it goes, with `IN TRANSACTIONS`. It must be safe to run again."""
        keys, records = self.run_text(_text(query, parameters), parameters, write=True)
        return [dict(zip(keys, record, strict=True)) for record in records]

    def run_text(self, text: str, parameters: Mapping[str, Any], write: bool) -> tuple[list[str], list[neo4j.Record]]:
        """Run any Cypher. Unless `write` is set, the server refuses changes."""
        with self.running(text, parameters, write) as result:
            return list(result.keys()), list(result)

    @contextmanager
    def running(self, text: str, parameters: Mapping[str, Any], write: bool) -> Iterator[neo4j.Result]:
        """As `run_text`, but records are fetched as they are read."""
        with self._session(write) as session:
            result = session.run(text, dict(parameters))
            try:
                yield result
            except BrokenPipeError as error:
                # That is the pipe that the rows were printed to, and no fault of the server's.
                closed = error
            else:
                return
        raise closed

    @contextmanager
    def _session(self, write: bool) -> Iterator[neo4j.Session]:
        if write and self._folder and shutil.disk_usage(self._folder).free < RESERVE_BYTES:
            raise GraphkbError(DISK_FULL)
        with (
            self._explained(),
            self.driver.session(
                database=self.address.database,
                default_access_mode=neo4j.WRITE_ACCESS if write else neo4j.READ_ACCESS,
                # On a cluster, this makes a read see the writes before it.
                bookmark_manager=self.driver.execute_query_bookmark_manager,
                fetch_size=10_000,
            ) as session,
        ):
            yield session

    @contextmanager
    def _explained(self) -> Iterator[None]:
        uri = self.address.uri
        try:
            yield
        except exceptions.AuthError as error:
            raise GraphkbError(f"{uri} refused the user name or password") from error
        except exceptions.Neo4jError as error:
            if error.code == "Neo.ClientError.Statement.AccessMode":
                raise GraphkbError("this query would change the graph; add --write if you mean it to") from error
            message = f"Neo4j: {(error.message or str(error)).splitlines()[0]}"
            if re.search(
                r"TransactionCommitFailed|TransactionLogError|TransactionStartFailed|DatabaseUnavailable",
                error.code or "",
            ):
                raise ServerFailure(f"{message} What was stored is safe; run the command again.") from error
            raise GraphkbError(message) from error
        except exceptions.ConfigurationError as error:
            raise GraphkbError(f"cannot use {uri!r}: {error}") from error
        except (exceptions.DriverError, ConnectionError) as error:
            cause = str(error).splitlines()[0]
            raise GraphkbError(f"no answer from Neo4j at {uri} ({cause}); run the command again") from error
