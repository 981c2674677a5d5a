"""Times in the spellings that people use, as UTC instants and local offsets."""

import re
import warnings
from collections.abc import Callable, Iterable
from datetime import UTC, datetime
from functools import cached_property
from typing import Literal

import polars as pl
from dateutil import parser

from graphkb_loaders.base import InputError, Options
from graphkb_loaders.batches import TIME, Rule
from graphkb_loaders.tables.cells import number
from graphkb_loaders.tables.zones import HOURS, Zone, zone_of

_ISO = (
    r"^(?<date>\d{4}-\d\d-\d\d)(?:[T ](?<clock>\d\d:\d\d)(?<seconds>:\d\d(?:\.\d+)?)?)?"
    r" ?(?<zone>Z|UTC|(?<sign>[+-])(?<hours>[01]\d)(?::?(?<minutes>[0-5]\d))?)?$"
)
_DAY_MONTH = r"(?:^|\s)(\d{1,2})([./-])(\d{1,2})[./-](\d{4}|\d\d)(?:\D|$)"
_DIGITS = (
    r"^((?:19[7-9]|20[0-9])\d)(0[1-9]|1[0-2])([0-2]\d|3[01])"
    r"[T_ -]?([01]\d|2[0-3])([0-5]\d)(?:([0-5]\d)\.?(\d{3})?)?(Z?)$"
)
"""Year, month, day, hour and minute with nothing between them. As Unix time, these would be in the 1970s."""
_UNIX = r"^(\d{9,10}|([6-9]\d{11}|\d{13})(\d{3}){0,2})(\.\d+)?$|^\d\.\d{9,}[eE]\+\d\d$"
EARLIEST, LATEST = datetime(1970, 1, 2, tzinfo=UTC), datetime(2100, 1, 1, tzinfo=UTC)

_PASSES: tuple[Literal["earliest"], Literal["latest"]] = ("earliest", "latest")

NEEDS_TIME: list[Rule] = [
    (pl.col("written_time").is_null(), "no time"),
    # It might also be seconds from some start, and spreadsheets differ in the day that they count from.
    (
        pl.col("time").is_null() & pl.col("written_time").str.contains(r"^[2-6]\d{4}([.,]\d+)?$"),
        "the time looks like a spreadsheet's day number; format that column as a date, and save it again",
    ),
    (pl.col("time").is_null(), pl.format("unreadable time '{}'", pl.col("written_time").str.head(40))),
]


def stated_offset(name: str) -> pl.Expr:
    """A column of minutes east of UTC; null for anything else."""
    return pl.when(number(name).abs() <= 18 * 60).then(number(name))


class TimeReader:
    """Reads one file's times. `all_times` gives the whole column, and is called only for dates like 01/02/2024."""

    def __init__(
        self, options: Options, all_times: Callable[[], Iterable[pl.Series]] = tuple, zone: Zone | None = None
    ) -> None:
        """`zone` is the one that the file states for all its times."""
        self._options, self._all_times, self._stated = options, all_times, zone

    def convert(self, frame: pl.DataFrame, also: Iterable[str] = ()) -> pl.DataFrame:
        """Replace the text column `time`, keeping it as `written_time`, and fill in `utc_offset_min`.

        The columns `also` are times too, and are kept likewise.
        Each row is read in its `timezone`, if there is such a column.
        `zoneless` marks the rows whose time is taken for UTC only because nothing names its zone.
        """
        if "timezone" not in frame.columns or frame["timezone"].null_count() == len(frame):
            return self._converted(frame, None, list(also))
        parts = []
        for (name,), rows in frame.with_row_index("order").group_by("timezone"):
            zone = zone_of(name) if name else None
            rows = self._converted(rows, zone, list(also))
            if name and zone is None and self._stated is None and not self._options.timezone:
                # Only a time that needs the zone is lost. That is one which another zone would change.
                needs = rows["time"] != self._parsed(rows["written_time"], 60)[0]
                why = pl.when(needs).then(pl.lit(f"unknown time zone '{name[:40]}'; give --timezone"))
                rows = rows.with_columns(problem=pl.coalesce("problem", why))
            parts.append(rows)
        return pl.concat(parts).sort("order").drop("order")

    def _converted(self, frame: pl.DataFrame, zone: Zone | None, also: list[str]) -> pl.DataFrame:
        read_in = next((each for each in (self._stated, zone) if each is not None), self._options.timezone)
        time, offset, bare = self._parsed(frame["time"], read_in, frame.get_column("user", default=None))
        if zone:
            local = time.dt.convert_time_zone(zone) if isinstance(zone, str) else None
            offset = offset.fill_null(zone if local is None else _offset_min(local)).cast(pl.Int16)
        written = [name for name in ("time", "utc_offset_min", *also) if name in frame.columns]
        frame = frame.with_columns(pl.col(written).name.prefix("written_"))
        if "utc_offset_min" in frame.columns and frame["utc_offset_min"].count():
            offset = frame.select(stated_offset("utc_offset_min")).to_series().fill_null(offset).cast(pl.Int16)
        others = [self._parsed(frame[name], read_in)[0].alias(name) for name in also]
        return frame.with_columns(*others, time=time, utc_offset_min=offset, zoneless=read_in is None and bare)

    def parse(self, written: pl.Series) -> tuple[pl.Series, pl.Series]:
        """Instants, null where unreadable, and minutes east of UTC, null where the text gives only UTC."""
        return self._parsed(written, self._options.timezone)[:2]

    def _parsed(
        self, written: pl.Series, zone: Zone | None, users: pl.Series | None = None
    ) -> tuple[pl.Series, pl.Series, pl.Series]:
        """As `parse`, and whether each text is a time on the clock with no zone."""
        written = written.alias("time")
        quick = _as_written(written, "%Y-%m-%dT%H:%M:%SZ")
        if quick.null_count() > written.null_count():
            quick = _as_written(written, "%Y-%m-%dT%H:%M:%S%.fZ")
        if quick.null_count() == written.null_count():
            parsed = pl.DataFrame({"time": quick.dt.replace_time_zone("UTC")}).with_columns(offset=None, bare=False)
        else:
            iso = written.str.replace(_DIGITS, "${1}-${2}-${3}T${4}:${5}:${6}.${7}${8}").str.replace(
                r"(\d):?\.(Z?)$", "${1}${2}"
            )
            parsed = _from_iso(iso, zone, users)
            if len(odd := iso.filter(parsed["time"].is_null()).drop_nulls().unique()):
                parsed = _from_iso(iso.replace(odd, pl.Series(map(self._as_iso, odd), dtype=pl.String)), zone, users)
        parsed = parsed.with_columns(pl.when(pl.col("time").is_between(EARLIEST, LATEST)).then("time"))
        return parsed["time"], parsed["offset"].cast(pl.Int16), parsed["bare"]

    def _as_iso(self, text: str) -> str | None:
        """Respell a time. One without a full date gives None: nothing is taken from today."""
        if len(text) > 80 or (
            re.fullmatch(r"[\d.,]+", text) and not re.fullmatch(r"\d{8}(\d{6})?|(\d+\.){2}\d+", text)
        ):
            return None
        if date := re.search(_DAY_MONTH, text):
            day, month = (date[1], date[3]) if date[1] == date[3] or self._day_first else (date[3], date[1])
            year = date[4] if len(date[4]) == 4 else ("20" if date[4] < "70" else "19") + date[4]
            if int(month) > 12:
                return None
            text = f"{year}-{month:0>2}-{day:0>2} {text[: date.start(1)]}{text[date.end(4) :]}"
        # dateutil reads GMT+2 the POSIX way, as two hours west.
        text = re.sub(r"(?:GMT|UTC) ?(?=[+-]\d)", " ", text)
        try:
            with warnings.catch_warnings(action="error"):
                one, other = (
                    parser.parse(text, default=datetime(year, month, day), tzinfos=_zone_seconds)  # noqa: DTZ001
                    for year, month, day in ((2000, 1, 1), (2004, 3, 3))
                )
                return one.isoformat() if one == other else None
        except (ValueError, OverflowError, ArithmeticError, Warning):
            return None

    @cached_property
    def _day_first(self) -> bool:
        if self._options.date_order:
            return self._options.date_order == "day-first"
        proofs: dict[bool, str] = {}
        example = ""
        for written in self._all_times():
            for text in written.filter(written.str.contains(_DAY_MONTH)).unique(maintain_order=True):
                if date := re.search(_DAY_MONTH, text):
                    example = example or text
                    first, second = int(date[1]), int(date[3])
                    if min(first, second) <= 12 < max(first, second) <= 31:
                        proofs.setdefault(first > 12, text)
        if len(proofs) == 1:
            return next(iter(proofs))
        cause = (
            f"'{proofs[True]}' is day-first but '{proofs[False]}' is month-first"
            if proofs
            else f"dates like '{example}' could be day-first or month-first"
        )
        raise InputError(f"{cause}; give --date-order day-first or month-first")


def _from_iso(written: pl.Series, zone: Zone | None, users: pl.Series | None) -> pl.DataFrame:
    parts = written.str.extract_groups(_ISO).struct.unnest()
    clock = pl.format("{}T{}{}", "date", pl.col("clock").fill_null("00:00"), pl.col("seconds").fill_null(":00"))
    minutes = pl.col("hours").cast(pl.Int64) * 60 + pl.col("minutes").cast(pl.Int64).fill_null(0)
    parts = parts.with_columns(
        wall=clock.str.to_datetime("%Y-%m-%dT%H:%M:%S%.f", time_unit="us", strict=False, cache=False),
        offset=pl.when(pl.col("sign") == "-").then(-minutes).otherwise(minutes),
        # Unix time, in the unit that puts it between 1973 and 2100.
        number=pl.when(written.str.contains(_UNIX)).then(written.cast(pl.Float64, strict=False)),
    )
    wall, offset, number, has_zone = pl.col("wall"), pl.col("offset"), pl.col("number"), pl.col("zone").is_not_null()
    unit = ((number.log10() - 8) / 3).floor()
    epoch = (number * 1000.0 ** (2 - unit)).round().cast(pl.Int64, strict=False).cast(TIME)
    local = _offset_min(_on_clock(parts["wall"], zone, users)) if isinstance(zone, str) else pl.lit(zone or 0)
    parts = parts.with_columns(behind=pl.when(has_zone).then(offset.fill_null(0)).otherwise(local))
    known = pl.when(has_zone).then(offset != 0).otherwise(pl.lit(bool(zone)) & wall.is_not_null())
    return parts.select(
        time=pl.coalesce((wall - pl.duration(minutes="behind")).dt.replace_time_zone("UTC"), epoch),
        offset=pl.when(known).then("behind"),
        bare=wall.is_not_null() & ~has_zone,
    )


def _offset_min(local: pl.Series) -> pl.Series:
    return (local.dt.base_utc_offset() + local.dt.dst_offset()).dt.total_minutes()


def _on_clock(wall: pl.Series, zone: str, users: pl.Series | None) -> pl.Series:
    """When the clocks go back, an hour comes twice. The second starts where a person's rows step back, once."""
    first, second = (wall.dt.replace_time_zone(zone, ambiguous=each, non_existent="null") for each in _PASSES)
    if not (twice := (first != second).fill_null(False)).any():
        return first
    step = pl.col("wall").diff().dt.total_microseconds().sign()
    rows = pl.DataFrame({"wall": wall, "twice": twice}).with_columns(user=pl.lit(None) if users is None else users)
    rows = rows.with_columns(newest_first=step.sum().over("user") < 0)
    night = ("user", "twice", pl.col("wall").dt.date())
    rows = rows.with_columns(turn=(step == pl.when("newest_first").then(1).otherwise(-1)).fill_null(False).over(night))
    later = (pl.col("turn").sum() == 1) & ((pl.col("turn").cum_sum() == 1) != pl.col("newest_first"))
    return second.zip_with(rows.select(later.over(night)).to_series(), first)


def _as_written(times: pl.Series, pattern: str) -> pl.Series:
    """The streaming engine parses on every core."""
    parsed = pl.col("time").str.to_datetime(pattern, time_unit="us", strict=False, cache=False)
    return times.to_frame().lazy().select(parsed).collect(engine="streaming").to_series()


def _zone_seconds(name: str | None, offset: int | None) -> int | None:
    if name is None or offset is not None:
        return offset
    if name not in HOURS:
        raise ValueError(f"unknown zone {name}")
    return HOURS[name] * 3600
