"""The groups that an attribute cuts a cohort into."""

import polars as pl

MOST_VALUES = 8
NO_VALUE = "(no value)"


def grouped(values: pl.Series) -> pl.Series:
    """Return each person's group: their value, or for a number or a date with many values its quarter's range."""
    distinct = values.drop_nulls().n_unique()
    if distinct <= max(4, min(MOST_VALUES, values.count() // 2)) or values.dtype == pl.String:
        return values.cast(pl.String).fill_null(NO_VALUE)
    value = pl.col("value")
    quarter = (value.rank("min") - 1) * 4 // value.count()
    ranges = pl.format("{} to {}", value.min().over("quarter"), value.max().over("quarter"))
    return values.to_frame("value").with_columns(quarter=quarter).select(ranges.fill_null(NO_VALUE)).to_series()
