"""A plain table, whichever syntax it was saved in."""

import csv
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import islice

import polars as pl

from graphkb_loaders.base import InputError, Options
from graphkb_loaders.json_stream import is_json, objects
from graphkb_loaders.sources import Source
from graphkb_loaders.tables import delimited, moments, positions, records
from graphkb_loaders.tables.cells import MISSING, ROUNDED
from graphkb_loaders.tables.columns import POSITION, match_columns
from graphkb_loaders.tables.times import TimeReader
from graphkb_loaders.tables.wrapped import path_of_rows
from graphkb_loaders.tables.zones import Zone, zone_in_heading

_SAMPLE_RECORDS = 200
_HEMISPHERES = {"north_south": {"N", "S", "NORTH", "SOUTH"}, "east_west": {"E", "W", "EAST", "WEST"}}


@dataclass(frozen=True)
class Table:
    """A file of rows, delimited or JSON, whose headings are matched to graphkb's fields."""

    source: Source
    options: Options
    headings: list[str]
    header: delimited.Header | None = None
    """None for JSON."""
    match: Callable[[Sequence[str], Mapping[str, str]], dict[str, str]] = match_columns
    """Gives each field's heading, from some headings and those that are chosen."""
    found: Mapping[str, str] = field(default_factory=dict)
    """Columns that are known by their cells."""
    path: str | None = None
    """Where its rows lie inside one JSON object."""
    lon_first: bool = False
    """Whether a cell with two bare numbers has the longitude first."""

    @cached_property
    def columns(self) -> dict[str, str]:
        """The heading of each field that the table has."""
        return self._columns(self.headings)

    def _columns(self, headings: Sequence[str]) -> dict[str, str]:
        return self.match(headings, {**self.found, **self.options.columns})

    @property
    def zone(self) -> Zone | None:
        """The time zone that the heading of its times names."""
        zones = (zone_in_heading(self.columns.get(name, "")) for name in ("time", "clock"))
        return next((zone for zone in zones if zone is not None), None)

    def has(self, *fields: str) -> bool:
        """Say whether the table has all of these fields."""
        return self.columns.keys() >= set(fields)

    def sample(self) -> Sequence[Mapping[str, object]]:
        """Return the first rows as they are written, by their headings."""
        if self.header is None:
            return _first_objects(self.source, self.path)
        lines = self.source.head.split("\n")[self.header.line :]
        rows = filter(any, csv.reader(lines, delimiter=self.header.separator, skipinitialspace=True))
        return [dict(zip(self.headings, cells, strict=False)) for cells in islice(rows, _SAMPLE_RECORDS)]

    def rows(self, fields: Iterable[str]) -> Iterator[pl.DataFrame]:
        """Yield `line`, `problem` and the fields as trimmed text; null where a cell is empty or a column absent."""
        fields = list(fields)
        if self.header:
            frames = delimited.read_rows(self.source, self.header, self.columns)
        else:
            frames = records.read_rows(self.source, self._columns, self.path)
        for frame in frames:
            present = [name for name in frame.columns if name not in ("line", "problem")]
            if self.header and all(frame[name].has_nulls() for name in present):
                frame = frame.filter(pl.any_horizontal(pl.col(*present, "problem").is_not_null()))
            frame = frame.with_columns(pl.lit(None, pl.String).alias(name) for name in fields if name not in present)
            if "time" in fields and not set(present).isdisjoint(moments.PARTS):
                frame = frame.with_columns(time=moments.joined_time(frame))
            if "lat" in fields and {"lat", "lon"} <= set(present):
                frame = self._with_degrees(frame)
            if "user" in present and not self.options.named:
                frame = _without_rounded_people(frame)
            yield frame.select("line", "problem", *fields)

    def _with_degrees(self, frame: pl.DataFrame) -> pl.DataFrame:
        heading = self.columns.get("lat", "")
        if heading and heading == self.columns.get("lon"):
            return frame.with_columns(positions.halves(frame["lat"], self.lon_first))
        frame = positions.in_degrees(frame, heading).with_columns(
            pl.col(name).cast(pl.String) + pl.col(letter).fill_null("")
            for name, letter in zip(("lat", "lon"), _HEMISPHERES, strict=True)
            if letter in frame.columns
        )
        return positions.with_minutes_apart(frame)

    def timed_rows(self, fields: Iterable[str], also: Sequence[str] = ()) -> Iterator[pl.DataFrame]:
        """As `rows`, with `time` and `utc_offset_min` read, and `also` some other times."""
        times = self.time_reader(*also)
        return (
            times.convert(frame, also) for frame in self.rows([*fields, *also, "time", "timezone", "utc_offset_min"])
        )

    def time_reader(self, *others: str) -> TimeReader:
        """Return a reader of times, which settles the order of day and month from `time` and these other fields."""
        fields = ["time", *others]
        return TimeReader(
            self.options, lambda: (frame[name] for frame in self.rows(fields) for name in fields), self.zone
        )


def _without_rounded_people(frame: pl.DataFrame) -> pl.DataFrame:
    if not frame["user"].unique().str.contains(ROUNDED).any():
        return frame
    why = pl.format("a spreadsheet has rounded the person's id to {}; save that column as text", "user")
    return frame.with_columns(problem=pl.coalesce("problem", pl.when(pl.col("user").str.contains(ROUNDED)).then(why)))


def open_table(source: Source, options: Options) -> Table | None:
    """The table in a file, or None if no column is recognised."""
    if (source.head.count("\0", 0, 100) > 10 and not options.encoding) or source.head.lstrip().startswith("<"):
        return None
    if is_json(source.head):
        path = path_of_rows(source, options)
        headings = list({key: None for each in _first_objects(source, path) for key in each})
        return _with_position(_with_hemispheres(Table(source, options, headings, path=path)))
    if options.encoding and not source.container:
        source.encoding = options.encoding
        source.forget_head()
    if (header := delimited.find_header(source.head, options.columns)) is None:
        return None
    return _with_position(_with_hemispheres(Table(source, options, header.headings, header)))


def _first_objects(source: Source, path: str | None) -> list[dict[str, object]]:
    sample: list[dict[str, object]] = []
    try:
        for _, record in islice(objects(source, path), _SAMPLE_RECORDS):
            sample += [record] if isinstance(record, dict) else []
    except InputError:
        if not sample:
            raise
    return sample


def _with_position(table: Table) -> Table:
    """Take both halves from one column, if its cells are positions. A `location` is as often the name of a town."""
    chosen = [name for name in POSITION if name in table.options.columns and table.has(name)]
    if not table.has("time") or (
        table.has("lat", "lon") and table.columns["lat"] != table.columns["lon"] and not chosen
    ):
        return table
    named = [table.columns[name] for name in chosen or ("lat", *POSITION) if table.has(name)]
    others = [heading for heading in table.headings if "position" in match_columns([heading], {})]
    for heading in dict.fromkeys(named + others):
        written = (str(row.get(heading) or "").strip() for row in table.sample())
        cells = pl.Series(heading, [cell for cell in written if cell not in ("", *MISSING)], pl.String)
        if not chosen and 2 * positions.halves(cells, False)["lon"].count() <= len(cells):
            continue
        if (lon_first := positions.lon_first(cells, table.columns)) is not None:
            return replace(table, found={"lat": heading, "lon": heading}, lon_first=lon_first)
        if chosen or not table.columns.keys() & {"text", "title", "venue"}:
            raise InputError(
                f"in {heading!r}, {cells[0][:40]!r} could have the latitude or the longitude first; "
                f"say which with --column lat_lon={heading} or --column lon_lat={heading}"
            )
    return table


def _with_hemispheres(table: Table) -> Table:
    """Under other headings, they are known as a pair. One alone may be the way in which someone travels."""
    if not table.has("lat", "lon"):
        return table
    sample = table.sample()
    cells = {
        heading: {str(row.get(heading) or "").strip().upper() for row in sample} - {""} for heading in table.headings
    }
    found = {
        name: heading
        for name, letters in _HEMISPHERES.items()
        if (heading := next((heading for heading, own in cells.items() if own and own <= letters), None))
    }
    return replace(table, found=found) if len(found) == 2 else table
