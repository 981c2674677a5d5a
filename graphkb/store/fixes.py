"""Raw fixes, as one Parquet file for each user and month."""

import hashlib
from pathlib import Path

import polars as pl

from graphkb.core.hashing import key_of
from graphkb.store.home import Home, replacing
from graphkb_loaders.batches import SCHEMAS

COLUMNS = {name: dtype for name, dtype in SCHEMAS["fixes"].items() if name != "user"}
_IDENTITY = ["time", "lat", "lon"]


def fix_files(home: Home, user: str) -> list[Path]:
    """In order of time."""
    return sorted((home.user_path(user) / "fixes").glob("[0-9]*.parquet"))


def read_fixes(home: Home, user: str, columns: list[str] | None = None) -> pl.DataFrame:
    """A user's fixes in order of time."""
    frames = [pl.read_parquet(file, columns=columns, glob=False) for file in fix_files(home, user)]
    return pl.concat(frames) if frames else pl.DataFrame(schema=COLUMNS).select(columns or list(COLUMNS))


def add_fixes(home: Home, user: str, fixes: pl.DataFrame) -> pl.DataFrame:
    """Store those of one user's fixes that are new, and return them with whatever other columns they came with."""
    folder = home.user_folder(user, "fixes")
    added = []
    months = fixes.with_columns(month=pl.col("time").dt.truncate("1mo")).partition_by("month", include_key=False)
    for month in months:
        file = folder / f"{month['time'][0]:%Y-%m}.parquet"
        new = _distinct(month)
        merged = new.select(*COLUMNS)
        if file.exists():
            old = pl.read_parquet(file, glob=False)
            new = new.join(old, on=_IDENTITY, how="anti")
            merged = pl.concat([old, new.select(*COLUMNS)]).sort(_IDENTITY)
        if len(new):
            with replacing(file) as partial:
                merged.write_parquet(partial, compression="lz4")
        added.append(new)
    return pl.concat(added)


def _distinct(fixes: pl.DataFrame) -> pl.DataFrame:
    """Sorted, with the first of each (time, lat, lon)."""
    ordered = fixes.sort(_IDENTITY, maintain_order=True)
    return ordered.filter(pl.any_horizontal(pl.col(name).ne_missing(pl.col(name).shift()) for name in _IDENTITY))


def summarise(home: Home, user: str) -> dict[str, object]:
    """What the graph records of a user's files: how many fixes they hold, and a digest of them."""
    files = fix_files(home, user)
    count = pl.scan_parquet(files, glob=False).select(pl.len()).collect().item() if files else 0
    digest = key_of(*(hashlib.sha256(file.read_bytes()).hexdigest() for file in files)) if files else None
    return {"user": user, "fixes": count, "digest": digest}
