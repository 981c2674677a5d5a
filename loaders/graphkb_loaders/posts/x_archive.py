"""The archive that X (Twitter) gives its users: `tweets.js`, and the files beside it that say more of its tweets."""

import re
from collections.abc import Iterator
from datetime import datetime
from typing import Any

from graphkb_loaders.base import InputError, Options
from graphkb_loaders.batches import Batch
from graphkb_loaders.batching import Record, batches_from, dig
from graphkb_loaders.json_stream import items
from graphkb_loaders.posts import tweets
from graphkb_loaders.sources import Source

_NOTE_WITHIN_S = 2


def detect(source: Source) -> bool:
    """Say whether this is an archive's file of tweets."""
    return bool(re.match(r"\s*window\.YTD\.tweets?\.part\d+\s*=", source.head))


def read(source: Source, options: Options) -> Iterator[Batch]:
    """Yield the tweets as posts, with what the files beside them say of the account."""
    account = next((dig(item, "account") for item in _beside(source, "account")), None)
    author = {"account_id": dig(account, "accountId"), "handle": dig(account, "username")}
    try:
        notes = {
            round(tweets.created(item["noteTweet"]["createdAt"]).timestamp()): item["noteTweet"]["core"]
            for item in _beside(source, "note-tweet")
        }
    except (KeyError, TypeError, ValueError) as error:
        raise InputError("note-tweet.js beside it is not in the known form") from error
    circle = {
        str(dig(item, "tweet", "id_str") or dig(item, "tweet", "id"))
        for item in _beside(source, "twitter-circle-tweet")
    }
    protected = _is_protected(source)

    def convert(item: Any) -> Iterator[Record]:
        tweet = item.get("tweet", item)
        text, second = tweets.v1_text(tweet), round(tweets.created(tweet["created_at"]).timestamp())
        for note in filter(None, (notes.get(second + step) for step in range(-_NOTE_WITHIN_S, _NOTE_WITHIN_S + 1))):
            links = [{"url": link["shortUrl"], "expanded_url": link["expandedUrl"]} for link in note.get("urls") or ()]
            whole = tweets.clean(note["text"], links)
            # A thread's tweets share their second, so the words must agree too. A reply's names are not in its note.
            names, opening = re.fullmatch(r"((?:@\w+ )*)(.*)", text, re.S).groups()  # type: ignore[union-attr]
            if "…" in text and opening.partition("…")[0][:40] in whole:
                text = whole if whole.startswith(names) else names + whole
                break
        edits = dig(tweet, "edit_info", "initial") or dig(tweet, "edit_info", "edit", "editControlInitial")
        versions = dig(edits, "editTweetIds")
        public = not protected and circle.isdisjoint(map(str, [tweet.get("id_str") or tweet["id"], *(versions or ())]))
        yield tweets.post(tweet, text, author | {"public": public}, versions)

    return batches_from("posts", items(source, "item", script=True), convert, options)


def _is_protected(source: Source) -> bool:
    """Whether the account is protected now. That hides all its tweets, as lifting it shows them all."""
    try:
        changes = [item["protectedHistory"] for item in _beside(source, "protected-history")]
        last = max(changes, key=lambda change: datetime.fromisoformat(change["protectedAt"]), default=None)
        return last is not None and last["action"].lower() != "unprotect"
    except (KeyError, TypeError, ValueError, AttributeError) as error:
        raise InputError("protected-history.js beside it is not in the known form") from error


def _beside(source: Source, name: str) -> Iterator[Any]:
    for other in source.beside():
        if re.fullmatch(rf"{name}(-part\d+)?\.js", other.path.name):
            yield from (item for _, item in items(other, "item", script=True))
