"""`publish`: each user's profile as a named graph on a SPARQL endpoint."""

import os
import re
import uuid
from collections.abc import Sequence
from typing import Any

from rdflib import Literal, URIRef
from SPARQLWrapper import JSON, POST, SPARQLWrapper
from SPARQLWrapper.SPARQLExceptions import SPARQLWrapperException, Unauthorized

from graphkb.errors import GraphkbError
from graphkb.export.disclosure import Profile
from graphkb.export.rdf import GKB, LinkedData, serialise
from graphkb.home import write_text
from graphkb.results import Rows
from graphkb.store.digests import key_of
from graphkb.store.store import Store

PUBLISHER_FILE = "publisher"
USERNAME_VARIABLE, PASSWORD_VARIABLE = "GRAPHKB_SPARQL_USERNAME", "GRAPHKB_SPARQL_PASSWORD"


class Endpoint:
    """`url` is where updates go, or a server that has /update and /query below it."""

    def __init__(self, url: str, query_url: str | None) -> None:
        if not re.fullmatch(r"https?://[^/@\s]+(/\S*)?", url):
            raise GraphkbError(
                f"give an http or https address, with any credentials in {USERNAME_VARIABLE} and {PASSWORD_VARIABLE}"
            )
        stem = re.fullmatch(r"(.*)/(?:update|query)|(https?://[^/]+)/?", url)
        root = stem and (stem[1] or stem[2])
        self._update_url = f"{root}/update" if root else url
        self._query_url = query_url or (f"{root}/query" if root else url.removesuffix("/statements"))

    def _send(self, text: str) -> Any:
        client = SPARQLWrapper(self._query_url, self._update_url, JSON)
        client.setMethod(POST)
        client.setOnlyConneg(True)
        client.setTimeout(300)
        if name := os.environ.get(USERNAME_VARIABLE):
            client.setCredentials(name, os.environ.get(PASSWORD_VARIABLE, ""))
        client.setQuery(text)
        try:
            result = client.query()
            return result.response.read() if client.isSparqlUpdateRequest() else result.convert()
        except Unauthorized:
            raise GraphkbError(
                f"{self._update_url} wants credentials; set {USERNAME_VARIABLE} and {PASSWORD_VARIABLE}"
            ) from None
        except (OSError, SPARQLWrapperException, ValueError) as error:
            raise GraphkbError(f"the SPARQL endpoint failed: {' '.join(str(error).split())[:300]}") from error

    def update(self, *operations: str) -> None:
        # Some servers decode \\uXXXX before they parse, which would let a text's own backslash end its quotes.
        self._send(re.sub(r"(\\\\)([uU])", lambda found: f"{found[1]}\\u{ord(found[2]):04X}", " ;\n".join(operations)))

    def published(self, index: URIRef) -> dict[str, tuple[str, str]]:
        """Each graph that the index lists, with its digest and its publisher."""
        answer = self._send(
            f"SELECT * WHERE {{ GRAPH {index.n3()} {{ ?graph <{GKB.digest}> ?digest ; <{GKB.publisher}> ?by }} }}"
        )
        try:
            return {
                row["graph"]["value"]: (row["digest"]["value"], row["by"]["value"])
                for row in answer["results"]["bindings"]
            }
        except (KeyError, TypeError) as error:
            raise GraphkbError(
                f"{self._query_url} does not answer SPARQL queries; name the right address with --query-url"
            ) from error


def publish(store: Store, endpoint: Endpoint, data: LinkedData, people: Sequence[Profile]) -> Rows:
    """An index graph says what this home has published, so that only changes are sent and no other graph is touched."""
    file = store.home.path / PUBLISHER_FILE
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
            rows.append(
                {
                    "graph": name,
                    "action": "unchanged"
                    if before.get(name) == wanted[name]
                    else "replaced"
                    if name in before
                    else "added",
                }
            )
            advance(1)
    if {name: entry for name, entry in endpoint.published(index).items() if entry[1] == publisher} != wanted:
        raise GraphkbError("the endpoint accepted the updates, but its query address does not show them")
    return Rows(["graph", "action"], rows)
