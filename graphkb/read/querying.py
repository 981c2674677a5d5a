"""`query`: a query of the catalogue by its name, or any Cypher."""

import json
import re
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from typing import Any

from graphkb.core.errors import GraphkbError, NotFound, one_of
from graphkb.core.results import Rows, RowStream
from graphkb.read.spelling import bound
from graphkb.read.values import plain
from graphkb.read.viewer import Viewer
from graphkb.store.items import ITEM
from graphkb.store.queries import Query, catalogue
from graphkb.store.stages import STAGES, Links, Stage
from graphkb.store.store import Store

_OF_ACTIVITY = "// Its answer tells of people's activity."
QUOTES = "// Its answer quotes posts, or their words."
"""The line with which a query of the catalogue declares that."""


def named(query: str) -> Query | None:
    """One word is a name; anything else is Cypher."""
    name = query.strip().removesuffix(".cypher").removeprefix("catalogue/")
    return catalogue()[one_of("query", name, catalogue())] if re.fullmatch(r"[\w-]+", name) else None


def stages_read(query: str) -> list[Stage]:
    """Return the stages whose results a query names."""
    names = set(re.findall(r"[:|](\w+)", known.text if (known := named(query)) else query))
    return [
        stage
        for stage in STAGES.values()
        if any(
            names.intersection([each.type] if isinstance(each, Links) else [each.label, *each.marks])
            for each in stage.writes
        )
    ]


def from_text(query: str, texts: Mapping[str, str]) -> dict[str, Any]:
    """Read parameters as typed on a command line: as JSON, unless they are not JSON or the query wants text."""
    known = named(query)
    typed = {parameter.name: parameter for parameter in known.parameters} if known else {}
    values = {}
    for name, text in texts.items():
        example = typed[name].example if name in typed else None
        try:
            values[name] = text if isinstance(example, str) else json.loads(text)
        except ValueError:
            values[name] = text
    return values


def check_answer_is_for(store: Store, viewer: Viewer, query: Query, parameters: Mapping[str, Any]) -> None:
    """Refuse a query of the catalogue whose answer would hold what a viewer may not see."""
    if (
        "id" in parameters
        and store.graph.read("read/unreadable", id=parameters["id"], readable=viewer.readable)[0]["found"]
    ):
        raise NotFound("there is no such public post")
    if _OF_ACTIVITY in query.text.splitlines() and not viewer.reads([ITEM]):
        raise GraphkbError(
            "this query tells of people's activity; use `graphkb query`, or `graphkb explore --activity`"
        )
    # The catalogue quotes reposts too.
    if QUOTES in query.text.splitlines() and replace(viewer, reposts=True).withheld(
        store, store.users(parameters.get("user"))
    ):
        raise GraphkbError(
            "this query would quote posts whose export does not say who could see them; "
            "use `graphkb query`, or `graphkb explore --unknown-audience`"
        )


@contextmanager
def run_query(store: Store, query: str, parameters: Mapping[str, Any], write: bool) -> Iterator[RowStream]:
    """Run Cypher, or a query of the catalogue with its defaults. Unless `write` is set, the server refuses changes."""
    if known := named(query):
        query, parameters = known.text, bound(store, known, parameters)
    with ExitStack() as stack:
        try:
            result = stack.enter_context(store.graph.running(query, parameters, write))
        except (OverflowError, UnicodeError, ValueError) as error:
            raise GraphkbError(f"a parameter cannot be sent to Neo4j: {error}") from error
        # Most faults show by the first row, and then nothing has been printed.
        result.peek()
        columns = list(result.keys())
        yield RowStream(columns, (dict(zip(columns, map(plain, record), strict=True)) for record in result))


def list_catalogue() -> Rows:
    """Return each query's name, question and parameters."""
    rows = [
        {
            "name": query.name,
            "purpose": query.question,
            "parameters": " ".join(f"[{each.name}]" if each.optional else each.name for each in query.parameters),
        }
        for query in catalogue().values()
    ]
    return Rows(["name", "purpose", "parameters"], rows)
