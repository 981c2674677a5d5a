"""All source data of a graph, as Parquet tables in a folder."""

from collections.abc import Collection, Iterable, Iterator
from pathlib import Path

import polars as pl

from graphkb.store.frames import in_parts
from graphkb.store.graph import Graph
from graphkb.store.records import IN_GRAPH, LOADS, USERS, RecordKind

Snapshot = dict[str, pl.LazyFrame]
"""A table for each kind of record. Times, positions and lists are text, as the bulk importer reads them."""
CYPHER_TYPES = {
    "string": "STRING",
    "string[]": "LIST<STRING",
    "long": "INTEGER",
    "double": "FLOAT",
    "boolean": "BOOLEAN",
    "datetime": "ZONED DATETIME",
    "point": "POINT",
}
"""How Cypher's `valueType` starts for each declared type."""
_PART_ROWS = 50_000


def table_schema(kind: RecordKind) -> dict[str, pl.DataType]:
    """Return the columns of a kind's table: its properties, and `user` where it has an owner."""
    dtypes = {"long": pl.Int64(), "double": pl.Float64(), "boolean": pl.Boolean()}
    schema = {name: dtypes.get(declared, pl.String()) for name, declared in kind.types.items()}
    return schema | {"user": pl.String()} if kind.label and kind.link else schema


def read_out(graph: Graph, kind: RecordKind) -> Iterator[pl.DataFrame]:
    """Yield a kind's table in parts, of which there is at least one."""
    if kind.ends:
        keys = [next(each.identity for each in IN_GRAPH if each.label == label) for label in kind.ends]
        records: Iterable[Iterable[object]] = graph.stream(
            "store/snapshot/links", link=kind.link, label=kind.ends[0], end_label=kind.ends[1], keys=keys
        )
    else:
        columns = [[name, CYPHER_TYPES[declared]] for name, declared in kind.types.items()]
        nodes = graph.stream("store/snapshot/nodes", columns=columns, **kind.parameters)
        records = ((*content, user) if kind.link else content for user, content in nodes)
    return in_parts(records, table_schema(kind), _PART_ROWS)


def take_snapshot(graph: Graph, folder: Path, without: Collection[str] = ()) -> Snapshot:
    """Read the source data out, `without` some users. The caller holds the write lock, so that the tables agree."""
    own_loads = graph.read("store/snapshot/own_loads", users=list(without))[0]["loads"]
    for kind in IN_GRAPH:
        column = kind.identity if kind in (USERS, LOADS) else "user"
        for number, part in enumerate(read_out(graph, kind)):
            if column in part.columns:
                part = part.filter(~pl.col(column).is_in(own_loads if kind is LOADS else list(without)))
            part.write_parquet(folder / f"{kind.name}.{number:06}.parquet")
    return open_snapshot(folder)


def open_snapshot(folder: Path) -> Snapshot:
    """Return the tables in a folder. Those of an older format lack some columns, and some tables."""
    found = {kind.name: sorted(folder.glob(f"{kind.name}.*.parquet")) for kind in IN_GRAPH}
    return {name: pl.scan_parquet(files, glob=False) for name, files in found.items() if files}
