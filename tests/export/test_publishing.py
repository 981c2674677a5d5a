"""Endpoints that want a login, or short updates, as stand-ins in front of a real one."""

import hashlib
import re
from http.server import BaseHTTPRequestHandler

import pytest
import requests
from helpers import oxigraph, serving

from graphkb import GraphkbError
from graphkb.export.endpoint import Endpoint


def md5(*parts):
    return hashlib.md5(":".join(parts).encode()).hexdigest()


def answers_digest(header):
    given = dict(re.findall(r'(\w+)="?([^",]+)', header))
    wanted = md5(
        md5("dba", "SPARQL", "secret"),
        "n1",
        *(given.get(name, "") for name in ("nc", "cnonce")),
        "auth",
        md5("POST", given.get("uri", "")),
    )
    return given.get("response") == wanted


def gate(behind, admits, takes=lambda body: True):
    class Gate(BaseHTTPRequestHandler):
        def do_POST(self):
            body, headers = (
                self.rfile.read(int(self.headers["Content-Length"])),
                {name: self.headers[name] for name in ("Content-Type", "Accept")},
            )
            status = 401 if not admits(self.headers.get("Authorization", "")) else 200 if takes(body) else 400
            reply = requests.post(behind + self.path, body, headers=headers) if status == 200 else None
            self.send_response(status if reply is None else reply.status_code)
            self.send_header("WWW-Authenticate", 'Digest realm="SPARQL", nonce="n1", qop="auth", algorithm="MD5"')
            self.send_header("Content-Type", "application/sparql-results+json")
            self.end_headers()
            self.wfile.write(b"SP031" if reply is None else reply.content)

    return serving(Gate)


@pytest.mark.parametrize(
    ("admits", "variables"),
    [(answers_digest, {"USERNAME": "dba", "PASSWORD": "secret"}), ("Bearer secret".__eq__, {"TOKEN": "secret"})],
    ids=["digest", "bearer"],
)
def test_a_digest_challenge_is_answered_and_a_token_is_sent(monkeypatch, admits, variables):
    with oxigraph() as behind, gate(behind, admits) as address:
        for wrong in ("", "wrong"):
            for name, value in variables.items():
                monkeypatch.setenv(f"GRAPHKB_SPARQL_{name}", value + wrong)
            if wrong:
                with pytest.raises(GraphkbError, match="wants credentials"):
                    Endpoint(address, None).update("INSERT DATA { <a:a> <a:b> 2 }")
            else:
                Endpoint(address, None).update("INSERT DATA { <a:a> <a:b> 1 }")
        assert requests.post(
            f"{behind}/query", {"query": "SELECT ?n { ?s ?p ?n }"}, headers={"Accept": "text/csv"}
        ).text.split() == ["n", "1"]


def test_a_long_update_goes_in_parts_and_an_interrupted_graph_is_sent_again(demo):
    allowed = [3]

    def takes(body):
        allowed[0] -= len(body) < 60_000
        return len(body) < 60_000 and allowed[0] >= 0

    def triples(address):
        query = "SELECT ?g ?s ?p ?o { GRAPH ?g { ?s ?p ?o } }"
        return sorted(
            requests.post(f"{address}/query", {"query": query}, headers={"Accept": "text/csv"}).text.splitlines()
        )

    with oxigraph() as behind, oxigraph() as direct, gate(behind, lambda _: True, takes) as address:
        with pytest.raises(GraphkbError, match="SP031"):
            demo.publish(address)
        allowed[0] = 10_000
        assert [row["action"] for row in demo.publish(address).rows] == ["replaced"] + ["added"] * 7
        demo.publish(direct)
        assert triples(behind) == triples(direct)
