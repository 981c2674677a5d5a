"""The typed tables that loaders produce, and the checks that all formats share."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import polars as pl

from graphkb_loaders.base import MAX_NAME_CHARS

TIME = pl.Datetime("us", "UTC")
_TEXT, _NUMBER, _FLAG = pl.String(), pl.Float64(), pl.Boolean()
_WHO_WHEN: dict[str, pl.DataType] = {"user": _TEXT, "time": TIME, "utc_offset_min": pl.Int16()}
_WHERE: dict[str, pl.DataType] = {"lat": _NUMBER, "lon": _NUMBER}

SCHEMAS: dict[str, dict[str, pl.DataType]] = {
    "posts": _WHO_WHEN
    | _WHERE
    | dict.fromkeys(["id", "text", "language", "source", "account_id", "handle"], _TEXT)
    # An author is an account's id where the export has it, and else a handle. `mentioned` is ids with spaces between.
    | dict.fromkeys(["reply_to", "repost_of", "author_replied_to", "author_reposted", "mentioned"], _TEXT)
    # `other_id` is another id under which its network may withdraw it.
    | {"other_id": _TEXT}
    | {"public": _FLAG, "audience_unknown": _FLAG, "repost": _FLAG, "edited": TIME},
    # Direct messages among an export's posts are counted, and nothing of them is passed on.
    "messages": {"time": TIME},
    # Of a post, or with `account_id` of all that an account has posted.
    "deletions": dict.fromkeys(["id", "source", "account_id"], _TEXT),
    "fixes": _WHO_WHEN | _WHERE | {"accuracy_m": _NUMBER, "speed_m_s": _NUMBER, "device": _TEXT},
    "checkins": _WHO_WHEN | _WHERE | {"end": TIME, "venue": _TEXT, "category": _TEXT},
    "legs": {"user": _TEXT, "time": TIME, "end": TIME, "mode": _TEXT, "distance_m": _NUMBER},
    "activity": _WHO_WHEN
    | dict.fromkeys(["action", "source", "title", "creator", "url"], _TEXT)
    | {"duration_s": _NUMBER},
    "descriptions": dict.fromkeys(["id", "title", "creator"], _TEXT),
    "map": dict.fromkeys(["osm", "name", "key", "kind", "building"], _TEXT)
    | {"shape": pl.Binary()}
    | dict.fromkeys(["west", "south", "east", "north"], _NUMBER),
    "news": {"time": TIME} | dict.fromkeys(["id", "title", "text", "url", "source", "kind"], _TEXT),
    "articles": {"title": _TEXT, "text": _TEXT},
    "categories": {"title": _TEXT, "hidden": _FLAG},
    "memberships": {"title": _TEXT, "category": _TEXT},
    "subcategories": {"title": _TEXT, "parent": _TEXT},
    "redirects": {"title": _TEXT, "target": _TEXT},
    "details": {"title": _TEXT, "popularity": pl.Int64(), "wikidata": _TEXT, "disambiguation": _FLAG},
    "aliases": {"name": _TEXT, "title": _TEXT, "weight": _NUMBER},
    # Links between pages, with their text if that is known. Their targets may be redirects, or missing.
    "anchors": {"name": _TEXT, "title": _TEXT, "weight": _NUMBER},
    # What a page lists. If it is a disambiguation page, these are the meanings of its title.
    "listed": {"title": _TEXT, "target": _TEXT},
    # A wiki's SQL tables, which mean something only when joined.
    "sql_page": {"page": pl.Int64(), "namespace": pl.Int64(), "title": _TEXT, "redirect": _FLAG},
    "sql_categorylinks": {"page": pl.Int64(), "category": _TEXT, "target_id": pl.Int64()},
    "sql_linktarget": {"target_id": pl.Int64(), "title": _TEXT},
    "sql_page_props": {"page": pl.Int64(), "name": _TEXT, "value": _TEXT},
    "sql_redirect": {"page": pl.Int64(), "namespace": pl.Int64(), "target": _TEXT},
}
WIKI_TABLES = ["articles", "categories", "memberships", "subcategories", "redirects"]
WIKI_TABLES += ["details", "aliases", "anchors", "listed", *(name for name in SCHEMAS if name.startswith("sql_"))]
# These end up in an index, which holds 8,000 bytes a value.
_NAMES = {"user", "id", "other_id", "account_id", "handle", "category", "parent", "target"}

Rule = tuple[pl.Expr, str | pl.Expr]
"""A condition that makes a record bad, and the reason to give."""


@dataclass(frozen=True)
class Wiki:
    """Which wiki a batch belongs to. Fields other than the name are None where the file does not say."""

    name: str
    date: str | None = None
    language: str | None = None
    url: str | None = None
    """The address of a page, up to its title."""


@dataclass(frozen=True)
class Batch:
    """Valid records of one table, and the records beside them that were skipped."""

    table: str
    rows: pl.DataFrame
    skipped: Sequence[tuple[int, str]] = ()
    """The line and reason of each."""
    wiki: Wiki | None = None
    counted: bool = True
    """False for rows that only complete the records of another batch, as an article's categories do."""
    irrelevant: int = 0
    """Valid records that were read and are of no use, such as the rows about a wiki's talk pages."""
    notes: Sequence[str] = ()
    """What the user should know of how the records were read."""
    zoneless: pl.DataFrame | None = None
    """The `time`, `lat` and `lon` of the positions whose times name no zone, and are taken for UTC."""

    @property
    def kind(self) -> str:
        """The kind of data, as `load` reports it."""
        if self.table == "legs" and not self.counted:
            return "fixes"
        if self.table in ("deletions", "messages"):
            return "posts"
        return "wikipedia" if self.table in WIKI_TABLES else self.table


def typed(table: str, rows: pl.DataFrame | Mapping[str, Sequence[object]]) -> pl.DataFrame:
    """Give rows the table's columns and types; columns that are absent become null."""
    frame = rows if isinstance(rows, pl.DataFrame) else pl.DataFrame(dict(rows))
    schema = SCHEMAS[table]
    return frame.with_columns(
        (pl.col(name) if name in frame.columns else pl.lit(None)).cast(dtype).alias(name)
        for name, dtype in schema.items()
    ).select(list(schema))


def checked(table: str, frame: pl.DataFrame, rules: Sequence[Rule] = (), wiki: Wiki | None = None) -> Batch:
    """Split records into valid and skipped ones.

    `frame` has a `line` column, and may have `problem`: why a record is already known to be bad.
    """
    names = (_NAMES | {"title", "name"} if table in WIKI_TABLES else _NAMES) & set(frame.columns) & set(SCHEMAS[table])
    too_long = [
        (pl.col(name).cast(pl.String).str.len_chars() > MAX_NAME_CHARS, f"{name} is over {MAX_NAME_CHARS} characters")
        for name in sorted(names)
        if (frame[name].cast(pl.String).str.len_bytes() > MAX_NAME_CHARS).any()
    ]
    known = "problem" in frame.columns and frame["problem"].null_count() < len(frame)
    if not (
        known or too_long or (rules and any(frame.select(pl.any_horizontal(bad.any() for bad, _ in rules)).row(0)))
    ):
        return Batch(table, typed(table, frame), [], wiki, zoneless=_zoneless(table, frame))
    problems = [pl.col("problem") if "problem" in frame.columns else pl.lit(None, pl.String)]
    problems += [pl.when(bad).then(pl.lit(why) if isinstance(why, str) else why) for bad, why in [*rules, *too_long]]
    frame = frame.with_columns(problem=pl.coalesce(problems))
    skipped = frame.filter(pl.col("problem").is_not_null()).select("line", "problem").rows()
    frame = frame.filter(pl.col("problem").is_null())
    return Batch(table, typed(table, frame), skipped, wiki, zoneless=_zoneless(table, frame))


def _zoneless(table: str, frame: pl.DataFrame) -> pl.DataFrame | None:
    if "lat" not in SCHEMAS[table] or "zoneless" not in frame.columns or not frame["zoneless"].any():
        return None
    return frame.filter("zoneless").select("time", "lat", "lon").drop_nulls()


def is_position() -> pl.Expr:
    """True where `lat` and `lon` are usable. Loggers write (0, 0) when they have no position."""
    lat, lon = pl.col("lat"), pl.col("lon")
    return ((lat.abs() <= 90) & (lon.abs() <= 180) & ((lat != 0) | (lon != 0))).fill_null(False)


def optional_position() -> list[pl.Expr]:
    """`lat` and `lon`, both null unless they are usable together."""
    return [pl.when(is_position()).then(name).alias(name) for name in ("lat", "lon")]
