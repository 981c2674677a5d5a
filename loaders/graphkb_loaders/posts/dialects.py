"""The tables that Reddit, X and collectors' tools write. Each has headings and escapes of its own."""

import json
import re
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass

import polars as pl

from graphkb_loaders.tables.cells import YES, is_one_of, record_id
from graphkb_loaders.tables.columns import match_columns

_OF_A_STUDY = ("participant", "participant_id", "subject_id", "person")
_TEXT, _SHARED = pl.col("text"), pl.col("repost_of").is_not_null()


@dataclass(frozen=True)
class Dialect:
    """One tool's table of posts."""

    name: str
    fits: Callable[[set[str]], bool]
    """Says whether these headings, in lower case, are its."""
    headings: Mapping[str, str]
    """For each field, the headings that may hold it. No other column is read, but for a study's participants."""
    mend: Callable[[pl.DataFrame], pl.DataFrame]
    """Makes its cells what any table's would be."""

    def match(self, headings: Sequence[str], chosen: Mapping[str, str]) -> dict[str, str]:
        """Map each field to its heading. `chosen` is the user's own mapping, which comes first."""
        present = {heading.lower(): heading for heading in headings}
        wanted = {name: each.split() for name, each in self.headings.items()}
        wanted["user"] = [*_OF_A_STUDY, *wanted.get("user", ())]
        own = {
            name: heading
            for name, some in wanted.items()
            if (heading := next(filter(None, map(present.get, some)), None))
        }
        return own | {name: heading for name, heading in match_columns(headings, chosen).items() if name in chosen}


def _unescaped(text: pl.Expr) -> pl.Expr:
    return text.str.replace_many(["&amp;", "&lt;", "&gt;"], ["&", "<", ">"])


def _tweets(frame: pl.DataFrame, repost: pl.Expr) -> pl.DataFrame:
    """Without its account's id, a tweet belongs to its handle."""
    frame = frame.with_columns(map(record_id, ("account_id", "repost_of")))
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
    return _tweets(frame, pl.col("post_type")).with_columns(repost_of=pl.coalesce("repost_of", record_id("kind")))


def _twarc_1(frame: pl.DataFrame) -> pl.DataFrame:
    pair = pl.col("lon").cast(pl.String).str.splitn(" ", 2).struct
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
        private=pl.when(pl.col("private").is_in(["private", "employees_only", "gold_only"])).then(pl.lit("yes")),
        audience_unknown=exported,
        problem=pl.coalesce("problem", nobody),
    )


DIALECTS = [
    Dialect(
        "twarc-csv",
        lambda headings: (
            any(re.match(r"(author|referenced_tweets|public_metrics|entities)\.", each) for each in headings)
            or {"author_id", "conversation_id"} <= headings
        ),
        {
            **{"id": "id", "time": "created_at", "text": "text", "language": "lang", "links": "entities.urls"},
            **{"account_id": "author_id author.id", "handle": "author.username", "protected": "author.protected"},
            **{"reply_to": "referenced_tweets.replied_to.id", "repost_of": "referenced_tweets.retweeted.id"},
            **{"author_replied_to": "in_reply_to_user_id in_reply_to_username", "kind": "referenced_tweets.quoted.id"},
            **{"author_reposted": "retweeted_user_id", "post_type": "retweeted_username"},
        },
        _twarc,
    ),
    Dialect(
        "twarc1-csv",
        lambda headings: {"tweet_type", "user_screen_name"} <= headings,
        {
            **{"id": "id", "time": "parsed_created_at created_at", "text": "text", "language": "lang", "links": "urls"},
            **{"account_id": "user_id", "handle": "user_screen_name", "post_type": "tweet_type", "lon": "coordinates"},
            **{"reply_to": "in_reply_to_status_id", "author_replied_to": "in_reply_to_user_id in_reply_to_screen_name"},
            **{"repost_of": "retweet_or_quote_id", "author_reposted": "retweet_or_quote_user_id"},
        },
        _twarc_1,
    ),
    Dialect(
        "twint",
        lambda headings: {"created_at", "date", "time", "timezone", "username", "tweet"} <= headings,
        {
            **{name: name for name in ("id", "date", "time", "timezone", "language")},
            **{"text": "tweet", "account_id": "user_id", "handle": "username", "repost": "retweet"},
        },
        _twint,
    ),
    Dialect(
        "x-archive-csv",
        lambda headings: {"tweet_id", "timestamp", "retweeted_status_id", "text"} <= headings,
        {
            **{
                "id": "tweet_id",
                "time": "timestamp",
                "text": "text",
                "links": "expanded_urls",
                "user": "user username screen_name",
            },
            **{"reply_to": "in_reply_to_status_id", "author_replied_to": "in_reply_to_user_id"},
            **{"repost_of": "retweeted_status_id", "author_reposted": "retweeted_status_user_id"},
        },
        lambda frame: _tweets(frame.with_columns(post_type=_SHARED), pl.col("post_type")),
    ),
    Dialect(
        "reddit-export",
        lambda headings: {"permalink", "date", "subreddit", "body"} <= headings and "author" not in headings,
        {
            "id": "id",
            "time": "date",
            "title": "title",
            "text": "body",
            "reply_to": "parent",
            "url": "link",
            "user": "user",
        },
        lambda frame: _reddit(frame, exported=True),
    ),
    Dialect(
        "reddit",
        lambda headings: {"subreddit", "created_utc"} <= headings and bool(headings & {"title", "body"}),
        {
            **{
                "id": "id",
                "time": "created_utc",
                "title": "title",
                "text": "body selftext text",
                "user": "author user username",
            },
            **{"reply_to": "parent_id", "edited": "edited", "private": "subreddit_type"},
        },
        lambda frame: _reddit(frame, exported=False),
    ),
]


def dialect_of(headings: Sequence[str]) -> Dialect | None:
    """Return the dialect that has these headings, if any."""
    return next((each for each in DIALECTS if each.fits({heading.lower() for heading in headings})), None)
