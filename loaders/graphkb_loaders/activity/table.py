"""Activity in a plain table, which has a column of actions."""

import re
from collections.abc import Iterator, Mapping, Sequence

import polars as pl

from graphkb_loaders.activity.checks import ACTION_OF, activity_batch
from graphkb_loaders.batches import Batch
from graphkb_loaders.tables.cells import MISSING, number
from graphkb_loaders.tables.table import Table

_FIELDS = ["user", "action", "source", "title", "creator", "url", "duration_s"]
_UNITS = {r"ms|millisecond": 0.001, r"min": 60, r"(?<![a-z])h(?![a-z])|hour": 3600}


def detect(table: Table) -> bool:
    """Say whether most of a table's actions are known, and it says what they were of."""
    if not any(table.has("action", name) for name in ("title", "url", "creator")) or table.has("text"):
        return False
    cells = [str(row.get(table.columns["action"]) or "") for row in table.sample()]
    words = pl.DataFrame({"action": cells}, {"action": pl.String}).select(_word()).to_series()
    return 2 * words.is_in(list(ACTION_OF)).sum() > (words != "").sum()


def read(table: Table) -> Iterator[Batch]:
    """Yield the actions."""
    return batches_of(table, {"action": _word().replace(ACTION_OF).fill_null("")})


def _word() -> pl.Expr:
    return pl.col("action").str.strip_chars().str.to_lowercase().str.replace_all(r"\s+", "_")


def batches_of(table: Table, changes: Mapping[str, pl.Expr], also: Sequence[str] = ()) -> Iterator[Batch]:
    """Yield a table's rows as actions, after some changes, which may use `also` other fields."""
    heading, cell = table.columns.get("duration_s", "").casefold(), pl.col("duration_s")
    unit_s = next((seconds for unit, seconds in _UNITS.items() if re.search(unit, heading)), 1)
    clock = cell.str.extract_groups(r"^(?:(\d+):)?(\d\d?):(\d\d)$").struct.unnest().cast(pl.Float64)
    for frame in table.timed_rows([*_FIELDS, *also]):
        hours, minutes, seconds = frame.select(clock)
        length = pl.coalesce(3600 * hours.fill_null(0) + 60 * minutes + seconds, unit_s * number("duration_s"))
        # 1,210 may be twenty minutes, or a second that would be dropped unseen.
        unclear = cell.str.contains(r"^[1-9]\d?[,.]\d{3}$") & (unit_s <= 1)
        why = pl.when(unclear | (length.is_null() & ~cell.is_in(MISSING))).then(
            pl.format("unreadable duration '{}'; write it like 1210 or 0:20:10", cell.str.head(40))
        )
        yield activity_batch(frame.with_columns(**changes, duration_s=length, problem=pl.coalesce("problem", why)))
