"""The record of each load: which file, phone or account was read when, how, and for whom."""

import json
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import product
from pathlib import PurePath

from graphkb.core.types import Row
from graphkb.store.graph import Graph
from graphkb.store.logs import LOGS
from graphkb.store.records import ACCOUNTS, FROM_LOADS
from graphkb.store.store import Store

MIGRATED = "migrated"
"""The format of a load that holds what an earlier graphkb stored."""
_READING = ("columns", "timezone", "date_order", "encoding", "profile")


@dataclass(eq=False)
class Load:
    """Times are milliseconds since 1970."""

    id: str
    time: int
    format: str
    kind: str
    """What the file is mainly of."""
    modified: int
    """When the file was saved. Where two versions of a record do not say which is newer, this does."""
    options: Row = field(default_factory=dict)
    path: str | None = None
    """Once someone is forgotten, the parts that may name them are veiled. Format 2 kept no path then."""
    sha256: str | None = None
    bytes: int | None = None
    named: bool = False
    """Whether its user was given, rather than read from the file."""
    records: int | None = None
    """For a wiki's file or a map. Other records know their loads, and are counted when that is asked."""
    inputs: list[Row] = field(default_factory=list)
    """For a migrated load: the files that had been read, as `manifest` lists them."""
    live: bool | None = None
    """Whether it is a phone or a follow that may still bring records."""
    users: set[str] = field(default_factory=set)

    @property
    def reading(self) -> Row:
        """The options that change what the file says. A consent window only chooses among that."""
        return {name: value for name, value in self.options.items() if name in _READING}

    def files(self) -> list[Row]:
        """Return what it takes to find its file, and to load that the same way again."""
        own: Row = {"sha256": self.sha256, "name": self.path and PurePath(self.path).name, "bytes": self.bytes}
        files: list[Row] = (
            self.inputs
            if self.format == MIGRATED
            else [own | {"format": self.format, "options": self.options, "named": self.named}]
        )
        return [
            {name: value for name, value in file.items() if name != "named"}
            | {"options": file["options"] | ({"user": min(self.users)} if file.get("named") and self.users else {})}
            for file in files
        ]

    def parameters(self) -> Row:
        """Return it as `cypher/pipeline/ingest/load/claim.cypher` takes it."""
        texts = {
            "options": json.dumps(self.options, sort_keys=True),
            "inputs": json.dumps(self.inputs) if self.inputs else None,
        }
        return vars(self) | texts | {"users": sorted(self.users)}


def read_loads(graph: Graph) -> list[Load]:
    """Return every load, the oldest first."""
    loads = []
    for row in graph.read("store/loads"):
        parsed = {"options": json.loads(row["load"]["options"]), "inputs": json.loads(row["load"]["inputs"] or "[]")}
        loads.append(Load(**row["load"] | parsed, users=set(row["users"])))
    return loads


def count_records(store: Store, users: Sequence[str]) -> Counter[str]:
    """Return, for each load, how many of its records are stored now, among these users' and nobody's."""
    counts: Counter[str] = Counter()
    for kind in FROM_LOADS:
        if kind is not ACCOUNTS:
            query = "store/records/count_owned" if kind.personal else "store/records/count"
            counts.update(
                {row["load"]: row["records"] for row in store.graph.read(query, users=users, **kind.parameters)}
            )
    for user, log in product(store.home.with_folder(users), LOGS.values()):
        counts.update(log.by_load(store.home, user))
    return counts
