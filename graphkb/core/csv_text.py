"""Keeping text as text in CSV. A spreadsheet would run a cell that starts with = + - or @ as a formula."""

import re
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import polars as pl

_FORMULA = r"^[=+\-@\t\r]"
_NUMBER = r"^[+\-]?\d+(\.\d+)?$"


def cell_as_text(cell: str) -> str:
    """Put an apostrophe before a cell that a spreadsheet would run as a formula."""
    return "'" + cell if re.match(_FORMULA, cell) and not re.match(_NUMBER, cell) else cell


def as_text(frame: "pl.DataFrame") -> "pl.DataFrame":
    """Apply `cell_as_text` to every column of text."""
    import polars as pl

    text = pl.col(pl.String)
    risky = text.str.contains(_FORMULA) & ~text.str.contains(_NUMBER)
    return frame.with_columns(pl.when(risky).then(text.str.replace("^", "'")).otherwise(text))
