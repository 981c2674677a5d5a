"""The archive that X (Twitter) gives its users: `tweets.js`, and the files beside it that say more of its tweets."""

import re
from collections.abc import Iterator
from dataclasses import replace
from datetime import UTC, datetime
from typing import Any

import polars as pl

from graphkb_loaders.base import InputError, Options
from graphkb_loaders.batches import Batch
from graphkb_loaders.batching import Record, batches_from, dig
from graphkb_loaders.json_stream import items
from graphkb_loaders.posts import tweets
from graphkb_loaders.sources import Source

_NOTE_WITHIN_S = 2
_CIRCLE = datetime(2022, 5, 3, tzinfo=UTC), datetime(2023, 11, 1, tzinfo=UTC)
"""From its first public trial until it was closed."""


def detect(source: Source) -> bool:
    """Say whether this is an archive's file of tweets."""
    return bool(re.match(r"\s*window\.YTD\.(tweets?|community_tweets?)\.part\d+\s*=", source.head))


def read(source: Source, options: Options) -> Iterator[Batch]:
    """Yield the tweets as posts, with what the files beside them say of the account."""
    account = next((dig(item, "account") for item in _beside(source, "account")), None)
    author = {"account_id": dig(account, "accountId"), "handle": dig(account, "username")}
    try:
        notes = _notes(source)
    except (KeyError, TypeError, ValueError, AttributeError) as error:
        raise InputError("note-tweet.js beside it is not in the known form") from error
    circle = {
        str(dig(item, "tweet", "id_str") or dig(item, "tweet", "id"))
        for item in _beside(source, "twitter-circle-tweet")
    }
    protected = _is_protected(source)

    def convert(item: Any) -> Iterator[Record]:
        tweet = item.get("tweet", item)
        text, second = tweets.v1_text(tweet), round(tweets.created(tweet["created_at"]).timestamp())
        text = _whole(
            text, [notes.get(second + step, []) for step in sorted(range(-_NOTE_WITHIN_S, _NOTE_WITHIN_S + 1), key=abs)]
        )
        edits = dig(tweet, "edit_info", "initial") or dig(tweet, "edit_info", "edit", "editControlInitial")
        versions = dig(edits, "editTweetIds")
        public = not protected and circle.isdisjoint(map(str, [tweet.get("id_str") or tweet["id"], *(versions or ())]))
        yield tweets.post(tweet, text, author | {"public": public}, versions)

    batches = batches_from("posts", items(source, "item", script=True), convert, options)
    known = _files(source, "twitter-circle-tweet") or "community" in source.head.partition("=")[0]
    return batches if known else _with_word_on_circle(batches)


def _with_word_on_circle(batches: Iterator[Batch]) -> Iterator[Batch]:
    notes = [
        "the archive has no list of Circle posts, so any that only the Circle saw, from May 2022 to October 2023, "
        "are stored as public; an older archive with twitter-circle-tweet.js makes them non-public"
    ]
    possible = pl.col("time").is_between(*_CIRCLE) & pl.col("public") & ~pl.col("repost").fill_null(False)
    for batch in batches:
        if notes and batch.table == "posts" and len(batch.rows.filter(possible)):
            batch, notes = replace(batch, notes=notes), []
        yield batch


def _notes(source: Source) -> dict[int, list[str]]:
    """The whole texts of long posts, by their second."""
    notes: dict[int, list[str]] = {}
    for item in _beside(source, "note-tweet"):
        second, note = round(tweets.created(item["noteTweet"]["createdAt"]).timestamp()), item["noteTweet"]["core"]
        links = [{"url": link["shortUrl"], "expanded_url": link["expandedUrl"]} for link in note.get("urls") or ()]
        notes.setdefault(second, []).append(tweets.clean(note["text"], links))
    return notes


def _whole(text: str, candidates: list[list[str]]) -> str:
    """A thread's tweets share their second, so all the words must agree too. Each note is used once."""
    # A reply's names are not in its note.
    found = re.fullmatch(r"((?:@\w+ )*)(.+)…(\s+https?://\S+)*", text, re.S)
    for notes in candidates if found else ():
        for whole in notes:
            if found and re.sub(r"^(@\w+ )*", "", whole).startswith(found[2].rstrip()):
                notes.remove(whole)
                return whole if whole.startswith(found[1]) else found[1] + whole
    return text


def _is_protected(source: Source) -> bool:
    """Whether the account is protected now. That hides all its tweets, as lifting it shows them all."""
    try:
        changes = [item["protectedHistory"] for item in _beside(source, "protected-history")]
        last = max(changes, key=lambda change: datetime.fromisoformat(change["protectedAt"]), default=None)
        return last is not None and last["action"].lower() != "unprotect"
    except (KeyError, TypeError, ValueError, AttributeError) as error:
        raise InputError("protected-history.js beside it is not in the known form") from error


def _files(source: Source, name: str) -> list[Source]:
    return [other for other in source.beside() if re.fullmatch(rf"{name}(-part\d+)?\.js", other.path.name)]


def _beside(source: Source, name: str) -> Iterator[Any]:
    for other in _files(source, name):
        yield from (item for _, item in items(other, "item", script=True))
