"""`publish`: each user's profile as a named graph on a SPARQL endpoint."""

import uuid
from collections.abc import Callable, Sequence
from functools import partial

from rdflib import Literal, URIRef

from graphkb.core.errors import GraphkbError
from graphkb.core.hashing import key_of
from graphkb.core.paths import write_text
from graphkb.core.results import Rows
from graphkb.export.endpoint import Endpoint, Refused
from graphkb.export.linked_data import LinkedData
from graphkb.export.profiles import Profile
from graphkb.export.rdf import GKB, serialise
from graphkb.store.files import PUBLISHER
from graphkb.store.store import Store

_UNFINISHED = "unfinished"
_FEWEST_TRIPLES = 20
"""If so few are refused, their number is not the reason."""


def publish(store: Store, endpoint: Endpoint, data: LinkedData, people: Sequence[Profile]) -> Rows:
    """An index graph says what this home has published, so that only changes are sent and no other graph is touched."""
    file = store.home.new_file(PUBLISHER)
    if not file.exists():
        write_text(file, uuid.uuid4().hex)
    publisher, index = file.read_text(encoding="utf-8"), data.iri("published")
    before = endpoint.published(index)
    names = {str(data.iri("user", person.user, "graph")): person for person in people}
    if clash := [name for name in names if name in before and before[name][1] != publisher]:
        raise GraphkbError(f"another home has published {clash[0]}; choose a --base of your own")

    def removal(name: str) -> list[str]:
        return [
            f"DROP SILENT GRAPH {URIRef(name).n3()}",
            f"DELETE WHERE {{ GRAPH {index.n3()} {{ {URIRef(name).n3()} ?p ?o }} }}",
        ]

    def entry(name: str, digest: str) -> str:
        about = f"<{GKB.digest}> {Literal(digest).n3()} ; <{GKB.publisher}> {Literal(publisher).n3()}"
        return f"GRAPH {index.n3()} {{ <{name}> {about} }}"

    rows, wanted = [], {}
    for name in sorted(name for name, (_, by) in before.items() if by == publisher and name not in names):
        endpoint.update(*removal(name))
        rows.append({"graph": name, "action": "removed"})
    with store.reporter.task("Publishing", len(names)) as advance:
        for name, person in names.items():
            triples = serialise(data.describe([person]), "nt")
            wanted[name] = (key_of(triples), publisher)
            if before.get(name) != wanted[name]:
                _replace(endpoint, name, removal(name), triples, partial(entry, name), wanted[name][0])
            action = "added" if name not in before else "unchanged" if before[name] == wanted[name] else "replaced"
            rows.append({"graph": name, "action": action})
            advance(1)
    if {name: entry for name, entry in endpoint.published(index).items() if entry[1] == publisher} != wanted:
        raise GraphkbError("the endpoint accepted the updates, but its query address does not show them")
    return Rows(["graph", "action"], rows)


def _replace(
    endpoint: Endpoint, name: str, removal: list[str], triples: str, entry: Callable[[str], str], digest: str
) -> None:
    """In one request if the endpoint takes that. Else the digest comes last, so an interrupted graph is sent again."""
    try:
        endpoint.update(*removal, f"INSERT DATA {{ GRAPH <{name}> {{\n{triples}}} {entry(digest)} }}")
    except Refused:
        endpoint.update(*removal, f"INSERT DATA {{ {entry(_UNFINISHED)} }}")
        _insert(endpoint, name, triples.rstrip("\n").split("\n"))
        endpoint.update(removal[-1], f"INSERT DATA {{ {entry(digest)} }}")


def _insert(endpoint: Endpoint, name: str, triples: list[str]) -> None:
    """In halves, until the endpoint takes them. No triple has a blank node, so any may go apart."""
    for half in (triples[: len(triples) // 2], triples[len(triples) // 2 :]):
        try:
            endpoint.update(f"INSERT DATA {{ GRAPH <{name}> {{ {' '.join(half)} }} }}")
        except Refused:
            if len(half) < _FEWEST_TRIPLES:
                raise
            _insert(endpoint, name, half)
