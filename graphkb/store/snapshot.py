"""All source data of a graph, as Parquet tables in a folder."""

from collections.abc import Collection
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import polars as pl

from graphkb.store.graph import Graph

_PART_ROWS = 50_000
_DTYPES: dict[str, pl.DataType] = {
    "string": pl.String(),
    "long": pl.Int64(),
    "boolean": pl.Boolean(),
    "datetime": pl.String(),
    "point": pl.String(),
}


@dataclass(frozen=True)
class SourceTable:
    """One query in `cypher/pipeline/snapshot/`.

    `columns` lists `name` or `name:type`. A table of nodes has its identity first, and may have a `user` column, whose
    user owns the node through `link`. A table of relationships has the identities of its two ends.
    """

    name: str
    columns: str
    label: str | None = None
    link: str | None = None
    ends: tuple[str, str] | None = None

    @property
    def types(self) -> dict[str, str]:
        return {name: kind or "string" for name, _, kind in (column.partition(":") for column in self.columns.split())}

    @property
    def schema(self) -> dict[str, pl.DataType]:
        return {name: _DTYPES[kind] for name, kind in self.types.items()}


TABLES = {
    table.name: table
    for table in [
        SourceTable("home", "id schema_version:long news_digest:long", "Home"),
        SourceTable(
            "users",
            "name timezone posts_digest:long checkins_digest:long corrections_digest:long fixes_digest fixes:long",
            "User",
        ),
        SourceTable("accounts", "key user source id handle", "Account", "HAS_ACCOUNT"),
        SourceTable(
            "posts",
            "key user id account time:datetime utc_offset_min:long edited:datetime text language source "
            "public:boolean repost:boolean location:point digest:long",
            "Post",
            "POSTED",
        ),
        SourceTable(
            "checkins",
            "key user start:datetime end:datetime utc_offset_min:long location:point venue category",
            "CheckIn",
            "CHECKED_IN",
        ),
        SourceTable(
            "corrections", "key user action name location:point other:point number:long", "Correction", "CORRECTED"
        ),
        SourceTable("news", "key id time:datetime day title text url source kind digest:long", "News"),
        SourceTable("wiki", "name date language digest:long", "Wiki"),
        SourceTable("articles", "title text", "Article"),
        SourceTable("categories", "title hidden:boolean shortcut:boolean", "Category"),
        SourceTable("redirects", "title target", "Redirect"),
        SourceTable("memberships", "title category", link="IN_CATEGORY", ends=("Article", "Category")),
        SourceTable("subcategories", "title parent", link="SUBCATEGORY_OF", ends=("Category", "Category")),
    ]
}
Snapshot = dict[str, pl.LazyFrame]


def take_snapshot(graph: Graph, folder: Path, without: Collection[str] = ()) -> Snapshot:
    """Read the source data out. The caller holds the write lock, so that the tables agree."""
    for table in TABLES.values():
        records = graph.stream(f"store/snapshot/{table.name}")
        for number in range(1_000_000):
            rows = [tuple(record) for record in islice(records, _PART_ROWS)]
            part = pl.DataFrame(rows, schema=table.schema, orient="row")
            if owner := "name" if table.label == "User" else "user" if "user" in table.types else None:
                part = part.filter(~pl.col(owner).is_in(list(without)))
            part.write_parquet(folder / f"{table.name}.{number:06}.parquet")
            if len(rows) < _PART_ROWS:
                break
    return open_snapshot(folder)


def open_snapshot(folder: Path) -> Snapshot:
    return {name: pl.scan_parquet(sorted(folder.glob(f"{name}.*.parquet")), glob=False) for name in TABLES}
