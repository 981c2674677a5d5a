"""Text cells to numbers, names and flags."""

import polars as pl

_YES = ["true", "t", "yes", "y", "1", "1.0", "public", "unlisted"]


def number(name: str) -> pl.Expr:
    """A finite number with a decimal point or comma; null for anything else."""
    value = pl.col(name).str.replace(",", ".", literal=True).str.replace("−", "-", literal=True)
    parsed = value.cast(pl.Float64, strict=False)
    return pl.when(parsed.is_finite()).then(parsed)


def measure(name: str) -> pl.Expr:
    """A number that cannot be negative; loggers write -1 for unknown."""
    return pl.when(number(name) >= 0).then(number(name))


def flag(name: str) -> pl.Expr:
    """True for the usual ways to say yes, null for an empty cell, and otherwise false."""
    return pl.col(name).str.to_lowercase().is_in(_YES)


def identifier(name: str) -> pl.Expr:
    """An id as text. A spreadsheet may have turned 12 into 12.0."""
    return pl.col(name).str.replace(r"^(\d+)\.0$", "${1}")
