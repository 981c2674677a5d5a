"""Each person's consent window, which holds for what is stored and for what is loaded later."""

from collections import Counter
from collections.abc import Iterator, Mapping
from datetime import timedelta
from functools import partial
from itertools import product

import polars as pl
import polars.selectors as cs

from graphkb.core.zones import zone_offset
from graphkb.ingest.versions import Records
from graphkb.store.attributes import Window, as_utc
from graphkb.store.fingerprints import losing, settle
from graphkb.store.frames import Schema, to_frame
from graphkb.store.loads import read_loads
from graphkb.store.logs import LOGS
from graphkb.store.records import FROM_LOADS, RecordKind
from graphkb.store.store import Store
from graphkb_loaders.batches import TIME

_LARGEST_OFFSET = timedelta(hours=24)
_CLOCK: Schema = {"time": TIME, "utc_offset_min": pl.Int64, "lat": pl.Float64, "lon": pl.Float64}
"""What tells a record's own local time."""
_OUTSIDE = ((pl.col("time") < pl.col("since")) | (pl.col("time") > pl.col("until"))).fill_null(
    pl.col("time").is_null() & pl.any_horizontal(pl.col("since", "until").is_not_null())
)
"""A record with no time cannot be shown to lie inside."""
_OVERLONG = pl.col("end") > pl.col("until")


def within(rows: pl.DataFrame, windows: Mapping[str, Window]) -> pl.DataFrame:
    """Return a loader's rows without those outside their user's window. One that ends after it is cut short."""
    if not windows or not any(user in windows for user in rows["user"].unique()):
        return rows
    kept = _with_ends(rows, windows).remove(_OUTSIDE)
    kept = kept.with_columns(end=pl.when(_OVERLONG).then("until").otherwise("end")) if "end" in rows else kept
    return kept.select(rows.columns)


def count_outside(store: Store, windows: Mapping[str, Window]) -> Counter[str]:
    """Return, for each person who has any, how many stored records do not lie wholly within their window."""
    counts: Counter[str] = Counter()
    for (user, window), log in product(windows.items(), LOGS.values()):
        counts[user] += len(log.read(store.home, user).filter(_rows_outside(window)))
    for _, rows in _records_outside(store, windows):
        counts.update(rows["user"])
    return +counts


def delete_outside(store: Store, windows: Mapping[str, Window]) -> None:
    """Delete those records, and all that was made from them. The caller holds the write lock."""
    graph = store.graph
    for kind in LOGS:
        graph.transaction(partial(losing, kind=kind, users=windows))
    dates = {load.id: load.modified for load in read_loads(graph)}
    for kind, rows in _records_outside(store, windows):
        for (user,), own in rows.partition_by("user", as_dict=True).items():
            overlong = dict(own.remove(_OUTSIDE).select("element", pl.col("until").dt.epoch("ms")).rows())
            Records(graph, kind, dates).confine(str(user), own.filter(_OUTSIDE)["element"].to_list(), overlong)
    for (user, window), log in product(windows.items(), LOGS.values()):
        log.drop(store.home, user, _rows_outside(window))
    settle(store)


def _with_ends(rows: pl.DataFrame, windows: Mapping[str, Window]) -> pl.DataFrame:
    """Add the instants `since` and `until` that hold for each row."""
    users = [user for user in rows["user"].unique() if user in windows]
    for side, name in enumerate(Window._fields):
        ends = [windows[user][side] for user in users]
        moments = pl.Series([end and as_utc(end) for end in ends], dtype=TIME)
        rows = rows.with_columns(
            pl.col("user").replace_strict(users, moments, default=None, return_dtype=TIME).alias(name)
        )
        if local := [user for user, end in zip(users, ends, strict=True) if end and not end.tzinfo]:
            offset_min = pl.when(pl.col("user").is_in(local)).then(offsets_near(rows, name)).otherwise(0)
            rows = rows.with_columns(pl.col(name) - pl.duration(minutes=offset_min))
    return rows


def offsets_near(rows: pl.DataFrame, end: str) -> pl.Series:
    """Return each row's own offset, else that of its zone, else 0. Only rows near the column `end` need theirs."""
    rows = rows.with_columns(pl.lit(None, dtype).alias(name) for name, dtype in _CLOCK.items() if name not in rows)
    last = pl.col("end").fill_null(pl.col("time")) if "end" in rows else pl.col("time")
    near = pl.col(end).is_between(pl.col("time") - _LARGEST_OFFSET, last + _LARGEST_OFFSET)
    asked = rows.select(pl.when(near, pl.col("utc_offset_min").is_null()).then(pl.col("lat", "lon").round(3)), end)
    spots = asked.drop_nulls().unique()
    spots = spots.with_columns(found=pl.Series([zone_offset(*spot) for spot in spots.rows()], dtype=pl.Int64))
    found = asked.join(spots, on=asked.columns, how="left", maintain_order="left")["found"]
    return rows["utc_offset_min"].cast(pl.Int64).fill_null(found).fill_null(0)


def _rows_outside(window: Window) -> pl.Expr:
    def outside(timed: pl.Series) -> pl.Series:
        rows = timed.struct.unnest().with_columns(user=pl.lit(""))
        return _with_ends(rows, {"": window}).select(_OUTSIDE).to_series()

    return pl.struct(cs.by_name(*_CLOCK, require_all=False)).map_batches(outside, pl.Boolean)


def _records_outside(store: Store, windows: Mapping[str, Window]) -> Iterator[tuple[RecordKind, pl.DataFrame]]:
    safe = [
        {
            "user": user,
            "since": since and round((as_utc(since).timestamp() + _LARGEST_OFFSET.total_seconds()) * 1000),
            "until": until and round((as_utc(until).timestamp() - _LARGEST_OFFSET.total_seconds()) * 1000),
        }
        for user, (since, until) in windows.items()
    ]
    for kind in FROM_LOADS:
        if kind.time and safe:
            found = store.graph.read("ingest/attributes/near_ends", windows=safe, time=kind.time, **kind.parameters)
            rows = to_frame(found, {"user": pl.String, "element": pl.String, "end": TIME, **_CLOCK})
            yield kind, _with_ends(rows, windows).filter(_OUTSIDE | _OVERLONG)
