"""Which view answers at which of the explorer's addresses."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from graphkb.core.cells import json_text
from graphkb.core.errors import GraphkbError, NotFound
from graphkb.core.hashing import key_of
from graphkb.core.results import Document
from graphkb.core.types import Row
from graphkb.pages.listing import Question
from graphkb.pages.rendering import render
from graphkb.pages.report import report
from graphkb.pages.scope import CARRIED, Scope
from graphkb.pages.views import catalogue, coding, collection, corrections, day, graph, people, places, search, subjects
from graphkb.read.viewer import Viewer
from graphkb.store.stages import STAGES
from graphkb.store.status import worked_out

PAGES: dict[str, tuple[Callable[[Scope], Row], str]] = {
    "": (people.cohort, "cohort"),
    "person": (people.person, "person"),
    "pair": (people.pair, "pair"),
    "days": (people.days, "records"),
    "topic": (subjects.topic, "subject"),
    "interest": (subjects.interest, "subject"),
    "posts": (subjects.posts, "posts"),
    "post": (subjects.post, "post"),
    "places": (places.places, "places"),
    "place": (places.place, "place"),
    "visits": (places.visits, "records"),
    "trips": (places.trips, "records"),
    "checkins": (places.checkins, "records"),
    "fixes": (places.fixes, "records"),
    "day": (day.day, "day"),
    "search": (search.search, "search"),
    "graph": (graph.graph, "graph"),
    "queries": (catalogue.queries, "queries"),
    "query": (catalogue.query, "query"),
    "corrections": (corrections.corrections, "corrections"),
    "codebooks": (coding.codebooks, "codebooks"),
    "code": (coding.code, "code"),
    "collection": (collection.collection, "collection"),
}
"""Each page's view and template."""


def _report(scope: Scope) -> Document:
    """A file travels further than the explorer, so it holds nothing that was asked for there."""
    chosen = {name: scope.arguments[name] for name in CARRIED if name in scope.arguments}
    filename = f"report-{key_of(*chosen.values())[:6]}.html" if chosen else "report.html"
    return Document(report(scope, Viewer("onlookers")), filename=filename)


_FILES: dict[str, Callable[[Scope], Document]] = {
    "neighbours.json": lambda scope: Document(json_text(graph.neighbours(scope)), "application/json"),
    "streets.json": lambda scope: Document(json_text(places.streets(scope)), "application/json"),
    "query.csv": lambda scope: catalogue.download(scope, "csv"),
    "query.json": lambda scope: catalogue.download(scope, "json"),
    "report.html": _report,
}


def answer(scope: Scope) -> Document:
    """Return what is at a scope's address."""
    if scope.page in _FILES:
        return _FILES[scope.page](scope)
    if scope.page not in PAGES:
        raise NotFound("there is no such page")
    view, template = PAGES[scope.page]
    # Coding shows no result, so it does not matter there whether any is out of date.
    shared: Row = {"stale": {"users": []} if view.__module__ == coding.__name__ else _stale(scope)}
    shared |= {"topic_names": scope.topic_set.names}
    return Document(render(template, scope, shared | view(scope)))


def _stale(scope: Scope) -> Row:
    """The stages whose results are missing or out of date for the page's people, and for whom."""
    chosen = set(scope.users)
    only = scope.users[0] if len(chosen) == 1 else None
    stale = {name: chosen.intersection(scope.status.stale(stage, only)) for name, stage in STAGES.items()}
    stages, users = [name for name in stale if stale[name]], sorted(set().union(*stale.values()))
    return {"stages": stages, "users": users, "since": worked_out(scope.store, users, stages) if users else None}


def warm_up(scope: Scope) -> None:
    """Draw the main pages once, so that Neo4j has planned their queries before anyone waits for them."""
    with suppress(GraphkbError):
        answer(scope)
        for example in Question(scope, ["pages/examples"]).rows():
            user, period = {"user": example["user"]}, {"since": "2000-01-01"}
            for page, arguments in (
                ("person", user),
                ("topic", {"topic": example["topic"]}),
                ("interest", {"article": example["interest"]}),
                ("day", user | {"day": "2000-01-01"}),
                ("search", {"q": "music"}),
                ("graph", {"kind": "user", "name": example["user"]}),
                ("person", user | period),
            ):
                with suppress(NotFound):
                    answer(replace(scope.but(arguments), page=page))
