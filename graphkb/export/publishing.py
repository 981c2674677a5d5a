"""`publish`: each user's profile as a named graph on a SPARQL endpoint."""

import uuid
from collections.abc import Sequence

from rdflib import Literal, URIRef

from graphkb.core.errors import GraphkbError
from graphkb.core.hashing import key_of
from graphkb.core.paths import write_text
from graphkb.core.results import Rows
from graphkb.export.endpoint import Endpoint
from graphkb.export.linked_data import LinkedData
from graphkb.export.privacy import Profile
from graphkb.export.rdf import GKB, serialise
from graphkb.store.files import PUBLISHER
from graphkb.store.store import Store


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

    rows, wanted = [], {}
    for name in sorted(name for name, (_, by) in before.items() if by == publisher and name not in names):
        endpoint.update(*removal(name))
        rows.append({"graph": name, "action": "removed"})
    with store.reporter.task("Publishing", len(names)) as advance:
        for name, person in names.items():
            triples = serialise(data.describe([person]), "nt")
            wanted[name] = (key_of(triples), publisher)
            if before.get(name) != wanted[name]:
                digest, by = (Literal(value).n3() for value in wanted[name])
                entry = f"<{name}> <{GKB.digest}> {digest} ; <{GKB.publisher}> {by}"
                endpoint.update(
                    *removal(name), f"INSERT DATA {{ GRAPH <{name}> {{\n{triples}}} GRAPH {index.n3()} {{ {entry} }} }}"
                )
            action = "added" if name not in before else "unchanged" if before[name] == wanted[name] else "replaced"
            rows.append({"graph": name, "action": action})
            advance(1)
    if {name: entry for name, entry in endpoint.published(index).items() if entry[1] == publisher} != wanted:
        raise GraphkbError("the endpoint accepted the updates, but its query address does not show them")
    return Rows(["graph", "action"], rows)
