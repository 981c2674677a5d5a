"""Each person's consent window, which holds for what is stored and for what is loaded later."""

from collections import Counter
from collections.abc import Iterator, Mapping
from functools import partial

import polars as pl

from graphkb.core.types import Row
from graphkb.ingest.versions import Records
from graphkb.store.attributes import Window
from graphkb.store.fingerprints import clear_results, settle, unsettle
from graphkb.store.fixes import drop_fixes, read_fixes
from graphkb.store.loads import read_loads
from graphkb.store.records import FIXES, FROM_LOADS, RecordKind
from graphkb.store.stages import STAGES
from graphkb.store.store import Store
from graphkb_loaders.batches import TIME


def within(rows: pl.DataFrame, windows: Mapping[str, Window]) -> pl.DataFrame:
    """Return a loader's rows without those outside their user's window. One that ends after it is cut short."""
    if not (own := {user: windows[user] for user in rows["user"].unique() if user in windows} if windows else {}):
        return rows
    since, until = (
        pl.col("user").replace_strict(list(own), pl.Series(ends, dtype=TIME), default=None, return_dtype=TIME)
        for ends in zip(*own.values(), strict=True)
    )
    rows = rows.filter(~((pl.col("time") < since) | (pl.col("time") > until)).fill_null(False))
    return rows.with_columns(end=pl.when(pl.col("end") > until).then(until).otherwise("end")) if "end" in rows else rows


def count_outside(store: Store, windows: Mapping[str, Window]) -> Counter[str]:
    """Return, for each person who has any, how many stored records do not lie wholly within their window."""
    counts = Counter(
        {user: len(read_fixes(store.home, user, ["time"]).filter(_outside(windows[user]))) for user in windows}
    )
    for _, row in _records_outside(store, windows):
        counts[row["user"]] += len(row["outside"]) + len(row["overlong"])
    return +counts


def delete_outside(store: Store, windows: Mapping[str, Window]) -> None:
    """Delete those records, and these people's results, which may show them. The caller holds the write lock."""
    graph, users = store.graph, list(windows)
    graph.transaction(partial(clear_results, users=users, stages=STAGES.values()))
    graph.transaction(partial(unsettle, kind=FIXES, users=users))
    dates = {load.id: load.modified for load in read_loads(graph)}
    for kind, row in _records_outside(store, windows):
        Records(graph, kind, dates).confine(row["user"], row["outside"], row["overlong"], windows[row["user"]][1])
    for user, window in windows.items():
        drop_fixes(store.home, user, _outside(window))
    settle(store)
    graph.write_in_batches("ingest/unload/unused_words")


def _outside(window: Window) -> pl.Expr:
    since, until = (pl.lit(end, TIME) for end in window)
    return ((pl.col("time") < since) | (pl.col("time") > until)).fill_null(False)


def _records_outside(store: Store, windows: Mapping[str, Window]) -> Iterator[tuple[RecordKind, Row]]:
    rows = [{"user": user, "since": since, "until": until} for user, (since, until) in windows.items()]
    for kind in FROM_LOADS:
        if kind.time and rows:
            for row in store.graph.read("ingest/attributes/outside", windows=rows, time=kind.time, **kind.parameters):
                yield kind, row
