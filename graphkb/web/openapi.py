"""The OpenAPI description, which follows from the operations' declarations."""

from importlib.metadata import version
from typing import Any

from graphkb.api.operations import Operation, Option
from graphkb.api.programs import OPTION_NEEDS, SERVED, columns_of, offered

PAGE_ROWS, MOST_ROWS = 100, 10_000
DOCUMENTS = {
    "card": {"application/json": "json", "text/markdown": "markdown"},
    "export": {"text/turtle": "turtle", "application/ld+json": "jsonld", "application/n-triples": "nt"},
}
"""The operations that give no rows, each with its formats by their media types."""
Schema = dict[str, Any]
_TEXTS = {"type": "array", "items": {"type": "string"}}
_OPTIONS: dict[type, Schema] = {
    **{bool: {"type": "boolean"}, int: {"type": "integer"}, float: {"type": "number"}},
    **{str: {"type": "string"}, dict: {"type": "string", "contentMediaType": "application/json"}, list: _TEXTS},
}
_COLUMNS: dict[str, Schema] = {
    **{"text": _OPTIONS[str], "integer": _OPTIONS[int], "small integer": _OPTIONS[int], "number": _OPTIONS[float]},
    **{"flag": _OPTIONS[bool], "texts": _TEXTS, "labels": {"type": "array", "items": {"type": "object"}}},
    **{"date": {"type": "string", "format": "date"}, "time": {"type": "string", "format": "date-time"}},
}
_PAGING = [
    {"name": "page", "in": "query", "schema": {"type": "integer", "minimum": 1, "default": 1}},
    {"name": "page_size", "in": "query", "schema": {"type": "integer", "maximum": MOST_ROWS, "default": PAGE_ROWS}},
]
_PROBLEMS = {
    400: "An option is wrong",
    401: "The token is missing or withdrawn",
    403: "The token does not allow it",
    503: "Try again later",
}


def description(origin: str) -> Schema:
    """Return the description of the API at an address."""
    problem = {"type": "object", "required": ["error"], "properties": {"error": _OPTIONS[str]}}
    person = {"name": "user", "in": "path", "required": True, "schema": _OPTIONS[str]}
    own = _operation(SERVED["export"]) | {"operationId": "linked_data", "parameters": [person]}
    return {
        "openapi": "3.1.0",
        "info": {"title": "graphkb", "version": version("graphkb")},
        "servers": [{"url": origin}],
        "security": [{"token": []}],
        "paths": {f"/api/{name}": {"get": _operation(each)} for name, each in SERVED.items()}
        | {"/data/user/{user}": {"get": own}},
        "components": {
            "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}},
            "schemas": {"Problem": problem},
        },
    }


def _needing(needs: frozenset[str] | None) -> str:
    return f" The token has to allow {' and '.join(sorted(needs))}." if needs else ""


def _operation(operation: Operation) -> Schema:
    name, problem = operation.command, {"application/json": {"schema": {"$ref": "#/components/schemas/Problem"}}}
    content = {each: {"schema": {"type": "object" if "json" in each else "string"}} for each in DOCUMENTS.get(name, ())}
    answer = {"description": operation.doc.partition("Returns:")[2].strip()}
    return {
        "operationId": name,
        "summary": operation.summary.partition("\n")[0] + _needing(operation.needs),
        "parameters": [*map(_parameter, offered(operation).values()), *([] if content else _PAGING)],
        "responses": {"200": answer | {"content": content or {"application/json": {"schema": _page(operation)}}}}
        | {str(status): {"description": why, "content": problem} for status, why in _PROBLEMS.items()},
    }


def _parameter(option: Option) -> Schema:
    described = option.help + " A JSON object." * (option.typed is dict) + _needing(OPTION_NEEDS[option.name])
    required = option.required and option.name != "user"
    return {
        "name": option.name,
        "in": "query",
        "required": required,
        "description": described,
        "schema": _OPTIONS[option.typed],
    }


def _page(operation: Operation) -> Schema:
    """A viewer may not see every column, and those of topics and attributes differ from home to home."""
    columns = {
        name: _COLUMNS[kind] | {"type": [_COLUMNS[kind]["type"], "null"], "description": meaning}
        for name, kind, meaning in columns_of(operation)
        if name.islower()
    }
    rows = {"type": "array", "items": {"type": "object", "properties": columns, "additionalProperties": True}}
    properties = {"rows": rows, "total": _OPTIONS[int], "next": {"type": ["string", "null"]}, "notes": _TEXTS}
    return {"type": "object", "required": list(properties), "properties": properties}
