"""The questions that pages ask of the graph, and the paged lists that answer them."""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from graphkb.core.types import Row
from graphkb.pages.scope import Scope
from graphkb.read.values import plain
from graphkb.store.queries import parse_query, query_text

PAGE_SIZE = 25


@dataclass(frozen=True)
class Question:
    """A query in steps, each of which is a file below `cypher/pipeline`."""

    scope: Scope
    steps: Sequence[str]
    values: Mapping[str, Any] = field(default_factory=dict)
    """Its parameters, besides `users`, `since`, `until`, `among`, `readable` and `codebook`."""

    def then(self, step: str, values: Mapping[str, Any] | None = None) -> "Question":
        """Return this query with a further step."""
        return Question(self.scope, [*self.steps, step], {**self.values, **(values or {})})

    @property
    def text(self) -> str:
        """The Cypher, with each step's purpose above it."""
        parts = (parse_query(step, query_text(f"pipeline/{step}")) for step in self.steps)
        return "\n".join(f"// {part.purpose}\n{part.body}" for part in parts)

    @property
    def parameters(self) -> dict[str, Any]:
        """The values that the text takes."""
        scope, (since, until) = self.scope, self.scope.period
        known = {"users": scope.users, "since": str(since), "until": str(until), **self.values}
        known |= {"among": scope.among, "readable": scope.viewer.readable, "codebook": scope.codebook}
        return {name: known[name] for name in re.findall(r"\$([a-z_]+)", self.text)}

    @property
    def shown(self) -> str:
        """The query as it is pasted into Neo4j Browser."""
        return with_parameters(self.text, self.parameters)

    def rows(self) -> list[Row]:
        """Run the query."""
        keys, records = self.scope.store.graph.run_text(self.text, self.parameters, write=False)
        return [dict(zip(keys, record, strict=True)) for record in records]

    def page(self, name: str = "page", size: int = PAGE_SIZE) -> "Listing":
        """Run a query that takes `skip` and `limit`, and may return `total`. The argument `name` has the page."""
        skip = _skipped(self.scope, name, size)
        asked = replace(self, values={**self.values, "skip": skip, "limit": size})
        rows = plain(asked.rows())
        return Listing(rows, rows[0].get("total", skip + len(rows)) if rows else 0, skip, size, name, asked.shown)


@dataclass(frozen=True)
class Listing:
    """One page of a list."""

    rows: list[Row]
    total: int
    skip: int
    size: int
    name: str
    """The argument that has the page's number."""
    cypher: str | None


def page_of(scope: Scope, rows: Sequence[Any], name: str, size: int = PAGE_SIZE, cypher: str | None = None) -> Listing:
    """Return one page of rows that are at hand."""
    skip = _skipped(scope, name, size)
    return Listing(list(rows[skip : skip + size]), len(rows), skip, size, name, cypher)


def _skipped(scope: Scope, name: str, size: int) -> int:
    return ((scope.number(name, 1, 10**7) or 1) - 1) * size


def with_parameters(text: str, parameters: Mapping[str, Any]) -> str:
    """Return a query with its values in the place of its parameters.

    Neo4j Browser would take a `:param` above it for the start of a script, and of a script it shows no rows.
    """
    return re.sub(r"//.*|\$([a-z_]+)", lambda found: _literal(parameters[found[1]]) if found[1] else found[0], text)


def _literal(value: Any) -> str:
    """Cypher reads JSON's texts, numbers and lists."""
    return json.dumps(value, ensure_ascii=False)
