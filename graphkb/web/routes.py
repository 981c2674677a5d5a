"""The explorer's routes. Pages only read; the forms that write make corrections, and mark or code posts."""

import re
from collections.abc import Callable, Mapping
from functools import partial

from flask import Flask, Response, redirect, request
from werkzeug.exceptions import HTTPException
from werkzeug.wrappers import Response as AnyResponse

from graphkb.api.knowledge_base import KnowledgeBase
from graphkb.api.pages import Pages
from graphkb.core.errors import Busy, GraphkbError, NotFound
from graphkb.core.results import Document
from graphkb.web.guard import HEADERS, Guard
from graphkb.web.once import Once

Form = Mapping[str, str]
MOST_BYTES = 64_000
"""Of a form."""


def application(kb: KnowledgeBase, pages: Pages, guard: Guard) -> Flask:
    """Return the explorer as a WSGI application."""
    app = Flask(__name__, static_folder=None)
    app.config["MAX_CONTENT_LENGTH"] = MOST_BYTES
    app.before_request(guard.check)

    @app.after_request
    def secure(response: Response) -> Response:
        response.headers.update(HEADERS)
        return response

    @app.get("/")
    @app.get("/<page>")
    def show(page: str = "") -> Response:
        return _response(pages.get(page, request.args.to_dict()))

    @app.get("/static/<name>")
    def static(name: str) -> Response:
        return _response(pages.static(name))

    once = Once()

    def correction(address: str) -> Callable[[Callable[[Form], None]], object]:
        def route(change: Callable[[Form], None]) -> AnyResponse:
            with pages.without_long_wait():
                once.do((address, *request.form.items()), partial(change, request.form))
            return redirect(_own_address(request.form.get("next")), 303)

        return lambda change: app.post(address, endpoint=address)(partial(route, change))

    @correction("/correct")
    def correct(form: Form) -> None:
        kb.correct(form["action"], form["place"], form.get("value"))

    @correction("/correct-visit")
    def correct_visit(form: Form) -> None:
        at, start, end, place = (form.get(name) or None for name in ("at", "start", "end", "place"))
        kb.correct_visit(form["user"], at, start=start, end=end, place=place, delete="delete" in form)

    @correction("/correct-mode")
    def correct_mode(form: Form) -> None:
        kb.correct_mode(form["user"], form["at"], form["mode"], route="route" in form)

    @correction("/clarify")
    def clarify(form: Form) -> None:
        meaning = form.get("meaning", "").strip() or None
        if form["action"] == "link":
            kb.correct_link(form["user"], form["words"], meaning)
        else:
            kb.correct_interest(form["user"], form["words"], join=meaning)

    @app.post("/mark")
    def mark() -> AnyResponse:
        verdict, _, topic = request.form["mark"].partition(":")
        kb.mark(request.form["post"], verdict, topic or None, topics=pages.codebook(request.form.get("topics")))
        return redirect(_own_address(request.form.get("next")), 303)

    @app.post("/code")
    def code() -> AnyResponse:
        form = request.form
        labels = ["none"] if "none" in form else form.getlist("label")
        kb.code(
            form["sample"],
            form.get("position", 0, int),
            labels,
            pages.codebook(request.form.get("topics")),
            form.get("coder"),
        )
        return redirect(_own_address(form.get("next")), 303)

    @app.errorhandler(GraphkbError)
    def explain(error: GraphkbError) -> Response:
        return _response(pages.problem(str(error)), {NotFound: 404, Busy: 503}.get(type(error), 400))

    @app.errorhandler(HTTPException)
    def refuse(error: HTTPException) -> Response:
        return _response(pages.problem(error.description or error.name), error.code or 500)

    return app


def _own_address(given: str | None) -> str:
    return given if given and re.fullmatch(r"/\w*([?#][!-~]*)?", given, re.ASCII) else "/"


def _response(document: Document, status: int = 200) -> Response:
    response = Response(document.body, status, mimetype=document.media_type)
    if document.filename:
        response.headers.set("Content-Disposition", "attachment", filename=document.filename)
    return response
