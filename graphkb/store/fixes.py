"""Raw fixes, as one Parquet file for each user and month.

A file has a row for each fix and each load that brought it. All rows of a fix but the first are marked `repeat`.
Its metadata has a summary of each day, which tells what has changed without a fix being read.
"""

import json
import math
from collections import Counter
from collections.abc import Callable
from datetime import UTC, datetime
from itertools import pairwise
from pathlib import Path

import numpy as np
import polars as pl

from graphkb.core.hashing import DIGEST_RANGE
from graphkb.core.paths import replacing
from graphkb.core.types import Row
from graphkb.store.files import FIXES
from graphkb.store.home import Home
from graphkb.store.parquet import read_table, read_tables
from graphkb_loaders.batches import SCHEMAS

COLUMNS = {name: dtype for name, dtype in SCHEMAS["fixes"].items() if name != "user"}
_STORED = [*COLUMNS, "load"]
_IDENTITY = ["time", "lat", "lon"]
_DAYS = "graphkb:days"
_DAY = {"time": pl.Int64, "fixes": pl.Int64, "digest": pl.Int64, "lat": pl.Float64, "lon": pl.Float64}


def _read(
    home: Home, user: str, query: Callable[[pl.LazyFrame], pl.LazyFrame], since: float = -math.inf
) -> pl.DataFrame:
    month = f"{datetime.fromtimestamp(since, UTC):%Y-%m}" if since > 0 else ""
    files = {file: user for file in home.files(FIXES, user) if file.stem >= month}
    return read_tables(files, COLUMNS | {"load": pl.String(), "repeat": pl.Boolean()}, query)


def read_fixes(home: Home, user: str, columns: list[str] | None = None, since: float = -math.inf) -> pl.DataFrame:
    """Return a user's fixes in order of time. Months that end before `since`, in seconds, are left out."""
    return _read(home, user, lambda rows: rows.filter(~pl.col("repeat")).select(columns or list(COLUMNS)), since)


def logged_days(home: Home, user: str) -> pl.DataFrame:
    """Return each day with fixes, in order.

    It has the `time` of its start in UTC, in seconds, its number of `fixes`, their `digest`, and the first's position.
    """
    days: list[tuple[float, ...]] = []
    for file in home.files(FIXES, user):
        with file.open("rb") as opened:
            noted = pl.read_parquet_metadata(opened).get(_DAYS)
        days += json.loads(noted) if noted else _days_of(read_table(file))
    return pl.DataFrame(days, _DAY, orient="row")


def _days_of(rows: pl.DataFrame) -> list[tuple[float, ...]]:
    day, digest = pl.col("time").dt.epoch("s") // 86_400 * 86_400, pl.struct(*COLUMNS).hash(0) % DIGEST_RANGE
    fixes = rows.lazy().filter(~pl.col("repeat")).select(day, "lat", "lon", digest=digest)
    return fixes.group_by("time").agg(pl.len(), pl.sum("digest"), pl.first("lat", "lon")).sort("time").collect().rows()


def add_fixes(home: Home, user: str, fixes: pl.DataFrame) -> dict[str, int]:
    """Store one user's fixes, each with its `load`, and return how many of each load's were new."""
    added: Counter[str] = Counter()
    # Sorting by time alone is quick, and most logs are in that order already.
    fixes = fixes.select(_STORED)
    fixes = fixes if fixes["time"].is_sorted() else fixes.sort("time", maintain_order=True)
    first, last = fixes["time"][0], fixes["time"][-1]
    months = pl.datetime_range(datetime(first.year, first.month, 1, tzinfo=UTC), last, "1mo", eager=True)
    for start, after in pairwise([*fixes["time"].search_sorted(months), len(fixes)]):
        if after > start:
            month = fixes.slice(start, after - start)
            added.update(_add_month(home.new_file(FIXES, f"{month['time'][0]:%Y-%m}.parquet", user), month))
    return dict(added)


def _add_month(file: Path, month: pl.DataFrame) -> dict[str, int]:
    old = pl.read_parquet(file, columns=_STORED, glob=False) if file.exists() else month.clear()
    rows = pl.concat([old.with_columns(new=False), month.with_columns(new=True)], rechunk=True)
    if (np.diff(rows["time"].to_physical().to_numpy()) > 0).all():
        rows = rows.with_columns(repeat=False)
    else:
        rows = _with_repeats(rows.sort(_IDENTITY, maintain_order=True))
    if rows["repeat"].any():
        fix = (~pl.col("repeat")).cum_sum()
        rows = rows.filter(pl.struct(fix, "load").is_first_distinct())
    if len(rows) > len(old):
        write_fixes(file, rows)
    return dict(rows["load"].filter(rows["new"] & ~rows["repeat"]).value_counts().iter_rows())


def drop_fixes(home: Home, user: str, unwanted: pl.Expr) -> int:
    """Delete some rows of a user's files, and return how many fixes have no row left."""
    removed = 0
    for file in home.files(FIXES, user):
        if pl.scan_parquet(file, glob=False).select(unwanted.any()).collect().item():
            old = pl.read_parquet(file, glob=False)
            kept = _with_repeats(old.filter(~unwanted))
            removed += len(old.filter(~pl.col("repeat"))) - len(kept.filter(~pl.col("repeat")))
            write_fixes(file, kept)
    return removed


def write_fixes(file: Path, rows: pl.DataFrame) -> None:
    """Replace one month's file by sorted rows. With none, it goes."""
    if rows.is_empty():
        file.unlink()
        return
    days = {_DAYS: json.dumps(_days_of(rows))}
    with replacing(file) as partial:
        rows.select(*_STORED, "repeat").write_parquet(partial, compression="lz4", statistics=False, metadata=days)


def _with_repeats(rows: pl.DataFrame) -> pl.DataFrame:
    return rows.with_columns(
        repeat=pl.all_horizontal(pl.col(name).eq_missing(pl.col(name).shift()) for name in _IDENTITY)
    )


def fixes_by_load(home: Home, user: str) -> dict[str, int]:
    """Return how many of a user's fixes each load brought."""
    counts = _read(home, user, lambda rows: rows.group_by("load").len())
    return dict(counts.group_by("load").sum().iter_rows())


def loads_alone(home: Home, user: str) -> list[str]:
    """Return the loads that are the only one to have brought some fix of a user's."""
    alone = ~pl.col("repeat") & ~pl.col("repeat").shift(-1, fill_value=False)
    return _read(home, user, lambda rows: rows.filter(alone).select("load").unique())["load"].unique().to_list()


def summarise(home: Home, user: str) -> Row:
    """Return what the graph records of a user's files: how many fixes they hold, and a fingerprint of those."""
    days = logged_days(home, user)
    count, total = sum(days["fixes"]), sum(days["digest"]) % 2**64
    return {"fixes": count or None, "fixes_digest": f"{total:x}" if count else None}
