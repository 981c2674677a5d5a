"""The graph model, gathered from the declarations, in the form that queries need to tell what analysts have added."""

from graphkb.core.types import Row
from graphkb.store.records import IN_GRAPH, OWNED
from graphkb.store.snapshot import CYPHER_TYPES
from graphkb.store.stages import Links, Nodes, derived


def own_nodes() -> dict[str, Row]:
    """Return each label of graphkb's: how its nodes are known, and what properties and further labels they have.

    A node is known by the property `key`, and by the `owner` relationship if it has one. `properties` gives how each
    one's type starts; any type will do where that is empty.
    """
    nodes = {
        kind.label: {
            "key": kind.identity,
            "owner": kind.link,
            "labels": [kind.label, *kind.marks],
            "properties": {name: CYPHER_TYPES[declared] for name, declared in kind.types.items()}
            | dict.fromkeys(kind.working.split(), ""),
            "derived": False,
        }
        for kind in IN_GRAPH
        if kind.label
    }
    for each in derived():
        if isinstance(each, Nodes):
            names = each.properties.split()
            nodes[each.label] = {
                "key": names[0],
                "owner": None,
                "labels": [each.label, *each.marks],
                "properties": dict.fromkeys(names, ""),
                "derived": True,
            }
    return nodes


def own_links() -> dict[str, Row]:
    """Return each type of relationship of graphkb's, with the labels that it joins and its properties."""
    source = [Links("User", str(kind.link), str(kind.label)) for kind in OWNED]
    source += [Links(kind.ends[0], str(kind.link), kind.ends[1]) for kind in IN_GRAPH if kind.ends]
    links: dict[str, Row] = {}
    for each in (each for each in (*source, *derived()) if isinstance(each, Links)):
        link = links.setdefault(each.type, {"starts": [], "ends": [], "properties": [], "derived": each not in source})
        for name in ("starts", "ends", "properties"):
            link[name] = list(dict.fromkeys([*link[name], *getattr(each, name).split()]))
    return links


def personal_labels() -> list[str]:
    """Return the labels of the nodes that belong to one person, at most two steps from them."""
    results = [each.label for each in derived() if isinstance(each, Nodes) and each.personal]
    return [*(str(kind.label) for kind in OWNED), *results]
