"""Posts in a plain table: a text and a time, and optionally much else."""

from collections.abc import Callable, Iterator
from dataclasses import replace

import polars as pl

from graphkb_loaders.base import InputError, Options
from graphkb_loaders.batches import Batch, typed
from graphkb_loaders.posts.checks import post_batch
from graphkb_loaders.sources import Source
from graphkb_loaders.tables.cells import MISSING, NO, YES, identifier, is_one_of, record_id
from graphkb_loaders.tables.columns import HIDING, SHOWING
from graphkb_loaders.tables.foreign import why_foreign
from graphkb_loaders.tables.records import LIST_SEPARATOR
from graphkb_loaders.tables.table import Table, open_table
from graphkb_loaders.tables.titled import is_personal
from graphkb_loaders.tables.unread import Unread, position_is_read

_FIELDS = ["id", "user", "text", "title", "language", "source", "account_id", "handle"]
_FIELDS += ["summary", *SHOWING, *HIDING, "audience_unknown", "repost", "lat", "lon"]
# Only dialects have these.
_FIELDS += ["links", "post_type", "quote_of", "point", "url"]
_REFERENCES = ["reply_to", "repost_of", "author_replied_to", "author_reposted"]
_FIELDS += _REFERENCES
_OPEN = ["public", "unlisted", "everyone", "everybody", "anyone", "all", "open", "öffentlich", "público", "pubblico"]
_DIRECT = ["direct", "dm", "direct message"]


def detect(table: Table) -> bool:
    """Say whether a table has times, and texts or someone's own titles."""
    return table.has("time") and (table.has("text") or (table.has("title") and is_personal(table)))


def read(table: Table, mend: Callable[[pl.DataFrame], pl.DataFrame] = lambda frame: frame) -> Iterator[Batch]:
    """Yield the posts, as a dialect may `mend` them. Direct messages are counted, and nothing of them is passed on."""
    ids = _SharedIds(["id", "time", *["user"] * (not table.options.named)])
    unread = Unread(table)
    is_read = position_is_read() | {
        # A flag says that there was an edit, and not when.
        "edited": pl.col("edited").is_not_null() | is_one_of("written_edited", YES),
        "repost": is_one_of("written_repost", YES),
    }
    for frame in map(mend, table.timed_rows(_FIELDS, also=["edited"])):
        direct = pl.any_horizontal(is_one_of(name, _DIRECT) for name in (*SHOWING, *HIDING)).fill_null(False)
        if len(messages := frame.filter(direct)):
            yield Batch("messages", typed("messages", messages.select("line")))
        body = pl.col("text" if table.has("text") else "summary")
        frame = frame.filter(~direct).with_columns(
            *map(record_id, ["id", "account_id", "handle", *_REFERENCES]),
            text=pl.concat_str("title", body, separator="\n\n", ignore_nulls=True),
            public=_is_public(),
            audience_unknown=~is_one_of("audience_unknown", [*NO, *map(str.lower, MISSING)]),
            written_repost="repost",
            repost=is_one_of("repost", YES).fill_null(pl.col("text").str.contains(r"^RT @\w+")).fill_null(False),
        )
        frame, notes = ids.without(frame)
        batch = replace(post_batch(frame, [(pl.col("text") == "", "no text")]), notes=notes)
        yield unread.noted(batch, frame, is_read)


class _SharedIds:
    """Finds ids that different posts of one time share, such as a participant's. Those would pass for edits."""

    def __init__(self, key: list[str]) -> None:
        self._key, self._seen, self._said = key, pl.DataFrame(schema={"key": pl.UInt64, "text": pl.UInt64}), False

    def without(self, frame: pl.DataFrame) -> tuple[pl.DataFrame, list[str]]:
        counts = pl.col("id").is_not_null() & pl.col("edited").is_null()
        own = frame.select(key=pl.when(counts).then(pl.struct(self._key).hash()), text=pl.col("text").hash())
        known = pl.concat([self._seen.join(own, on="key", how="semi"), own.drop_nulls()]).unique()
        self._seen = pl.concat([self._seen, own.drop_nulls()])
        shared = own["key"].is_in(known["key"].filter(known["key"].is_duplicated()).implode()).fill_null(False)
        if not shared.any():
            return frame, []
        note = f"different posts of one time have the id {frame['id'].filter(shared)[0]!r}, so it was left out"
        notes, self._said = [] if self._said else [note], True
        return frame.with_columns(id=pl.when(~shared).then("id")), notes


def _is_public() -> pl.Expr:
    """A post is public unless a cell says anything else, so that a word which is not understood hides it."""
    return pl.all_horizontal(
        *(is_one_of(name, [*YES, *_OPEN]).fill_null(True) for name in SHOWING),
        *(is_one_of(name, [*NO, *_OPEN]).fill_null(True) for name in HIDING),
    )


def read_texts(source: Source, options: Options) -> tuple[pl.DataFrame, list[tuple[int, str]]]:
    """Read texts to classify or to learn from, which need no time, and list the records that were skipped.

    Columns: `line`, `id` (else the line), `user`, `time`, `text`, `language`, the list `labels`, a grading sheet's
    `topic` and `grade`, and a coding sheet's `sample`, if the table has that.
    """
    table = open_table(source, options)
    if table is None or not table.has("text"):
        raise InputError(why_foreign(source) or "no text column; head it `text`, or name it with --column text=HEADING")
    frames = list(table.timed_rows(["id", "user", "text", "language", "labels", "topic", "grade", "sample"]))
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
        "line",
        *["sample"] * table.has("sample"),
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
