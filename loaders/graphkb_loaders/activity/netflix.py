"""Netflix's tables of what was watched, searched for and liked. The full export has the whole household's."""

import re
from collections.abc import Iterator
from dataclasses import replace

import polars as pl

from graphkb_loaders.activity.table import batches_of
from graphkb_loaders.base import InputError, Unused
from graphkb_loaders.batches import Batch
from graphkb_loaders.tables.columns import plain_heading
from graphkb_loaders.tables.table import Table

_SEASON = r"^(.+?): [^:]*(?:\d|Limited Series|[Mm]ini-?s[eé]rie|Collection)[^:]*: ."
_TABLES = {
    "watch": {"title": "Title", "time": "Start Time", "duration_s": "Duration", "kind": "Supplemental Video Type"},
    "search": {"title": "Query Typed", "time": "Utc Timestamp"},
    "like": {"title": "Title Name", "time": "Event Utc Ts", "grade": "Thumbs Value"},
}


def detect(table: Table) -> bool:
    """The short file has only titles and dates, so its name or its seasons must show what it is."""
    headings = set(map(plain_heading, table.headings)) - {""}
    if headings == {"title", "date"}:
        titles = (str(row.get(table.columns["title"])) for row in table.sample())
        return bool(re.search(r"(?i)netflix|viewing", table.source.path.name)) or any(
            re.search(r": Season \d+: ", each) for each in titles
        )
    if "profilename" in headings and _action(table) is None and not table.has("text"):
        raise Unused("a part of Netflix's export that is not used")
    return _action(table) is not None


def _action(table: Table) -> str | None:
    headings = set(map(plain_heading, table.headings))
    return next((action for action, own in _TABLES.items() if headings >= set(map(plain_heading, own.values()))), None)


def read(table: Table) -> Iterator[Batch]:
    """Yield the actions of one profile, without previews."""
    action = _action(table) or "watch"
    if _action(table):
        table = replace(
            table, found={**_TABLES[action], "user": "Profile Name"}, options=replace(table.options, timezone=None)
        )
    profiles = sorted({name for frame in table.rows(["user"]) for name in frame["user"].drop_nulls().unique()})
    chosen = [name for name in profiles if name.casefold() == (table.options.profile or name).strip().casefold()]
    if profiles and len(chosen) != 1:
        raise InputError(
            f"it holds the profiles {', '.join(map(repr, profiles[:8]))}; choose the person's with --profile"
        )
    theirs = pl.col("user").is_in(chosen) if chosen else pl.lit(True)
    # Thumbs go from 1 for down to 3 for two up.
    wanted = theirs & pl.col("kind").is_null() & (pl.col("grade").is_in(["2", "3"]) | (action != "like"))
    changes = {
        "action": pl.when(wanted).then(pl.lit(action)),
        "source": pl.lit("netflix"),
        "creator": series_of(pl.col("title")),
    }
    return batches_of(
        table, changes | {"user": pl.lit(None, pl.String), "url": pl.lit(None, pl.String)}, ["kind", "grade"]
    )


def series_of(title: pl.Expr) -> pl.Expr:
    """A title joins series, season and episode with colons. A film may have one colon of its own."""
    title = title.str.replace_all(r"\s+", " ")
    return pl.coalesce(title.str.extract(_SEASON), title.str.extract(r"^([^:]+): .+: ."))
