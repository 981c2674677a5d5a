"""People's activity, as one Parquet file for each. It has a row for each action and each load that brought it."""

from collections import Counter

import polars as pl

from graphkb.core.hashing import DIGEST_RANGE
from graphkb.core.paths import replacing
from graphkb.core.types import Row
from graphkb.store.files import ACTIVITY
from graphkb.store.home import Home
from graphkb.store.parquet import read_table
from graphkb_loaders.batches import SCHEMAS

COLUMNS = {name: dtype for name, dtype in SCHEMAS["activity"].items() if name != "user"}
_TIME, _SECONDS = pl.col("time").dt.epoch("ms"), pl.col("duration_s")
# One export gives a play's end to the minute and no address, and another gives a watch's time to the millisecond.
_IDENTITY = pl.struct(
    "action",
    "source",
    moment=pl.coalesce((_TIME + (1000 * _SECONDS).round().cast(pl.Int64)) // 60_000 * 60, _TIME // 1000),
    length=_SECONDS,
    thing=pl.coalesce("url", pl.concat_str("title", "creator", separator="\n", ignore_nulls=True)),
)


def _stored(home: Home, user: str) -> pl.DataFrame:
    file = home.file(ACTIVITY, user=user)
    return read_table(file) if file.exists() else pl.DataFrame(schema=COLUMNS | {"load": pl.String()})


def _write(home: Home, user: str, rows: pl.DataFrame) -> None:
    if rows.is_empty():
        home.remove(ACTIVITY, user=user)
        return
    with replacing(home.new_file(ACTIVITY, user=user)) as partial:
        rows.write_parquet(partial, compression="lz4", statistics=False)


def _once(rows: pl.DataFrame) -> pl.DataFrame:
    """Each action as the fullest of its versions has it, whatever the order in which they came."""
    best = rows.sort(
        pl.col("title").is_not_null(), pl.col("creator").is_not_null(), *COLUMNS, descending=True, nulls_last=True
    )
    return best.filter(_IDENTITY.is_first_distinct())


def read_activity(home: Home, user: str) -> pl.DataFrame:
    """Return a user's actions in order of time, and then those that have none."""
    return _once(_stored(home, user)).select(list(COLUMNS)).sort(list(COLUMNS), nulls_last=True)


def add_activity(home: Home, user: str, rows: pl.DataFrame) -> dict[str, int]:
    """Store one user's actions, each with its `load`, and return how many of each load's were new."""
    old = _stored(home, user)
    both = pl.concat([old, rows.select(old.columns)]).with_row_index()
    new = both.filter(_IDENTITY.is_first_distinct(), pl.col("index") >= len(old))
    if len(kept := both.drop("index").unique(maintain_order=True)) > len(old):
        _write(home, user, kept)
    return dict(Counter(new["load"]))


def drop_activity(home: Home, user: str, unwanted: pl.Expr) -> int:
    """Delete some rows of a user's file, and return how many actions have no row left."""
    old = _stored(home, user)
    if len(kept := old.remove(unwanted)) == len(old):
        return 0
    _write(home, user, kept)
    return len(_once(old)) - len(_once(kept))


def activity_by_load(home: Home, user: str) -> dict[str, int]:
    """Return how many of a user's actions each load brought."""
    return dict(_stored(home, user).group_by("load").agg(_IDENTITY.n_unique()).iter_rows())


def summarise(home: Home, user: str) -> Row:
    """Return what the graph records of a user's file: a fingerprint."""
    rows = read_activity(home, user)
    return {"activity_digest": f"{(rows.hash_rows(0) % DIGEST_RANGE).sum():x}" if len(rows) else None}
