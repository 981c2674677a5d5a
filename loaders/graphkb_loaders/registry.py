"""Which format a file has, by its content. A new format is one module and one line here."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from types import ModuleType

from graphkb_loaders.activity import chrome, descriptions, google, netflix, port, spotify, tiktok, x_likes
from graphkb_loaders.activity import instagram as instagram_activity
from graphkb_loaders.activity import table as activity_table
from graphkb_loaders.base import InputError, Options, Unused
from graphkb_loaders.batches import Batch
from graphkb_loaders.locations import (
    checkins,
    facebook_checkins,
    fit,
    geojson,
    geolife,
    geolife_labels,
    google_edits,
    google_records,
    google_semantic,
    google_timeline,
    gpx,
    kml,
    overland,
    owntracks,
    swarm,
    tcx,
)
from graphkb_loaders.locations import table as fix_table
from graphkb_loaders.maps import openstreetmap
from graphkb_loaders.news import feed, news_please, warc
from graphkb_loaders.news import table as news_table
from graphkb_loaders.posts import (
    bluesky_car,
    bluesky_feed,
    bluesky_jetstream,
    facebook,
    instagram,
    mastodon,
    mastodon_api,
    snscrape,
    twitter_v1,
    twitter_v2,
    x_archive,
    zeeschuimer,
)
from graphkb_loaders.posts import table as post_table
from graphkb_loaders.posts.dialects import dialect_of
from graphkb_loaders.sources import Source
from graphkb_loaders.tables import correspondence
from graphkb_loaders.tables.foreign import why_foreign
from graphkb_loaders.tables.table import Table, open_table
from graphkb_loaders.tables.titled import outlets
from graphkb_loaders.wikipedia import aliases, articles, cirrus, dbpedia, links, sql_dump, xml_dump

# Name, kind and module. The first whose `detect` accepts a file reads it, and plain tables come last.
# A module may also have `name`, to tell its variants apart, and `ADVICE` for whoever loads such a file.
FORMATS: list[tuple[str, str, ModuleType]] = [
    ("x-archive", "posts", x_archive),
    ("bluesky-car", "posts", bluesky_car),
    ("warc", "news", warc),
    ("gpx", "fixes", gpx),
    ("tcx", "fixes", tcx),
    ("kml", "fixes", kml),
    ("fit", "fixes", fit),
    ("geolife", "fixes", geolife),
    ("geolife-labels", "legs", geolife_labels),
    ("openstreetmap", "map", openstreetmap),
    ("mediawiki-xml", "wikipedia", xml_dump),
    ("mediawiki-sql", "wikipedia", sql_dump),
    ("cirrussearch", "wikipedia", cirrus),
    ("feed", "news", feed),
    ("x-likes", "activity", x_likes),
    ("port", "activity", port),
    ("google-activity", "activity", google),
    ("chrome", "activity", chrome),
    ("spotify", "activity", spotify),
    ("tiktok", "activity", tiktok),
    ("instagram-activity", "activity", instagram_activity),
    ("google-semantic", "fixes", google_semantic),
    ("google-timeline-edits", "fixes", google_edits),
    ("google-timeline", "fixes", google_timeline),
    ("google-records", "fixes", google_records),
    ("owntracks", "fixes", owntracks),
    ("overland", "fixes", overland),
    ("geojson", "fixes", geojson),
    ("zeeschuimer", "posts", zeeschuimer),
    ("snscrape", "posts", snscrape),
    ("twitter-v1", "posts", twitter_v1),
    ("twitter-v2", "posts", twitter_v2),
    ("mastodon-archive", "posts", mastodon),
    ("mastodon-api", "posts", mastodon_api),
    ("bluesky-jetstream", "posts", bluesky_jetstream),
    ("bluesky-feed", "posts", bluesky_feed),
    ("facebook-checkins", "checkins", facebook_checkins),
    ("facebook-posts", "posts", facebook),
    ("instagram", "posts", instagram),
    ("swarm", "checkins", swarm),
    ("news-please", "news", news_please),
    ("dbpedia", "wikipedia", dbpedia),
    ("aliases", "wikipedia", aliases),
    ("category-links", "wikipedia", links),
]
TABLES = [
    ("descriptions", descriptions),
    ("activity", netflix),
    ("activity", activity_table),
    ("wikipedia", articles),
    ("news", news_table),
    ("checkins", checkins),
    ("posts", post_table),
    ("fixes", fix_table),
]
_KNOWN_TABLES = {
    "trackintel-csv": {"user_id", "tracked_at", "latitude", "longitude"},
    "skmob-csv": {"lat", "lng", "datetime"},
    "netflix": {"Profile Name"},
    "signal-1m": {"content", "published", "media-type"},
}
# Files of exports that cannot be read, by their path and their start, and what to do instead.
_UNSUPPORTED = [
    (
        r"",
        r'\s*\{\s*"status"\s*:\s*"data_submission declined',
        "the participant declined to donate, so it holds nothing",
    ),
    (r"", r'(?s)\s*\[\s*\{.*"(mapping"\s*:\s*\{|chat_messages"\s*:\s*\[)', "conversations, which are never read"),
    (r"", r"Grailbird\.data", "an X archive from before 2019, which is not supported; request a new one"),
    (r"your_posts[^/]*\.html$", "", "a Facebook export in HTML; request it again, in JSON"),
    (r"your_instagram_activity/.*/posts_\d+\.html$", "", "an Instagram export in HTML; request it again, in JSON"),
    (r"Takeout/.*(Encrypted Backups\.txt|(Timeline|Location History)[^/]*/Settings\.json)$", "", google_edits.ADVICE),
]


_REDDIT_PARTS = re.compile(r"\w+_(posts|comments|headers|votes|logs|subreddits)")
_REDDIT_UNPUBLISHED = ("drafts", "scheduled_posts", "announcements")


class Unsupported(InputError):
    """The file is known, and the message says how to get one that can be read."""


@dataclass(frozen=True, eq=False)
class Reader:
    """A recognised file."""

    source: Source
    format: str
    kind: str
    batches: Callable[[], Iterator[Batch]]
    advice: str | None = None
    table: Table | None = None
    """Where it is read as a table."""
    refusal: str | None = None
    """Why it must not be read, unless it turns out to lie in someone's folder."""


def detect(source: Source, options: Options, by_name: bool = True, private_name: str | None = None) -> Reader:
    """Recognise a file, or raise InputError with what it lacks. It was given `by_name`, or found in a folder.

    `private_name` is a name in its path that suggests correspondence.
    """
    for name, kind, module in [] if source.container else FORMATS:
        if module.detect(source):
            variant = module.name(source) if hasattr(module, "name") else name
            return Reader(source, variant, kind, partial(module.read, source, options), getattr(module, "ADVICE", None))
    for path, start, advice in _UNSUPPORTED:
        if re.search(path, source.path.as_posix()) and re.match(start, source.head):
            raise Unsupported(advice)
    if (source.path.stem in _REDDIT_UNPUBLISHED and _is_from_reddit(source)) or (
        not by_name and _is_another_part_of_an_export(source)
    ):
        raise Unused("a part of the export that is not used")
    table = open_table(source, options)
    if table and correspondence.proof(table):
        return Reader(source, "messages", "posts", partial(correspondence.read, table))
    if table:
        absent = [heading for field, heading in options.columns.items() if not table.has(field)]
        if absent and by_name:
            raise InputError(f"no column is headed {absent[0]!r}; the headings are {_some(table.headings)}")
        dialect = None if options.descriptions else dialect_of(table.headings)
        own = replace(table, match=dialect.match) if dialect else table
        if dialect and (own.has("time", "text") or own.has("time", "title")):
            return Reader(source, dialect.name, "posts", partial(post_table.read, own, dialect.mend), table=own)
        if options.descriptions and not descriptions.detect(table):
            raise InputError("descriptions need `url` or `id`, and `title`; name others with --column FIELD=HEADING")
        for kind, module in TABLES:
            if module.detect(table):
                if kind in ("posts", "news") and (doubt := _doubt(table, kind, private_name)):
                    raise InputError(doubt)
                known = (name for name, headings in _KNOWN_TABLES.items() if headings <= set(table.headings))
                refusal = news_table.refusal(table) if kind == "news" else None
                format = source.container or next(known, "csv" if table.header else "jsonl")
                return Reader(source, format, kind, partial(module.read, table), table=table, refusal=refusal)
    raise InputError(_why_unknown(source, table))


def _doubt(table: Table, kind: str, private_name: str | None) -> str | None:
    """An outlet may be called the Daily Mail."""
    is_news = kind == "news" and (table.options.news or outlets(table))
    return None if is_news else correspondence.doubt(table, private_name)


def _is_from_reddit(source: Source) -> bool:
    return source.path.suffix == ".csv" and any(
        other.path.name in ("posts.csv", "comments.csv") and ",subreddit,gildings" in other.head[:200]
        for other in source.beside()
    )


def _is_another_part_of_an_export(source: Source) -> bool:
    """Exports hold tables of searches, comments and much else that would pass for posts or news."""
    if re.search(
        r"(^|/)(Takeout|your_(facebook|instagram)_activity)/", source.path.as_posix()
    ) or source.head.startswith("window.YTD."):
        return True
    if _REDDIT_PARTS.fullmatch(source.path.stem):
        return _is_from_reddit(source)
    # Swarm repeats each JSON file as CSV.
    name = source.path.stem
    return bool(re.fullmatch(r"(checkins|tips|photos|comments)\d*", name)) and any(
        swarm.detect(other) for other in source.beside() if re.fullmatch(r"checkins\d*\.json", other.path.name)
    )


def _why_unknown(source: Source, table: Table | None) -> str:
    if not source.head.strip():
        return "the file is empty"
    if foreign := why_foreign(source):
        return foreign
    if "alias" in source.path.name.lower():
        return "aliases need an alias, a title and a weight on each line, or a header with `alias` and `title`"
    if table and table.columns:
        return (
            f"a table with the columns {_some(table.headings)}, but posts need `text` and `time`, fixes `time`, `lat`"
            " and `lon`, and news a `title`; name other headings with --column FIELD=HEADING"
        )
    if "\ufffd" in source.head[:1000]:
        return "not a known format, nor UTF-8 text; if it is a table, name its encoding, as in --encoding cp1252"
    return "not a known format; if it is a table, name its columns with --column FIELD=HEADING"


def _some(headings: list[str]) -> str:
    return ", ".join(repr(heading[:30]) for heading in headings[:12])
