"""The vocabularies that graphkb writes in, and RDF as text that is the same for the same triples."""

import json
from typing import Any

from rdflib import Graph, Namespace
from rdflib.namespace import DCTERMS, FOAF, GEO, PROV, RDFS, SKOS, XSD

GKB = Namespace("urn:graphkb:vocabulary#")
SIOC = Namespace("http://rdfs.org/sioc/ns#")
WI = Namespace("http://purl.org/ontology/wi/core#")
WO = Namespace("http://purl.org/ontology/wo/core#")
PREFIXES = {"dct": DCTERMS, "foaf": FOAF, "geo": GEO, "gkb": GKB, "prov": PROV, "rdfs": RDFS, "sioc": SIOC}
PREFIXES |= {"skos": SKOS, "wi": WI, "wo": WO, "xsd": XSD}


def new_graph() -> Graph:
    """Return an empty graph that knows graphkb's prefixes."""
    graph = Graph("SimpleMemory", bind_namespaces="core")
    for prefix, namespace in PREFIXES.items():
        graph.bind(prefix, str(namespace))
    return graph


def serialise(whole: Graph, syntax: str) -> str:
    """Return a graph as `turtle`, `jsonld` or `nt`, in a stable order."""
    if syntax == "nt":
        return "".join(sorted(line + "\n" for line in whole.serialize(format="nt").split("\n") if line))
    if syntax == "turtle":
        return whole.serialize(format="turtle")
    context = {prefix: str(namespace) for prefix, namespace in PREFIXES.items()}
    document = json.loads(whole.serialize(format="json-ld", context=context))
    return json.dumps(_in_order(document), indent=1, sort_keys=True, ensure_ascii=False) + "\n"


def _in_order(value: Any) -> Any:
    """JSON-LD's arrays are sets, which rdflib writes in any order."""
    if isinstance(value, list):
        return sorted(map(_in_order, value), key=lambda item: json.dumps(item, sort_keys=True))
    return {name: _in_order(item) for name, item in value.items()} if isinstance(value, dict) else value
