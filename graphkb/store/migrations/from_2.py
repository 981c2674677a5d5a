"""From format 2 to format 3.

Posts get the labels by which viewers choose them. Nothing stays of records that are gone, and what format 1 may have
misread is listed. Files of fixes get a summary of their days. Each step can be repeated.
"""

from pkgutil import resolve_name

import polars as pl

from graphkb.core.paths import replacing
from graphkb.store.files import FIXES, POST_EMBEDDINGS, TRAINING_SET, HomeFile
from graphkb.store.fingerprints import mark_all
from graphkb.store.fixes import write_fixes
from graphkb.store.loads import MIGRATED, read_loads
from graphkb.store.records import POSTS
from graphkb.store.store import Store
from graphkb.store.unchecked import keep_unchecked


def run(store: Store) -> None:
    """Migrate the graph and the files of a home."""
    users = store.users()
    mark_all(store.graph, POSTS)
    for file in store.home.files(TRAINING_SET):
        if "author" not in (rows := pl.read_parquet(file, glob=False)):
            author = pl.when("marked").then("user") if "marked" in rows else pl.lit(None, pl.String)
            with replacing(file) as partial:
                rows.with_columns(author=author).write_parquet(partial)
    for file in store.home.files(FIXES):
        write_fixes(file, pl.read_parquet(file, glob=False))
    resolve_name("graphkb.ingest.training:note_copies")(store, users)
    for kind in (TRAINING_SET, POST_EMBEDDINGS):
        resolve_name(str(kind.confine))(store, users)
    store.graph.write_in_batches("store/migrations/unused_properties")
    store.home.remove(HomeFile("post-index.parquet", per_person=True))
    loads = read_loads(store.graph)
    keep_unchecked(store, [load.id for load in loads if load.format == MIGRATED and load.kind != "wikipedia"])
