"""Text cells to numbers, names and flags."""

import polars as pl

_YES = ["true", "t", "yes", "y", "1", "1.0", "public", "unlisted"]


def trimmed(cell: pl.Expr) -> pl.Expr:
    """Null if empty. Accents are composed, so that a name is the same however it was typed."""
    return cell.str.replace_all("\0", "", literal=True).str.normalize("NFC").str.strip_chars().replace("", None)


def number(name: str) -> pl.Expr:
    """A finite number with a decimal point or comma; null for anything else."""
    return pl.col(name).map_batches(_numbers, pl.Float64, is_elementwise=True)


def _numbers(cells: pl.Series) -> pl.Series:
    parsed = cells.cast(pl.Float64, strict=False)
    if parsed.null_count() > cells.null_count():
        parsed = cells.str.normalize("NFKC").str.replace_many([",", "−"], [".", "-"]).cast(pl.Float64, strict=False)
    return parsed.set(parsed.is_infinite().fill_null(False), None).fill_nan(None)


def measure(name: str) -> pl.Expr:
    """A number that cannot be negative; loggers write -1 for unknown."""
    return pl.when(number(name) >= 0).then(number(name))


def flag(name: str) -> pl.Expr:
    """True for the usual ways to say yes, null for an empty cell, and otherwise false."""
    return pl.col(name).str.to_lowercase().is_in(_YES)


def identifier(name: str) -> pl.Expr:
    """An id as text. A spreadsheet may have turned 12 into 12.0."""
    return pl.col(name).str.replace(r"^(\d+)\.0$", "${1}")
