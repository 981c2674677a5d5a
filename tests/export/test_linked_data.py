import base64
import re
from http.server import BaseHTTPRequestHandler

import pyshacl
import pytest
import requests
from helpers import GOAL, HOSTILE, JAZZ, MONDAY, ROOT, oxigraph, posts, serving, small_wiki
from hypothesis import given
from hypothesis import strategies as st
from rdflib import FOAF, Graph, Literal
from rdflib.namespace import GEO

from graphkb import GraphkbError
from graphkb.core.sphere import distances, to_points
from graphkb.export.profiles import coarse
from graphkb.export.rdf import GKB, SIOC, WO


def parsed(text, format="turtle"):
    return Graph().parse(data=text, format=format)


def select(endpoint, query):
    answer = requests.post(f"{endpoint}/query", {"query": query}, headers={"Accept": "application/json"})
    return [{name: each["value"] for name, each in row.items()} for row in answer.json()["results"]["bindings"]]


def test_the_three_syntaxes_hold_the_same_valid_triples(demo):
    graphs = [
        parsed(demo.export("ada", name, post_text=True), syntax)
        for name, syntax in (("turtle",) * 2, ("jsonld", "json-ld"), ("nt",) * 2)
    ]
    assert set(graphs[0]) == set(graphs[1]) == set(graphs[2])
    shapes = parsed(demo.export(format="shapes"))
    conforms, _, why = pyshacl.validate(graphs[0], shacl_graph=shapes)
    assert conforms, why
    ours = {term for triple in graphs[0] for term in triple if term.startswith(GKB)}
    assert {GKB.context, GKB.visited} < ours <= set(parsed(demo.export(format="vocabulary")).subjects())
    graphs[0].set((next(graphs[0].subjects(WO.weight_value)), WO.weight_value, Literal(7)))
    assert not pyshacl.validate(graphs[0], shacl_graph=shapes)[0]


def test_by_default_an_export_has_no_post_no_place_name_and_no_fine_position(demo):
    for format in ("turtle", "geojson"):
        text = demo.export("ada", format)
        assert not re.search(
            r"(?i)lantern|sioc:content|\d\.\d{3,} ?[,)]", re.sub(r'(weight_value|"importance":) \S+', "", text)
        )
    assert len({str(point) for point in parsed(demo.export("ada")).objects(None, GEO.asWKT)}) <= 4
    exact, best = (
        demo.export("ada", exact_places=True, base="https://example.org/study"),
        demo.places("ada").row(0, named=True),
    )
    assert all(
        words in exact
        for words in ("Lantern Hall", f"POINT({best['lon']} {best['lat']})", "<https://example.org/study/user/ada>")
    )
    assert "<http://dbpedia.org/resource/Category:Music>" in exact


@given(st.floats(-90, 90), st.floats(-180, 180))
def test_coarse_cells_are_about_ten_kilometres_everywhere(lat, lon):
    centre = coarse(lat, lon)
    assert distances(to_points(*centre), to_points(lat, lon))[0] < 17_000
    assert coarse(*centre) == centre
    neighbour = coarse(centre[0], (centre[1] + 180.05) % 360 - 180)
    assert neighbour == centre or distances(to_points(*centre), to_points(*neighbour))[0] > 9_000


def test_publishing_replaces_changed_graphs_and_removes_those_of_people_who_are_gone(kb, write, monkeypatch):
    odd = '../a b> "é'
    kb.load(
        small_wiki(write), write("a.jsonl", posts(odd, f"{JAZZ} {HOSTILE}") + posts("ben", GOAL) + posts("cy", GOAL))
    )
    with oxigraph() as endpoint:

        class Guarded(BaseHTTPRequestHandler):
            def do_POST(self):
                body = self.rfile.read(int(self.headers["Content-Length"]))
                answer = requests.Response()
                answer.status_code, answer._content = 401, b""
                if self.headers["Authorization"] == "Basic " + base64.b64encode(b"me:secret").decode():
                    answer = requests.post(
                        endpoint + self.path,
                        body,
                        headers={name: self.headers[name] for name in ("Content-Type", "Accept")},
                    )
                self.send_response(answer.status_code)
                self.send_header("Content-Type", answer.headers.get("Content-Type", "text/plain"))
                self.end_headers()
                self.wfile.write(answer.content)

        requests.post(
            f"{endpoint}/update", {"update": "INSERT DATA { GRAPH <urn:x> { <urn:a> <urn:b> 1 } }"}
        ).raise_for_status()
        with serving(Guarded) as guarded:
            with pytest.raises(GraphkbError, match="wants credentials"):
                kb.publish(guarded)
            monkeypatch.setenv("GRAPHKB_SPARQL_USERNAME", "me")
            monkeypatch.setenv("GRAPHKB_SPARQL_PASSWORD", "secret")
            assert kb.publish(f"{guarded}/update", post_text=True).frame()["action"].to_list() == ["added"] * 3
        kb.load(write("b.jsonl", posts("ben", JAZZ, start=MONDAY + 9)))
        kb.merge_users("cy", into="ben")
        assert kb.publish(endpoint, post_text=True).frame()["action"].to_list() == ["removed", "unchanged", "replaced"]
        assert {row["name"] for row in select(endpoint, f"SELECT * {{ GRAPH ?g {{ ?s <{FOAF.name}> ?name }} }}")} == {
            odd,
            "ben",
        }
        assert f"{JAZZ} {HOSTILE}" in {
            row["text"] for row in select(endpoint, f"SELECT * {{ GRAPH ?g {{ ?s <{SIOC.content}> ?text }} }}")
        }
        assert len(select(endpoint, "SELECT * { GRAPH <urn:x> { ?s ?p ?o } }")) == 1


def test_the_sparql_examples_of_the_docs_have_answers(demo):
    examples = re.findall(r"```sparql\n(.*?)```", (ROOT / "docs/linked-data.md").read_text(encoding="utf-8"), re.S)
    with oxigraph() as endpoint:
        demo.publish(endpoint)
        in_graphs = [
            example.replace("WHERE {", "WHERE { GRAPH ?person {").replace("\n}", "\n} }") for example in examples
        ]
        published = [len(select(endpoint, example)) for example in in_graphs]
    turtle = parsed(demo.export())
    assert published == [len(turtle.query(example)) for example in examples]
    assert (len(published), min(published) > 0) == (4, True)
