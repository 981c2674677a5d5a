"""A SPARQL endpoint that takes updates."""

import os
import re
from typing import Any
from urllib.error import HTTPError
from urllib.request import install_opener

from rdflib import URIRef
from SPARQLWrapper import BASIC, DIGEST, JSON, POST, SPARQLWrapper
from SPARQLWrapper.SPARQLExceptions import SPARQLWrapperException, Unauthorized

from graphkb.core.errors import GraphkbError
from graphkb.export.rdf import GKB

USERNAME_VARIABLE, PASSWORD_VARIABLE = "GRAPHKB_SPARQL_USERNAME", "GRAPHKB_SPARQL_PASSWORD"
TOKEN_VARIABLE = "GRAPHKB_SPARQL_TOKEN"


class Refused(GraphkbError):
    """The endpoint answered, and would not do it."""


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
        self._digest_realm: str | None = None

    def _send(self, text: str) -> Any:
        client = SPARQLWrapper(self._query_url, self._update_url, JSON)
        client.setMethod(POST)
        client.setOnlyConneg(True)
        client.setTimeout(300)
        if token := os.environ.get(TOKEN_VARIABLE):
            client.addCustomHttpHeader("Authorization", f"Bearer {token.strip()}")
        elif name := os.environ.get(USERNAME_VARIABLE):
            client.setHTTPAuth(BASIC if self._digest_realm is None else DIGEST)
            client.setCredentials(name, os.environ.get(PASSWORD_VARIABLE, ""), self._digest_realm or "")
        client.setQuery(text)
        try:
            result = client.query()
            return result.response.read() if client.isSparqlUpdateRequest() else result.convert()
        except Unauthorized as error:
            challenges = getattr(error.__context__, "headers", None)
            digest = re.search(r'(?i)Digest .*?realm="([^"]*)"', str(challenges or ""))
            if digest and self._digest_realm is None and os.environ.get(USERNAME_VARIABLE):
                self._digest_realm = digest[1]
                return self._send(text)
            raise GraphkbError(
                f"{self._update_url} wants credentials; "
                f"set {USERNAME_VARIABLE} and {PASSWORD_VARIABLE}, or {TOKEN_VARIABLE}"
            ) from None
        except (OSError, SPARQLWrapperException, ValueError) as error:
            kind = Refused if isinstance(error, SPARQLWrapperException | HTTPError) else GraphkbError
            raise kind(f"the SPARQL endpoint failed: {' '.join(str(error).split())[:300]}") from error
        finally:
            # For Digest, SPARQLWrapper leaves the password with every later request of this process.
            if client.http_auth == DIGEST:
                install_opener(None)

    def update(self, *operations: str) -> None:
        """Send SPARQL Update operations in one request."""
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
