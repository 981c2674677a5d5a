"""Ties as GraphML, which Gephi, Cytoscape, igraph and NetworkX read."""

import re
from xml.etree import ElementTree

import polars as pl

from graphkb.core.types import Row

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def graphml(people: pl.DataFrame, ties: pl.DataFrame) -> str:
    """A node for each row of `people`, with its further columns, and a directed edge for each tie."""
    root = ElementTree.Element("graphml", xmlns="http://graphml.graphdrawing.org/xmlns")
    nodes = people if "label" in people.columns else people.with_columns(label="user")
    edges = ties.with_columns(weight=pl.sum_horizontal("replies", "reposts", "mentions").cast(pl.Float64))
    keys: dict[tuple[str, str], str] = {}
    for kind, table in (("node", nodes.drop("user")), ("edge", edges.drop("user", "other"))):
        for name, dtype in table.schema.items():
            keys[kind, name] = f"d{len(keys)}"
            spelled = {pl.Int64: "long", pl.Float64: "double", pl.Boolean: "boolean"}.get(dtype.base_type(), "string")
            about = {"id": keys[kind, name], "for": kind, "attr.name": _text(name), "attr.type": spelled}
            ElementTree.SubElement(root, "key", about)
    graph = ElementTree.SubElement(root, "graph", edgedefault="directed")

    def add(kind: str, ends: dict[str, str], row: Row) -> None:
        element = ElementTree.SubElement(graph, kind, {name: _text(row.pop(column)) for name, column in ends.items()})
        for name, value in row.items():
            if value is not None:
                ElementTree.SubElement(element, "data", key=keys[kind, name]).text = _text(value)

    for row in nodes.iter_rows(named=True):
        add("node", {"id": "user"}, row)
    for row in edges.iter_rows(named=True):
        add("edge", {"source": "user", "target": "other"}, row)
    ElementTree.indent(root)
    return '<?xml version="1.0" encoding="UTF-8"?>\n' + ElementTree.tostring(root, "unicode") + "\n"


def _text(value: object) -> str:
    return str(value).lower() if isinstance(value, bool) else _NOT_XML.sub("", str(value))
