"""Optional cells that cannot be read. Their rows are kept, but never as if those cells had been empty all along."""

from collections.abc import Mapping
from dataclasses import replace

import polars as pl

from graphkb_loaders.batches import Batch
from graphkb_loaders.tables.cells import MISSING, NO, coordinate
from graphkb_loaders.tables.table import Table
from graphkb_loaders.tables.times import stated_offset

_NO_VALUE = [*map(str.lower, MISSING), *NO, "--", "–", "—", "?", "unknown", "nat", "nil"]
_OFFSET_IS_READ = {"utc_offset_min": stated_offset("written_utc_offset_min").is_not_null()}


def position_is_read() -> dict[str, pl.Expr]:
    """For `Unread.noted`, where a position is optional. One half of it is of no use."""
    lat, lon = coordinate("lat"), coordinate("lon")
    return {
        "lat": (lat.abs() <= 90) & pl.col("lon").is_not_null(),
        "lon": (lon.abs() <= 180) & pl.col("lat").is_not_null(),
    }


class Unread:
    """Names the first such cell in each column of one table."""

    def __init__(self, table: Table) -> None:
        self._headings = dict(table.columns)

    def noted(self, batch: Batch, frame: pl.DataFrame, is_read: Mapping[str, pl.Expr]) -> Batch:
        """Add notes to the batch that was made of `frame`. `is_read` has the condition for each optional field.

        Where a field has been converted already, its text is in `written_FIELD`.
        """
        notes = []
        kept = ~pl.col("line").is_in([line for line, _ in batch.skipped])
        for name, condition in {**_OFFSET_IS_READ, **is_read}.items():
            written = f"written_{name}" if f"written_{name}" in frame.columns else name
            if name not in self._headings or not frame[written].count():
                continue
            cell = pl.col(written).cast(pl.String)
            lost = frame.filter(~condition.fill_null(False)).filter(~cell.str.to_lowercase().is_in(_NO_VALUE), kept)
            for line, text in lost.select("line", cell).head(1).iter_rows():
                heading = self._headings.pop(name)
                notes.append(
                    f"line {line}: {text[:40]!r} in the column {heading!r} cannot be used; such cells count as empty"
                )
        return replace(batch, notes=[*batch.notes, *notes]) if notes else batch
