"""The reading operations as other programs call them: within a grant, and from the stored results."""

import copy
import json
import threading
import time
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import lru_cache
from typing import Any, NamedTuple

import polars as pl

from graphkb.api.base import Methods
from graphkb.api.operations import OPERATIONS, Operation, Option
from graphkb.core.errors import GraphkbError, NotFound, one_of
from graphkb.core.grants import EVERYONE, MORE, OWNER, Forbidden, Grant
from graphkb.core.hashing import key_of
from graphkb.core.progress import Unheard
from graphkb.core.results import Rows
from graphkb.read.querying import check_answer_is_for, from_text, named
from graphkb.read.viewer import Viewer
from graphkb.store.columns import declared
from graphkb.store.store import Store
from graphkb.store.tokens import grant_of
from graphkb.store.view import View
from graphkb.store.write_lock import is_taken, turn

SERVED = {name: each for name, each in OPERATIONS.items() if each.needs is not None and not each.writes}
_OFFERED = {
    "": "user other thing text query parameters by every top topics since until half_life_days at hours kind language",
    OWNER: f"source reposts non_public attributes context focus ranking cosine {' '.join(MORE)}",
    f"{OWNER} {EVERYONE}": "group attribute least_hours interests",
}
"""The options that programs may give, by what those need. None names a file, a model or an address."""
_OF_ONE = {
    "": "category_contents category_path topics_above user_topics topics_together posting_hours",
    "post_text": "topic_posts unlabelled user_words user_entities user_interests why_interest user_themes news_behind",
    "exact_places": "user_places usual_trips journeys kinds_of_place typical_weekday travel_modes",
    "post_text exact_places": "written_at",
    OWNER: "user_categories user_network strength eigenvector betweenness written_and_taken_in articles_to_read",
}
"""The queries of the catalogue that tell of their `user` alone, or of the wiki, by what they need."""
OPTION_NEEDS, _QUERY_NEEDS = (
    {name: frozenset(needs.split()) for needs, names in each.items() for name in names.split()}
    for each in (_OFFERED, _OF_ONE)
)
ALL = frozenset([OWNER, EVERYONE])
_KEPT = ("card", "profile", "export")
"""These are worked out once for as long as their person's records and results stay the same."""
_ANSWERS, _TRUSTED_S = 500, 1.0


class Answer(NamedTuple):
    """A document or rows, and what the command line would say beside them."""

    result: str | Rows | pl.DataFrame
    notes: list[str]


class _Once:
    """A value that the first thread to ask works out, while the others wait."""

    def __init__(self) -> None:
        self._lock, self._values = threading.Lock(), list[Any]()

    def get(self, work: Callable[[], Any]) -> Any:
        with self._lock:
            self._values = self._values or [work()]
        return self._values[0]


def offered(operation: Operation) -> dict[str, Option]:
    """Return the options that a program may give."""
    return {name: option for name, option in operation.options.items() if name in OPTION_NEEDS}


def columns_of(operation: Operation) -> list[tuple[str, str, str]]:
    """Return the name, the type and the meaning of each column of an operation's table."""
    return [(each.name, each.type, each.meaning) for each in declared().get(operation.table or "", ())]


def query_needs(query: str) -> frozenset[str]:
    """Return what a query of the catalogue, or any Cypher, needs."""
    return _QUERY_NEEDS.get(known.name, ALL) if (known := named(query)) else ALL


class Programs:
    """Threads may share it."""

    def __init__(self, kb: Methods, store: Store) -> None:
        self._kb, self._store = kb, store
        self._answers, self._versions = (lru_cache(_ANSWERS)(lambda key: _Once()) for _ in range(2))

    def grant_of(self, token: str) -> Grant | None:
        """Return what a token allows, or None if it is unknown or withdrawn."""
        return grant_of(self._store.home, token)

    def call(self, grant: Grant, name: str, given: Mapping[str, Any], fixed: Mapping[str, Any] | None = None) -> Answer:
        """Run an operation with the options that a program has `given`, and those that its interface has `fixed`."""
        if name not in SERVED:
            raise NotFound(f"there is no operation {name!r}; there are {', '.join(SERVED)}")
        operation, options = SERVED[name], self._checked(grant, SERVED[name], given) | dict(fixed or {})
        if name not in _KEPT or options.get("user") is None:
            return self._run(grant, operation, options)
        key = grant, name, repr(options), self._version(options["user"])
        answer: Answer = self._answers(key).get(lambda: self._run(grant, operation, options))
        return answer

    def _checked(self, grant: Grant, operation: Operation, given: Mapping[str, Any]) -> dict[str, Any]:
        grant.require(f"`{operation.command}`", operation.needs or frozenset())
        options = {one_of("option", name, offered(operation)): value for name, value in given.items()}
        for name in options:
            grant.require(f"`{name}`", OPTION_NEEDS[name])
        if "topics" in options:
            home = self._store.home
            one_of("codebook", options["topics"], [home.topic_set().name, *home.codebooks()])
        if "user" in operation.options and grant.people is not None:
            options["user"] = _whose(grant, options.get("user"))
        for option in operation.options.values():
            if option.required and option.name not in options:
                raise GraphkbError(f"`{operation.command}` needs `{option.name}`")
        return options

    def _version(self, user: str) -> str:
        """The graph is asked again as soon as a command ends, and every second while one is at work."""
        home = self._store.home
        moment = user, turn(home), is_taken(home), time.monotonic() // _TRUSTED_S
        version: str = self._versions(moment).get(
            lambda: key_of(
                json.dumps(self._store.graph.read("store/analysis/state", users=[user]), sort_keys=True, default=str)
            )
        )
        return version

    def _run(self, grant: Grant, operation: Operation, options: dict[str, Any]) -> Answer:
        kb, notes = copy.copy(self._kb), Unheard()
        kb._store = View(self._store, notes, grant.people)
        if OWNER not in grant.allowed:
            kb._granted = replace(Viewer("strangers"), **dict.fromkeys(grant.allowed, True))  # type: ignore[arg-type]
        if options.get("query") is not None:
            options = options | {"parameters": _checked_query(grant, kb, options["query"], options.get("parameters"))}
        result = operation.call(kb, options)
        if operation.command == "query" and options.get("query") is None:
            result = Rows(result.columns, [row for row in result.rows if not grant.lacks(query_needs(row["name"]))])
        if grant.people is not None and "user" not in operation.options:
            # What it says is about everyone.
            theirs = result.filter(pl.col("user").is_in(grant.people)) if isinstance(result, pl.DataFrame) else result
            return Answer(theirs, [])
        return Answer(result, list(notes.said))


def _whose(grant: Grant, user: object) -> str:
    people = grant.people or ()
    if user is None and len(people) == 1:
        return people[0]
    if user not in people:
        raise Forbidden(f"name one of the people who may be asked about: {', '.join(people)}")
    return str(user)


def _checked_query(grant: Grant, kb: Methods, text: str, given: Mapping[str, Any] | None) -> dict[str, Any]:
    query, parameters = named(text), dict(given or {})
    grant.require(f"the query {query.name}" if query else "Cypher of your own", query_needs(text))
    if query is None:
        return parameters
    parameters |= from_text(text, {name: value for name, value in parameters.items() if isinstance(value, str)})
    if grant.people is not None and any(each.name == "user" for each in query.parameters):
        parameters["user"] = _whose(grant, parameters.get("user"))
    if kb._granted:
        # Posts that are chosen by their keys need not be public.
        grant.require("`posts`", frozenset([OWNER] * (parameters.get("posts") is not None)))
        check_answer_is_for(kb._store, kb._granted, query, parameters)
    return parameters
