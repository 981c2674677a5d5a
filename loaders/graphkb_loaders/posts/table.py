"""Posts in a plain table: a text and a time, and optionally much else."""

from collections.abc import Iterator

import polars as pl

from graphkb_loaders.base import InputError, Options
from graphkb_loaders.batches import Batch
from graphkb_loaders.posts.checks import post_batch
from graphkb_loaders.sources import Source
from graphkb_loaders.tables.cells import flag, identifier
from graphkb_loaders.tables.records import LIST_SEPARATOR
from graphkb_loaders.tables.table import Table, open_table

_FIELDS = ["id", "user", "text", "title", "language", "source", "account_id", "handle"]
_FIELDS += ["public", "private", "repost", "lat", "lon"]


def detect(table: Table) -> bool:
    return table.has("text", "time")


def read(table: Table) -> Iterator[Batch]:
    for frame in table.timed_rows(_FIELDS):
        frame = frame.with_columns(
            identifier("id"),
            text=pl.concat_str("title", "text", separator="\n\n", ignore_nulls=True),
            public=flag("public").fill_null(True) & ~flag("private").fill_null(False),
            repost=flag("repost").fill_null(pl.col("text").str.contains(r"^RT @\w+")).fill_null(False),
        )
        yield post_batch(frame, [(pl.col("text") == "", "no text")])


def read_texts(source: Source, options: Options) -> tuple[pl.DataFrame, list[tuple[int, str]]]:
    """Read texts to classify or to learn from, which need no time, and list the records that were skipped.

    Columns: `id` (else the line number), `user`, `time`, `text`, `language`, the list `labels`, and a grading
    sheet's `topic` and `grade`.
    """
    table = open_table(source, options)
    if table is None or not table.has("text"):
        raise InputError("no text column; head it `text`, or name it with --column text=HEADING")
    frames = list(table.timed_rows(["id", "user", "text", "language", "labels", "topic", "grade"]))
    if not frames:
        raise InputError("no rows below the header")
    frame = pl.concat(frames)
    bad = pl.col("problem").is_not_null()
    labels = (
        pl.coalesce("labels", pl.lit(None) if table.has("grade") else "topic")
        .str.replace_all(r"[;|]", LIST_SEPARATOR)
        .str.split(LIST_SEPARATOR)
    )
    rows = frame.filter(~bad).select(
        pl.coalesce(identifier("id"), pl.col("line").cast(pl.String)),
        "user",
        "time",
        pl.col("text").fill_null(""),
        "language",
        "topic",
        "grade",
        labels.list.eval(pl.element().str.strip_chars().filter(pl.element().str.strip_chars() != "")).fill_null([]),
    )
    return rows, frame.filter(bad).select("line", "problem").rows()
