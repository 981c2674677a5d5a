"""The catalogue's queries as forms, with their answers to page through or download."""

import csv
import io
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import datetime
from itertools import islice
from typing import Any

from graphkb.core.cells import csv_cell, json_text
from graphkb.core.errors import GraphkbError, NotFound
from graphkb.core.results import Document, RowStream
from graphkb.core.types import Row
from graphkb.pages.listing import Question, page_of, with_parameters
from graphkb.pages.scope import Scope
from graphkb.read.querying import check_answer_is_for, from_text, run_query
from graphkb.read.spelling import bound
from graphkb.store.queries import Parameter, Query, catalogue

_NOT_OFFERED = ("posts", "graph")
"""With `posts`, a query would count posts that are not public."""
_CAPTIONS = ("caption", "name", "title", "text")


def queries(scope: Scope) -> Row:
    """Every query, by its question."""
    personal = [each for each in catalogue().values() if any(field.name == "user" for field in each.parameters)]
    others = [each for each in catalogue().values() if each not in personal]
    return {"title": "Queries", "queries": {"About one person": personal, "About everyone, a post or the wiki": others}}


def query(scope: Scope) -> Row:
    """A query's form, and its answer once the form is filled in."""
    known, fields = _query(scope), _fields(_query(scope))
    values: Row = {"title": known.question, "query": known, "fields": fields}
    examples = _examples(scope, known)
    values |= {"examples": examples, "cypher": with_parameters(known.body, examples), "answer": None, "problem": None}
    if any(not each.optional and f"p.{each.name}" not in scope.arguments for each in fields):
        return values
    try:
        with _answer(scope) as (answer, parameters):
            listing = page_of(scope, [], "page", 50, with_parameters(known.body, parameters))
            before = sum(1 for _ in islice(answer.rows, listing.skip))
            rows = list(islice(answer.rows, listing.size))
            listing = replace(listing, rows=rows, total=before + len(rows) + sum(1 for _ in answer.rows))
    except GraphkbError as error:
        return values | {"problem": str(error)}
    places = Question(scope, ["pages/captions"], {"ids": [row.get("place") for row in rows]}).rows()
    return values | {
        "answer": listing,
        "columns": answer.columns,
        "captions": {row["id"]: row["caption"] for row in places},
    }


def download(scope: Scope, format: str) -> Document:
    """All of a query's answer, as CSV or JSON."""
    name = f"{_query(scope).name}.{format}"
    with _answer(scope) as (answer, _):
        if format == "json":
            return Document(json_text(list(answer.rows)), "application/json", name)
        writer = csv.writer(text := io.StringIO(), lineterminator="\n")
        writer.writerow(answer.columns)
        writer.writerows(map(csv_cell, row.values()) for row in answer.rows)
        return Document(text.getvalue(), "text/csv", name)


def _query(scope: Scope) -> Query:
    if (name := scope.given("name")) not in catalogue():
        raise NotFound(f"the catalogue has no query {name!r}")
    return catalogue()[name]


def _fields(known: Query) -> list[Parameter]:
    return [each for each in known.parameters if each.name not in _NOT_OFFERED]


def _examples(scope: Scope, known: Query) -> Row:
    """A value for each parameter, if possible one that has answers in this graph."""
    found = next(iter(Question(scope, ["pages/examples"]).rows()), {})
    return {each.name: found.get(each.name) or each.example for each in known.parameters}


@contextmanager
def _answer(scope: Scope) -> Iterator[tuple[RowStream, Row]]:
    known = _query(scope)
    typed = {each.name: text for each in _fields(known) if (text := scope.arguments.get(f"p.{each.name}"))}
    given = from_text(known.name, typed)
    check_answer_is_for(scope.store, scope.viewer, known, given)
    given = bound(scope.store, known, given)
    with run_query(scope.store, known.name, given, write=False) as answer:
        rows = (
            {name: _captioned(value) for name, value in row.items()} for row in answer.rows if _in_period(scope, row)
        )
        yield RowStream(answer.columns, rows), given


def _in_period(scope: Scope, row: Row) -> bool:
    since, until = scope.period
    return not isinstance(moment := row.get("time"), datetime) or since <= moment.date() <= until


def _captioned(value: Any) -> Any:
    """A node's other properties may hold a person's attributes, or a post's earlier versions."""
    if isinstance(value, list):
        return list(map(_captioned, value))
    if isinstance(value, dict) and "labels" in value:
        return next((value[name] for name in _CAPTIONS if name in value), value["labels"][0])
    return value["type"] if isinstance(value, dict) and "type" in value else value
