"""The tables that Reddit, X and collectors' tools write. Each has headings and escapes of its own."""

import json
import re
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass

import polars as pl

from graphkb_loaders.tables.cells import YES, is_one_of, record_id
from graphkb_loaders.tables.columns import HIDING, SHOWING, match_columns, plain_heading

_OF_A_STUDY = "user participant participant_id subject_id person"
_CLOSED = ["private", "employees_only", "gold_only"]
_TEXT, _SHARED = pl.col("text"), pl.col("repost_of").is_not_null()


@dataclass(frozen=True)
class Dialect:
    """One tool's table of posts."""

    name: str
    signs: Sequence[str]
    """A table is in this dialect if it has all the headings of one of these."""
    headings: Mapping[str, str]
    """For each field, the headings that may hold it. Besides them, only what a study may have added is read."""
    mend: Callable[[pl.DataFrame], pl.DataFrame]
    """Makes its cells what any table's would be."""

    def match(self, headings: Sequence[str], chosen: Mapping[str, str]) -> dict[str, str]:
        """Map each field to its heading. `chosen` is the user's own mapping, which comes first."""
        present = {plain_heading(heading): heading for heading in reversed(headings)}
        wanted = {**self.headings, "user": f"{_OF_A_STUDY} {self.headings.get('user', '')}"}
        found = {name: [present[key] for key in _keys(some) if key in present] for name, some in wanted.items()}
        usual = match_columns(headings, chosen)
        return (
            {name: usual[name] for name in usual.keys() & {*SHOWING, *HIDING, "audience_unknown", "lat", "lon"}}
            | {name: some[0] for name, some in found.items() if some}
            | {name: usual[name] for name in usual.keys() & chosen.keys()}
        )


def _keys(headings: str) -> list[str]:
    return list(map(plain_heading, headings.split()))


def _unescaped(text: pl.Expr) -> pl.Expr:
    return text.str.replace_many(["&amp;", "&lt;", "&gt;"], ["&", "<", ">"])


def _tweets(frame: pl.DataFrame, repost: pl.Expr) -> pl.DataFrame:
    """Without its account's id, a tweet belongs to its handle."""
    frame = frame.with_columns(record_id("account_id"))
    links = map(_expanded, frame["text"], frame["links"]) if frame["links"].count() else frame["text"]
    return frame.with_columns(text=pl.Series(links, dtype=pl.String)).with_columns(
        text=_unescaped(_TEXT),
        source=pl.lit("twitter"),
        user=pl.coalesce("user", pl.when(pl.col("account_id").is_null()).then("handle")),
        repost=pl.when(repost | _TEXT.str.contains(r"^RT @\w+:")).then(pl.lit("yes")).otherwise(pl.lit("no")),
    )


def _expanded(text: str | None, links: str | None) -> str | None:
    """The targets come without their short links, so they are put in only where their numbers agree."""
    if text and links:
        with suppress(ValueError, TypeError):
            targets = json.loads(links) if links.startswith("[") else re.split(r"[ ,]+(?=http)", links)
            if len(targets) == len(re.findall(short := r"https?://t\.co/\w+", text)):
                return re.sub(short, lambda _: targets.pop(0), text)
    return text


def _twarc(frame: pl.DataFrame) -> pl.DataFrame:
    retweet = pl.any_horizontal(pl.col("repost_of", "author_reposted", "post_type").is_not_null())
    frame = frame.with_columns(text=_TEXT.str.replace_many([r"\r\n", r"\n", r"\r"], ["\n"] * 3), post_type=retweet)
    return _tweets(frame, pl.col("post_type")).with_columns(repost_of=pl.coalesce("repost_of", "quote_of"))


def _twarc_1(frame: pl.DataFrame) -> pl.DataFrame:
    pair = pl.col("point").str.splitn(" ", 2).struct
    return _tweets(frame, pl.col("post_type") == "retweet").with_columns(lon=pair[0], lat=pair[1])


def _twint(frame: pl.DataFrame) -> pl.DataFrame:
    """Its clock is the collector's, and says nothing of the author's."""
    return _tweets(frame, is_one_of("repost", YES)).with_columns(utc_offset_min=pl.lit(None, pl.Int16))


def _reddit(frame: pl.DataFrame, exported: bool) -> pl.DataFrame:
    """The export does not say whether a community was private. Its texts are not escaped, as the API's are."""
    texts = [
        pl.when(~pl.col(name).str.contains(r"(?i)^\[ ?(removed|deleted)( by [\w ]+?)? ?\]$")).then(name).alias(name)
        for name in ("title", "text")
    ]
    submission = pl.col("url").str.extract(r"/comments/(\w+)") if exported else pl.lit(None)
    nobody = pl.when(pl.col("user") == "[deleted]").then(pl.lit("its author's account is deleted, so it is nobody's"))
    return frame.with_columns(
        *(texts if exported else map(_unescaped, texts)),
        reply_to=pl.coalesce(pl.col("reply_to").str.replace(r"^t\d_", ""), submission),
        source=pl.lit("reddit"),
        private=pl.when(pl.col("post_type").is_in(_CLOSED)).then(pl.lit("yes")).otherwise("private"),
        audience_unknown=pl.lit("yes") if exported else "audience_unknown",
        problem=pl.coalesce("problem", nobody),
    )


DIALECTS = [
    Dialect(
        "twint",
        ["created_at date time timezone username tweet"],
        {
            **{name: name for name in ("id", "date", "time", "timezone", "language")},
            **{"text": "tweet", "account_id": "user_id", "handle": "username", "repost": "retweet"},
        },
        _twint,
    ),
    Dialect(
        "twarc-csv",
        [
            "author.username created_at",
            "referenced_tweets.retweeted.id",
            "public_metrics.like_count",
            "author_id conversation_id",
        ],
        {
            **{"id": "id tweet_id", "time": "created_at", "text": "text", "language": "lang", "links": "entities.urls"},
            **{"account_id": "author_id", "handle": "author.username", "protected": "author.protected"},
            **{"reply_to": "referenced_tweets.replied_to.id", "repost_of": "referenced_tweets.retweeted.id"},
            **{
                "author_replied_to": "in_reply_to_user_id in_reply_to_username",
                "quote_of": "referenced_tweets.quoted.id",
            },
            **{"author_reposted": "retweeted_user_id", "post_type": "retweeted_username"},
            "user": "username screen_name",
        },
        _twarc,
    ),
    Dialect(
        "twarc1-csv",
        ["tweet_type user_screen_name"],
        {
            **{"id": "id", "time": "parsed_created_at created_at", "text": "text", "language": "lang", "links": "urls"},
            **{
                "account_id": "user_id",
                "handle": "user_screen_name",
                "post_type": "tweet_type",
                "point": "coordinates",
            },
            **{"reply_to": "in_reply_to_status_id", "author_replied_to": "in_reply_to_user_id in_reply_to_screen_name"},
            **{"repost_of": "retweet_or_quote_id", "author_reposted": "retweet_or_quote_user_id"},
        },
        _twarc_1,
    ),
    Dialect(
        "x-archive-csv",
        ["tweet_id timestamp retweeted_status_id text"],
        {
            **{"id": "tweet_id", "time": "timestamp", "text": "text", "links": "expanded_urls"},
            **{"reply_to": "in_reply_to_status_id", "author_replied_to": "in_reply_to_user_id"},
            **{"repost_of": "retweeted_status_id", "author_reposted": "retweeted_status_user_id"},
            "user": "username screen_name user_id",
        },
        lambda frame: _tweets(frame, _SHARED),
    ),
    Dialect(
        "reddit",
        ["subreddit created_utc"],
        {
            **{"id": "id", "time": "created_utc", "title": "title", "text": "body selftext text"},
            **{"user": "author username", "reply_to": "parent_id", "edited": "edited", "post_type": "subreddit_type"},
        },
        lambda frame: _reddit(frame, exported=False),
    ),
    Dialect(
        "reddit-export",
        ["permalink date subreddit body"],
        {
            **{"id": "id", "time": "date", "title": "title", "text": "body", "reply_to": "parent", "url": "link"},
            "user": "author username",
        },
        lambda frame: _reddit(frame, exported=True),
    ),
]


def dialect_of(headings: Sequence[str]) -> Dialect | None:
    """Return the first dialect that has these headings, if any."""
    present = set(map(plain_heading, headings))
    return next((each for each in DIALECTS if any(present.issuperset(_keys(sign)) for sign in each.signs)), None)
