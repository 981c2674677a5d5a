"""Times in the spellings that people use, as UTC instants and local offsets."""

import re
import warnings
from collections.abc import Callable, Iterable
from datetime import UTC, datetime
from functools import cached_property

import polars as pl
from dateutil import parser

from graphkb_loaders.base import InputError, Options
from graphkb_loaders.batches import TIME, Rule

_ISO = (
    r"^(?<date>\d{4}-\d\d-\d\d)(?:[T ](?<clock>\d\d:\d\d)(?<seconds>:\d\d(?:\.\d+)?)?)?"
    r" ?(?<zone>Z|UTC|(?<sign>[+-])(?<hours>[01]\d)(?::?(?<minutes>[0-5]\d))?)?$"
)
_DAY_MONTH = r"(?:^|\s)(\d{1,2})([./-])(\d{1,2})[./-](\d{4}|\d\d)(?:\D|$)"
# Only abbreviations with one meaning. CST, IST and BST each stand for several zones.
_ZONE_HOURS = {"UTC": 0, "GMT": 0, "Z": 0, "CET": 1, "CEST": 2, "EET": 2, "EEST": 3, "JST": 9, "AEST": 10, "AEDT": 11}
_ZONE_HOURS |= {"EST": -5, "EDT": -4, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7}
EARLIEST, LATEST = datetime(1970, 1, 2, tzinfo=UTC), datetime(2100, 1, 1, tzinfo=UTC)

NEEDS_TIME: list[Rule] = [
    (pl.col("written_time").is_null(), "no time"),
    # It might also be seconds from some start, and spreadsheets differ in the day that they count from.
    (
        pl.col("time").is_null() & pl.col("written_time").str.contains(r"^[2-6]\d{4}([.,]\d+)?$"),
        "the time looks like a spreadsheet's day number; format that column as a date, and save it again",
    ),
    (pl.col("time").is_null(), pl.format("unreadable time '{}'", pl.col("written_time").str.head(40))),
]


class TimeReader:
    """Reads one file's times. `all_times` gives the whole column, and is called only for dates like 01/02/2024."""

    def __init__(self, options: Options, all_times: Callable[[], Iterable[pl.Series]] = tuple) -> None:
        self._options = options
        self._all_times = all_times

    def convert(self, frame: pl.DataFrame) -> pl.DataFrame:
        """Replace the text column `time`, keeping it as `written_time`, and fill in `utc_offset_min`."""
        time, offset = self.parse(frame["time"])
        if "utc_offset_min" in frame.columns:
            stated = frame["utc_offset_min"].cast(pl.Float64, strict=False)
            offset = stated.zip_with((stated.abs() <= 18 * 60).fill_null(False), offset).cast(pl.Int16)
        return frame.with_columns(written_time=pl.col("time"), time=time, utc_offset_min=offset)

    def parse(self, written: pl.Series) -> tuple[pl.Series, pl.Series]:
        """Instants, null where unreadable, and minutes east of UTC, null where the text gives only UTC."""
        written = written.alias("time")
        quick = _as_written(written, "%Y-%m-%dT%H:%M:%SZ")
        if quick.null_count() > written.null_count():
            quick = _as_written(written, "%Y-%m-%dT%H:%M:%S%.fZ")
        if quick.null_count() == written.null_count():
            parsed = pl.DataFrame({"time": quick.dt.replace_time_zone("UTC")}).with_columns(offset=None)
        else:
            parsed = self._from_iso(written)
            odd = written.filter(parsed["time"].is_null()).drop_nulls().unique()
            if len(odd):
                parsed = self._from_iso(written.replace(odd, pl.Series(map(self._as_iso, odd), dtype=pl.String)))
        parsed = parsed.with_columns(pl.when(pl.col("time").is_between(EARLIEST, LATEST)).then("time"))
        return parsed["time"], parsed["offset"].cast(pl.Int16)

    def _from_iso(self, written: pl.Series) -> pl.DataFrame:
        parts = written.str.extract_groups(_ISO).struct.unnest().with_columns(written=written)
        clock = pl.format("{}T{}{}", "date", pl.col("clock").fill_null("00:00"), pl.col("seconds").fill_null(":00"))
        minutes = pl.col("hours").cast(pl.Int64) * 60 + pl.col("minutes").cast(pl.Int64).fill_null(0)
        parts = parts.with_columns(
            wall=clock.str.to_datetime("%Y-%m-%dT%H:%M:%S%.f", time_unit="us", strict=False, cache=False),
            offset=pl.when(pl.col("sign") == "-").then(-minutes).otherwise(minutes),
            # Unix time, in the unit that puts it between 1973 and 2100.
            number=pl.when(written.str.contains(r"^\d{9,19}(\.\d+)?$")).then(written.cast(pl.Float64, strict=False)),
        )
        wall, offset, number = pl.col("wall"), pl.col("offset"), pl.col("number")
        unit = ((number.log10() - 8) / 3).floor()
        epoch = (number * 1000.0 ** (2 - unit)).round().cast(pl.Int64, strict=False).cast(TIME)
        zoned = (wall - pl.duration(minutes=offset.fill_null(0))).dt.replace_time_zone("UTC")
        local = wall.dt.replace_time_zone(self._options.timezone or "UTC", ambiguous="earliest", non_existent="null")
        local_offset = (local.dt.base_utc_offset() + local.dt.dst_offset()).dt.total_minutes()
        has_zone = pl.col("zone").is_not_null()
        return parts.select(
            time=pl.coalesce(pl.when(has_zone).then(zoned).otherwise(local.dt.convert_time_zone("UTC")), epoch),
            offset=pl.when(has_zone)
            .then(pl.when(offset != 0).then(offset))
            .when(pl.lit(self._options.timezone is not None))
            .then(local_offset),
        )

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


def _as_written(times: pl.Series, pattern: str) -> pl.Series:
    """The streaming engine parses on every core."""
    parsed = pl.col("time").str.to_datetime(pattern, time_unit="us", strict=False, cache=False)
    return times.to_frame().lazy().select(parsed).collect(engine="streaming").to_series()


def _zone_seconds(name: str | None, offset: int | None) -> int | None:
    if name is None or offset is not None:
        return offset
    if name not in _ZONE_HOURS:
        raise ValueError(f"unknown zone {name}")
    return _ZONE_HOURS[name] * 3600
