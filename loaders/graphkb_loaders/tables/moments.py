"""One text for a moment that a table spreads over several columns."""

import polars as pl

from graphkb_loaders.tables.cells import identifier

PARTS = ("date", "clock", "minute", "second", "year", "month")
_CLOCK = r"^\d{1,2}([:.h]\d\d(:|\s|$|[.]\d\d$|[aApP])|\s*[aApP]\.?[mM])"
_HAS_CLOCK = r"\d:\d\d|^\d{9,}|\dT\d"


def joined_time(frame: pl.DataFrame) -> pl.Expr:
    """Return `time`, from whichever of `PARTS` the table has besides. A time that is whole already stays as it is."""
    time, date, clock, minute, second, year, month = (
        identifier(name) if name in frame.columns else pl.lit(None, pl.String) for name in ("time", *PARTS)
    )
    # With a date beside it, a time of few digits is one of the day, such as 930 or 093015.
    time_is_clock = (
        time.str.contains(_CLOCK) | time.str.contains(r"^\d{1,6}(\.\d+)?$") & date.is_not_null()
    ).fill_null(False)
    day = pl.when(time_is_clock).then(date).otherwise(pl.coalesce(time, date))
    day = pl.when(day.str.contains(r"^\d\d?$")).then(pl.format("{}-{}-{}", year, _two(month), _two(day))).otherwise(day)
    clock = pl.when(time_is_clock).then(time).otherwise(clock)
    day = pl.when(clock.is_not_null()).then(day.str.replace(r"[T ]00:00(:00(\.0+)?)?$", "")).otherwise(day)
    # Whether 930 has seconds, or 9 minutes, shows in the other rows. One of totals does not count.
    digits = pl.when(day.str.contains(r"\d") & minute.is_null()).then(clock.str.extract(r"^(\d+)(\.\d+)?$"))
    width = pl.when(digits.str.len_chars().max() > 4).then(6).otherwise(4)
    packed = digits.str.zfill(width).str.replace(r"^(\d\d)(\d\d)(\d\d)?$", "${1}:${2}:${3}").str.strip_suffix(":")
    spelled = (
        pl.when(clock.str.contains(r"^\d\d?\.\d\d(\.\d\d)?$"))
        .then(clock.str.replace_all(".", ":", literal=True))
        .when(digits.str.len_chars().max() > 2)
        .then(packed.fill_null(clock))
        .when(clock.str.contains(r"^\d\d?$"))
        .then(pl.format("{}:{}:{}", _two(clock), _two(minute.fill_null("0")), _two(second.fill_null("0"))))
        .otherwise(clock)
    )
    whole = (
        pl.when(clock.str.contains(r"\d{4}-\d\d-\d\d|\d[/.]\d\d?[/.]\d{4}"))
        .then(clock)
        .otherwise(pl.format("{} {}", day, spelled))
    )
    return pl.when(clock.is_null() | day.str.contains(_HAS_CLOCK)).then(day).otherwise(pl.coalesce(whole, time))


def _two(number: pl.Expr) -> pl.Expr:
    return pl.when(number.str.contains(r"^\d$")).then("0" + number).otherwise(number)
