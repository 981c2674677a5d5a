"""Posts in a plain table: a text and a time, and optionally much else."""

from collections.abc import Iterator

import polars as pl

from graphkb_loaders.base import InputError, Options
from graphkb_loaders.batches import Batch, typed
from graphkb_loaders.posts.checks import post_batch
from graphkb_loaders.sources import Source
from graphkb_loaders.tables.cells import NO, YES, identifier, is_one_of
from graphkb_loaders.tables.columns import HIDING, SHOWING
from graphkb_loaders.tables.records import LIST_SEPARATOR
from graphkb_loaders.tables.table import Table, open_table

_FIELDS = ["id", "user", "text", "title", "language", "source", "account_id", "handle"]
_FIELDS += ["summary", *SHOWING, *HIDING, "repost", "edited", "lat", "lon"]
_REFERENCES = ["reply_to", "repost_of", "author_replied_to", "author_reposted"]
_FIELDS += _REFERENCES
_OPEN = ["public", "unlisted", "everyone", "everybody", "anyone", "all", "open", "öffentlich", "público", "pubblico"]
_DIRECT = ["direct", "dm", "direct message"]


def detect(table: Table) -> bool:
    """Say whether a table has times, and texts or someone's own titles."""
    return table.has("time") and (table.has("text") or (table.has("title") and is_personal(table)))


def is_personal(table: Table) -> bool:
    """Say whether a table of titled texts holds someone's posts rather than news."""
    columns = {name: heading.lower() for name, heading in table.columns.items()}
    outlet = "section" in columns or ("source" in columns and columns["source"] not in ("network", "platform"))
    if columns.keys() & {*SHOWING, *HIDING, "account_id"} - {"audience"}:
        return True
    if "user" in columns:
        return not (outlet and columns["user"] == "author")
    return table.options.personal and not outlet


def read(table: Table) -> Iterator[Batch]:
    """Yield the posts. Direct messages are counted, and nothing of them is passed on."""
    times = table.time_reader("edited")
    for frame in table.timed_rows(_FIELDS):
        direct = pl.any_horizontal(is_one_of(name, _DIRECT) for name in (*SHOWING, *HIDING)).fill_null(False)
        if len(messages := frame.filter(direct)):
            yield Batch("messages", typed("messages", messages.select("line")))
        frame = frame.filter(~direct)
        body = pl.col("text" if table.has("text") else "summary")
        frame = frame.with_columns(
            *map(identifier, ["id", *_REFERENCES]),
            text=pl.concat_str("title", body, separator="\n\n", ignore_nulls=True),
            public=_is_public(),
            repost=is_one_of("repost", YES).fill_null(pl.col("text").str.contains(r"^RT @\w+")).fill_null(False),
            edited=times.parse(frame["edited"])[0],
        )
        yield post_batch(frame, [(pl.col("text") == "", "no text")])


def _is_public() -> pl.Expr:
    """A post is public unless a cell says anything else, so that a word which is not understood hides it."""
    return pl.all_horizontal(
        *(is_one_of(name, [*YES, *_OPEN]).fill_null(True) for name in SHOWING),
        *(is_one_of(name, [*NO, *_OPEN]).fill_null(True) for name in HIDING),
    )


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
