"""One spelling for each title of a wiki."""

import polars as pl


def title(column: pl.Expr) -> pl.Expr:
    """Spaces for underscores, and null for an empty title."""
    return column.str.replace_all(r"[_\s]+", " ").str.strip_chars().replace("", None)


def category_title(column: pl.Expr) -> pl.Expr:
    return title(column.str.replace(r"^\s*(?i:category):", ""))
