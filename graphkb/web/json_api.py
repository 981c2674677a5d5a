"""The reading operations as paged JSON, and each person's linked data at its IRI. Both need a token."""

import json
from typing import Any
from urllib.parse import urlencode

import msgspec
from flask import Flask, Response, request
from werkzeug.exceptions import HTTPException, NotAcceptable, Unauthorized

from graphkb.api.operations import Option
from graphkb.api.programs import SERVED, Answer, Programs, offered
from graphkb.core.cells import json_text
from graphkb.core.errors import Busy, GraphkbError, NotFound, ServerFailure
from graphkb.core.grants import Forbidden, Grant
from graphkb.core.results import Rows
from graphkb.web.guard import HEADERS
from graphkb.web.openapi import DOCUMENTS, MOST_ROWS, PAGE_ROWS, description

PREFIXES = ("/api/", "/data/")
_STATUS = {Forbidden: 403, NotFound: 404, Busy: 503, ServerFailure: 503}


def application(programs: Programs, port: int) -> Flask:
    """Return the API as a WSGI application."""
    app, origin = Flask(__name__, static_folder=None), f"http://127.0.0.1:{port}"

    @app.before_request
    def check_host() -> None:
        # Another name for this address would be a web page's.
        if request.headers.get("Host") not in (f"127.0.0.1:{port}", f"localhost:{port}"):
            raise Forbidden(f"the API answers only at {origin}")

    @app.after_request
    def secure(response: Response) -> Response:
        response.headers.update(HEADERS)
        return response

    def granted() -> Grant:
        scheme, _, token = request.headers.get("Authorization", "").partition(" ")
        if scheme.lower() != "bearer" or (grant := programs.grant_of(token.strip())) is None:
            raise Unauthorized("send a token from `graphkb token add`, as `Authorization: Bearer TOKEN`")
        return grant

    @app.get("/api/openapi.json")
    def describe() -> Response:
        return _json(description(origin))

    @app.get("/api/<name>")
    @app.get("/data/user/<path:user>", defaults={"name": "export"}, merge_slashes=False)
    def call(name: str, user: str | None = None) -> Response:
        grant, options = granted(), offered(SERVED[name]) if name in SERVED else {}
        given = {key: _value(key, options.get(key)) for key in request.args if key not in ("page", "page_size")}
        if name not in DOCUMENTS:
            page, size = _number("page", 1, 10**9), _number("page_size", PAGE_ROWS, MOST_ROWS)
            return _json(_page(programs.call(grant, name, given), page, size))
        accepted = request.accept_mimetypes
        if (media_type := accepted.best_match(DOCUMENTS[name]) if accepted else next(iter(DOCUMENTS[name]))) is None:
            raise NotAcceptable(f"this comes as {', '.join(DOCUMENTS[name])}")
        fixed = {"format": DOCUMENTS[name][media_type]} | ({"base": f"{origin}/data/"} if name == "export" else {})
        given |= {} if user is None else {"user": user}
        return Response(
            str(programs.call(grant, name, given, fixed).result), mimetype=media_type, headers={"Vary": "Accept"}
        )

    @app.errorhandler(GraphkbError)
    def explain(error: GraphkbError) -> Response:
        return _json({"error": str(error)}, _STATUS.get(type(error), 400))

    @app.errorhandler(HTTPException)
    def refuse(error: HTTPException) -> Response:
        response = _json({"error": error.description}, error.code or 500)
        response.headers.update({"WWW-Authenticate": "Bearer"} if error.code == 401 else {})
        return response

    return app


def _value(name: str, option: Option | None) -> Any:
    """An option that is not offered stays text, and is refused later."""
    kind, text = option.typed if option else str, request.args[name]
    try:
        if kind is list:
            return request.args.getlist(name)
        return msgspec.convert(json.loads(text) if kind is dict else text, kind, strict=False)
    except (ValueError, RecursionError, msgspec.ValidationError):
        wanted = {bool: "true or false", dict: "a JSON object", int: "a whole number"}.get(kind, "a number")
        raise GraphkbError(f"{name} is {wanted}, not {text[:40]!r}") from None


def _number(name: str, default: int, most: int) -> int:
    text = request.args.get(name, str(default))
    if not (text.isdecimal() and len(text) < 12 and 1 <= int(text) <= most):
        raise GraphkbError(f"{name} is a whole number from 1 to {most:,}")
    return int(text)


def _page(answer: Answer, page: int, size: int) -> dict[str, Any]:
    result, some = answer.result, slice((page - 1) * size, page * size)
    assert not isinstance(result, str)
    total = len(result.rows if isinstance(result, Rows) else result)
    later = urlencode({**request.args.to_dict(flat=False), "page": page + 1}, doseq=True)
    return {
        "rows": result.rows[some] if isinstance(result, Rows) else result[some].to_dicts(),
        "total": total,
        "next": f"{request.path}?{later}" if some.stop < total else None,
        "notes": answer.notes,
    }


def _json(value: object, status: int = 200) -> Response:
    return Response(json_text(value), status, mimetype="application/json")
