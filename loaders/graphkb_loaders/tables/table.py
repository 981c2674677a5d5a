"""A plain table, whichever syntax it was saved in."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice

import polars as pl

from graphkb_loaders.base import InputError, Options
from graphkb_loaders.json_stream import is_json, objects
from graphkb_loaders.sources import Source
from graphkb_loaders.tables import delimited, records
from graphkb_loaders.tables.columns import match_columns
from graphkb_loaders.tables.times import TimeReader

_SAMPLE_RECORDS = 200


@dataclass(frozen=True)
class Table:
    """A file of rows, delimited or JSON, whose headings are matched to graphkb's fields."""

    source: Source
    options: Options
    headings: list[str]
    header: delimited.Header | None = None
    """None for JSON."""

    @property
    def columns(self) -> dict[str, str]:
        """The heading of each field that the table has."""
        return match_columns(self.headings, self.options.columns)

    def has(self, *fields: str) -> bool:
        """Say whether the table has all of these fields."""
        return self.columns.keys() >= set(fields)

    def rows(self, fields: Iterable[str]) -> Iterator[pl.DataFrame]:
        """Yield `line`, `problem` and the fields as trimmed text; null where a cell is empty or a column absent."""
        fields = list(fields)
        if self.header:
            frames = delimited.read_rows(self.source, self.header, self.columns)
        else:
            frames = records.read_rows(self.source, self.options.columns)
        for frame in frames:
            present = [name for name in frame.columns if name not in ("line", "problem")]
            if self.header and all(frame[name].has_nulls() for name in present):
                frame = frame.filter(pl.any_horizontal(pl.col(*present, "problem").is_not_null()))
            frame = frame.with_columns(pl.lit(None, pl.String).alias(name) for name in fields if name not in present)
            if "date" in present and "time" in fields:
                frame = frame.with_columns(time=_date_with_clock())
            yield frame.select("line", "problem", *fields)

    def timed_rows(self, fields: Iterable[str]) -> Iterator[pl.DataFrame]:
        """As `rows`, with `time` and `utc_offset_min` read."""
        times = self.time_reader()
        return map(times.convert, self.rows([*fields, "time", "utc_offset_min"]))

    def time_reader(self, *others: str) -> TimeReader:
        """Return a reader of times, which settles the order of day and month from `time` and these other fields."""
        fields = ["time", *others]
        return TimeReader(self.options, lambda: (frame[name] for frame in self.rows(fields) for name in fields))


def open_table(source: Source, options: Options) -> Table | None:
    """The table in a file, or None if no column is recognised."""
    if source.head.count("\0", 0, 100) > 10 or source.head.lstrip().startswith("<"):
        return None
    if is_json(source.head):
        return Table(source, options, _json_keys(source))
    header = delimited.find_header(source.head, options.columns)
    return Table(source, options, header.headings, header) if header else None


@lru_cache(maxsize=1)
def _json_keys(source: Source) -> list[str]:
    keys: dict[str, None] = {}
    try:
        for _, record in islice(objects(source), _SAMPLE_RECORDS):
            keys |= dict.fromkeys(record if isinstance(record, dict) else ())
    except InputError:
        if not keys:
            raise
    return list(keys)


def _date_with_clock() -> pl.Expr:
    """Join a date column and a time-of-day column."""
    clock_only = pl.col("time").str.contains(r"^\d{1,2}[:.]\d\d(:|\s|$)")
    return pl.when(clock_only).then(pl.format("{} {}", "date", "time")).otherwise(pl.coalesce("time", "date"))
