"""Statuses from Mastodon's API. They get the ids that the same posts have in an archive."""

import re
from collections.abc import Iterator
from typing import Any

from graphkb_loaders.base import Options
from graphkb_loaders.batches import Batch
from graphkb_loaders.batching import Record, batches_from, dig
from graphkb_loaders.json_stream import has_keys, is_array, items, objects
from graphkb_loaders.posts.mastodon import text_of
from graphkb_loaders.sources import Source


def detect(source: Source) -> bool:
    """Say whether these are statuses."""
    return has_keys(source.head, "visibility", "content", "created_at", "uri") and bool(
        re.search(r'"account"\s*:\s*\{', source.head)
    )


def read(source: Source, options: Options) -> Iterator[Batch]:
    """Yield the posts and boosts. Of what the mastodon-archive tool saves, only `statuses` are the person's."""
    wrapped = not is_array(source.head) and re.search(r'"(statuses|favourites|bookmarks)"\s*:\s*\[', source.head)
    statuses = items(source, "statuses.item", alone=False) if wrapped else objects(source)
    return batches_from("posts", statuses, convert, options)


def convert(status: Any) -> Iterator[Record]:
    """Yield a status's row."""
    if status["visibility"] == "direct":
        yield "messages", {}
        return
    account, original = status["account"], status.get("reblog")
    shared, written = original or dig(status, "quote", "quoted_status"), original or status
    named = {str(each["id"]): each for each in (*(status.get("mentions") or ()), account)}
    answered = named.get(str(status.get("in_reply_to_account_id")))
    # The id of what it replies to is the server's own, which tells the address of a local post only.
    local = answered and "@" not in answered["acct"] and status.get("in_reply_to_id")
    yield (
        "posts",
        {
            "id": status["uri"],
            "time": status["created_at"],
            "edited": status.get("edited_at"),
            "text": text_of(written.get("spoiler_text"), written.get("content")),
            "language": written.get("language"),
            "source": "mastodon",
            "account_id": _author(status),
            "handle": account.get("username") or account["acct"],
            "public": status["visibility"] in ("public", "unlisted"),
            "repost": bool(original),
            "reply_to": f"{actor(answered)}/statuses/{local}" if local else None,
            "author_replied_to": answered and actor(answered),
            "repost_of": shared and shared["uri"],
            "author_reposted": shared and _author(shared),
            "mentioned": " ".join(map(actor, status.get("mentions") or ())) or None,
        },
    )


def _author(status: Any) -> str:
    return str(status["uri"].partition("/statuses/")[0]) if "/statuses/" in status["uri"] else actor(status["account"])


def actor(account: Any) -> str:
    """Return an account's id. Where the API gives none, it is the one that older accounts have."""
    return str(account.get("uri") or account["url"].replace("/@", "/users/"))
