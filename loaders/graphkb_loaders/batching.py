"""From a format's own records, one at a time, to typed batches."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

import polars as pl

from graphkb_loaders.activity.checks import activity_batch
from graphkb_loaders.base import BATCH_ROWS, Options
from graphkb_loaders.batches import SCHEMAS, Batch, checked
from graphkb_loaders.chunks import in_chunks
from graphkb_loaders.json_stream import Unreadable, whole_text
from graphkb_loaders.locations.checkins import checkin_batch
from graphkb_loaders.locations.fixes import FixChecker
from graphkb_loaders.locations.legs import leg_batch
from graphkb_loaders.news.items import news_batch
from graphkb_loaders.posts.checks import post_batch
from graphkb_loaders.tables.times import TimeReader

Record = tuple[str, dict[str, Any]]
"""A table's name and a row. Times and numbers may be in any spelling."""
_CHECKS: dict[str, Callable[[pl.DataFrame], Batch]] = {
    "posts": post_batch,
    "activity": activity_batch,
    "legs": leg_batch,
    "checkins": checkin_batch,
    "news": news_batch,
    "deletions": lambda frame: checked("deletions", frame),
    "messages": lambda frame: checked("messages", frame),
}
_ALSO = {"fixes": ["mode"], "activity": ["end"]}
"""What a row may have beside its table's columns."""


class Skip(Exception):
    """A record is of no use, for the reason given."""


def batches_from(
    table: str,
    numbered: Iterable[tuple[int, Any]],
    convert: Callable[[Any], Iterable[Record]],
    options: Options,
    utc: bool = False,
) -> Iterator[Batch]:
    """Convert each record to any number of rows. One that is not of the expected shape is skipped, in `table`.

    `utc` says that the format defines its times as UTC, so that they need name no zone.
    """
    times, checker = TimeReader(options, zone=0 if utc and not options.timezone else None), FixChecker()
    for records in in_chunks(rows_from(table, numbered, convert), BATCH_ROWS):
        for name in dict.fromkeys(name for name, _ in records):
            frame = with_times(name, [row for each, row in records if each == name], times)
            yield from checker.batches(frame) if name == "fixes" else [_CHECKS[name](frame)]


def fixes_from(points: Iterable[dict[str, Any]], options: Options, utc: bool = False) -> Iterator[Batch]:
    """As `batches_from`, for rows of fixes that each have their `line`."""
    return batches_from(
        "fixes", ((point["line"], point) for point in points), lambda point: [("fixes", point)], options, utc
    )


def with_times(table: str, rows: list[dict[str, Any]], times: TimeReader) -> pl.DataFrame:
    """Return rows that each have their `line` as a frame to check. Its times are read, and its numbers still text."""
    columns: dict[str, pl.Series] = {"line": pl.Series([row["line"] for row in rows])}
    for column in {*SCHEMAS[table], "time", "problem", *_ALSO.get(table, ())}:
        values = [row.get(column) for row in rows]
        if column in ("public", "audience_unknown", "repost"):
            columns[column] = pl.Series([None if value is None else bool(value) for value in values], dtype=pl.Boolean)
        else:
            columns[column] = pl.Series(
                [None if value is None else whole_text(value) for value in values], dtype=pl.String
            )
    frame = pl.DataFrame(columns).with_columns(pl.col(pl.String).str.replace_all("\0", "", literal=True))
    return times.convert(frame, [each for each in ("end", "edited") if each in columns])


def rows_from(
    table: str, numbered: Iterable[tuple[int, Any]], convert: Callable[[Any], Iterable[Record]]
) -> Iterator[Record]:
    """Yield each record's rows with their `line`, or one with its `problem`."""
    for number, item in numbered:
        try:
            if isinstance(item, Unreadable):
                raise Skip(item)
            for name, row in convert(item):
                row["line"] = number
                yield name, row
        except Skip as reason:
            yield table, {"line": number, "problem": str(reason)}
        except KeyError as error:
            yield table, {"line": number, "problem": f"no {error}"}
        except (TypeError, ValueError, AttributeError, IndexError, ArithmeticError, OSError):
            yield table, {"line": number, "problem": "not a record of this format"}


def dig(value: Any, *keys: Any) -> Any:
    """What lies under these keys, or None if any of them is missing."""
    for key in keys:
        try:
            value = value[key] if isinstance(value, dict | list) else None
        except (KeyError, IndexError, TypeError):
            return None
    return value
