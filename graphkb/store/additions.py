"""What analysts have added to the graph with `query --write`: nodes, relationships, labels, properties and indexes.

A rebuild and a backup carry all of it, except what hangs on derived data, which they do not hold.
"""

import dataclasses
import json
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field

from graphkb.core.errors import GraphkbError
from graphkb.core.types import Row
from graphkb.store.graph import Graph, Run
from graphkb.store.model import own_links, own_nodes, personal_labels
from graphkb.store.queries import query_text
from graphkb.store.records import HOME
from graphkb.store.typed_json import decode, encode

_ROWS_A_TRANSACTION = 5000
_ADDED = ""
"""In place of a label, for an end that is an added node. Its key is then its position in `Additions.nodes`."""


@dataclass
class Additions:
    """Nodes are named by a label and a key, so that they are found in another database too."""

    nodes: list[Row] = field(default_factory=list)
    """Each has `labels` and `properties`."""
    amended: list[Row] = field(default_factory=list)
    """Each has a source `node`, and its added `labels` and `properties`."""
    links: list[Row] = field(default_factory=list)
    """Each has `start`, `type`, `end` and `properties`. One that is `ours` exists anyway, and gains the properties."""
    indexes: list[str] = field(default_factory=list)
    on_results: Counter[str] = field(default_factory=Counter)
    """What hangs on derived data, in words."""
    erased: list[str] = field(default_factory=list)
    """The element ids of added nodes that belong to the people who were left out."""
    still_linked: int = 0
    """How many added nodes were linked to those people, and stay since they are linked to more."""

    def __bool__(self) -> bool:
        return bool(self.nodes or self.amended or self.links or self.indexes)

    def touches(self, labels: Collection[str | None]) -> bool:
        """Say whether anything hangs on source nodes with one of these labels."""
        ends = [each["node"] for each in self.amended] + [link[end] for link in self.links for end in ("start", "end")]
        return any(label in labels for label, _ in ends)

    def describe_losses(self) -> str:
        """Return `on_results` as a phrase."""
        return ", ".join(f"{what} ({count:,})" for what, count in sorted(self.on_results.items()))

    def to_json(self) -> str:
        """Return what is carried, as text."""
        carried = {each.name: getattr(self, each.name) for each in dataclasses.fields(self)[:4]}
        return json.dumps(encode(carried))

    @classmethod
    def from_json(cls, text: bytes) -> "Additions":
        """Read what `to_json` gave."""
        return cls(**decode(json.loads(text)))


def read_additions(graph: Graph, without: Collection[str] = ()) -> Additions:
    """Find everything in the graph that is not graphkb's, `without` what belongs to some users."""
    nodes, links = own_nodes(), own_links()
    theirs = {
        element
        for (element,) in graph.stream(
            "store/additions/theirs", users=list(without), labels=personal_labels(), links=links
        )
    }
    found = [dict(record) for record in graph.stream("store/additions/nodes", nodes=nodes)]
    added = {row["element"]: row for row in found if row["label"] is None}
    joined = [
        dict(record) for record in graph.stream("store/additions/links", links=links, added=dict.fromkeys(added, True))
    ]
    erased, linked = _belonging(added.keys(), joined, theirs)
    gone = theirs | erased
    additions = Additions(erased=sorted(erased), still_linked=len(linked - erased), indexes=_indexes(graph))

    names: dict[str, list[object] | None] = {}
    for element, row in added.items():
        if element not in gone:
            names[element] = [_ADDED, len(additions.nodes)]
            additions.nodes.append({"labels": row["labels"], "properties": dict(row["properties"])})
    ends = {link[end] for link in joined for end in ("start", "end")} | {row["element"] for row in found}
    labels = {}
    for row in graph.read("store/additions/names", elements=list(ends - added.keys()), nodes=nodes):
        labels[row["element"]] = row["label"]
        names[row["element"]] = None if nodes[row["label"]]["derived"] else [row["label"], row["key"]]

    for row in found:
        if row["label"] is not None and row["element"] not in gone:
            if name := names[row["element"]]:
                additions.amended.append({"node": name, "labels": row["labels"], "properties": dict(row["properties"])})
            else:
                additions.on_results.update(f"the label {label} on {row['label']}" for label in row["labels"])
                additions.on_results.update(f"{row['label']}.{key}" for key, _ in row["properties"])
    for link in joined:
        if not gone & {link["start"], link["end"]}:
            start, end = names[link["start"]], names[link["end"]]
            if start and end and not (link["ours"] and links[link["type"]]["derived"]):
                additions.links.append(link | {"start": start, "end": end})
            else:
                one, other = (labels.get(link[each], "") for each in ("start", "end"))
                additions.on_results[f"({one})-[:{link['type']}]->({other})"] += 1
    return additions


def _belonging(added: Collection[str], links: Iterable[Row], theirs: Collection[str]) -> tuple[set[str], set[str]]:
    """The added nodes that go with some people, such as notes about them, and all that are linked to those people.

    A group of added nodes goes if it is tied to nothing else of graphkb's, and all of it lies beside or below them.
    """
    beside: dict[str, set[str]] = defaultdict(set)
    below: dict[str, set[str]] = defaultdict(set)
    for link in links if theirs else ():
        beside[link["start"]].add(link["end"])
        beside[link["end"]].add(link["start"])
        below[link["start"]].add(link["end"])

    def reached(first: set[str], steps: dict[str, set[str]]) -> set[str]:
        seen, waiting = set(first), list(first)
        while waiting:
            if (node := waiting.pop()) in added:
                waiting += steps[node] - seen
                seen |= steps[node]
        return seen

    linked = {node for node in added if not beside[node].isdisjoint(theirs)} if theirs else set()
    candidates, erased, done = reached(linked, below), set[str](), set[str]()
    for node in linked:
        if node not in done:
            group = {each for each in reached({node}, beside) if each not in theirs}
            done |= group
            if all(each in added and each in candidates for each in group):
                erased |= group
    return erased, linked


def _indexes(graph: Graph) -> list[str]:
    ours = re.findall(r"(\w+) IF NOT EXISTS", query_text("pipeline/store/home/schema"))
    rows = graph.read("store/additions/constraints") + graph.read("store/additions/indexes")
    return [row["statement"] for row in rows if row["name"] not in (*ours, "articles_text", "news_text")]


def write_additions(graph: Graph, additions: Additions) -> None:
    """Put additions into a fresh database that holds the source data."""
    made = [
        row["element"]
        for part in _parts(additions.nodes)
        for row in graph.write("store/additions/create_nodes", rows=part)
    ]
    wanted: dict[str, set[str]] = defaultdict(set)
    for label, key in [each["node"] for each in additions.amended] + [
        link[end] for link in additions.links for end in ("start", "end")
    ]:
        wanted[label].add(key)
    elements: dict[tuple[str, object], str] = {(_ADDED, number): element for number, element in enumerate(made)}
    for label, known in own_nodes().items():
        if keys := wanted.get(label):
            for row in graph.read(
                "store/additions/find",
                label=label,
                key=known["key"],
                keys=dict.fromkeys(keys, True),
                any=label == HOME.label,
            ):
                # A restored home has an id of its own.
                elements |= dict.fromkeys(
                    [(label, key) for key in (keys if label == HOME.label else [row["key"]])], row["element"]
                )
    for part in _parts([each | {"node": elements[tuple(each["node"])]} for each in additions.amended]):
        graph.write("store/additions/amend", rows=part)
    links = [link | {end: elements[tuple(link[end])] for end in ("start", "end")} for link in additions.links]
    for part in _parts(links):
        graph.write("store/additions/create_links", rows=part)
    for statement in additions.indexes:
        if not re.match(r"CREATE (\w+ )?(INDEX|CONSTRAINT) ", statement):
            raise GraphkbError(f"{statement[:60]!r} is not an index or a constraint")
        graph.run_text(statement, {}, write=True)


def carry_additions(run: Run, label: str | None, pairs: list[list[str]]) -> None:
    """Move what was added to nodes that are about to go. `pairs` has their element ids, and those of their heirs."""
    if pairs:
        run("store/additions/carry", pairs=pairs, node=own_nodes()[str(label)], links=own_links())


def _parts(rows: list[Row]) -> Iterator[list[Row]]:
    return (rows[start : start + _ROWS_A_TRANSACTION] for start in range(0, len(rows), _ROWS_A_TRANSACTION))
