"""Asking the graph directly: query, browse, the explorer's pages and the py2neo repository."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from graphkb.api.base import Methods
from graphkb.api.operations import operation
from graphkb.core.results import BrowserAccess, Rows, RowStream

if TYPE_CHECKING:
    from graphkb.api.pages import Pages
    from graphkb.ogm import Repository


class Querying(Methods):
    """The methods for analysts. None starts an analysis; each says if results are out of date."""

    @operation("query QUERY", served="")
    def query(self, query: str | None = None, parameters: Mapping[str, Any] | None = None, write: bool = False) -> Rows:
        """Run Cypher or a query of the catalogue; with neither, list the catalogue.

        Args:
            query: The name of a query of the catalogue, or your own Cypher.
            parameters: The query's parameters, such as user=ada.
            write: Let the query change the graph. Results that rest on what it changes are then out of date.

        Returns:
            The columns, and the rows in plain Python values.
        """
        from graphkb.read import querying

        if query is None:
            return querying.list_catalogue()
        self._not_pseudonymised("a query")
        if not write:
            with self.stream(query, parameters) as answer:
                return Rows(answer.columns, list(answer.rows))
        from graphkb.ingest.edits import editing

        with editing(self._store, query), querying.run_query(self._store, query, parameters or {}, True) as answer:
            rows = Rows(answer.columns, list(answer.rows))
        self._note_stale(query)
        return rows

    @contextmanager
    def stream(self, query: str, parameters: Mapping[str, Any] | None = None) -> Iterator[RowStream]:
        """As `query`, for an answer that is too large to hold. Use it in a `with` statement. It cannot write.

        Returns:
            The columns, and an iterator that fetches the rows as they are read.
        """
        from graphkb.read import querying

        self._not_pseudonymised("a query")
        with querying.run_query(self._store, query, parameters or {}, False) as answer:
            self._note_stale(query)
            yield answer

    def _note_stale(self, query: str) -> None:
        from graphkb.read import querying
        from graphkb.store.status import note_if_stale

        if stages := querying.stages_read(query):
            note_if_stale(self._store, stages, None, "this answer may be incomplete")

    @staticmethod
    def read_parameters(query: str, texts: Mapping[str, str]) -> dict[str, Any]:
        """Read a query's parameters from how they are typed on a command line.

        Returns:
            The `parameters` for `query`.
        """
        from graphkb.read import querying

        return querying.from_text(query, texts)

    @operation("browse")
    def browse(self) -> BrowserAccess:
        """Open Neo4j Browser on the knowledge base, read-only.

        Returns:
            An address that opens it logged in, once; its own address, and where the password is.
        """
        from graphkb.pages.browser.opening import prepare
        from graphkb.store.stages import STAGES
        from graphkb.store.status import note_if_stale

        self._not_pseudonymised("Neo4j Browser")
        access = prepare(self._store)
        note_if_stale(self._store, STAGES.values(), None, "the graph lacks some results")
        return access

    def pages(self, unknown_audience: bool = False, activity: bool = False) -> Pages:
        """Start the server for the explorer. `graphkb.Explorer` serves what this gives.

        Args:
            unknown_audience: Also show the text of posts whose export does not say who could see them.
            activity: Also show what people watched, listened to and searched for, with its topics.

        Returns:
            The explorer's pages.
        """
        from graphkb.api.pages import Pages

        return Pages(
            self._store, replace(self._onlookers("the explorer", unknown_audience), attributes=None, activity=activity)
        )

    def repository(self) -> Repository:
        """Connect py2neo to the graph.

        Returns:
            A repository for the read-only classes in `graphkb.ogm`.
        """
        from graphkb.ogm import repository

        self._not_pseudonymised("the repository")
        return repository(self._store.graph.address)
