"""Tweets from Twitter's API v1.1, one a line."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from graphkb_loaders.base import InputError, Options
from graphkb_loaders.batches import Batch
from graphkb_loaders.batching import Record, batches_from, dig
from graphkb_loaders.json_stream import has_keys, objects, parse_line
from graphkb_loaders.posts import tweets
from graphkb_loaders.sources import Source

_NOTICES = {"limit", "delete", "scrub_geo", "status_withheld", "user_withheld", "disconnect", "warning"}


def detect(source: Source) -> bool:
    """Say whether these are tweets from the API v1.1."""
    head = source.head
    tweeted = has_keys(head, "created_at", "id_str") and bool(re.search(r'"user"\s*:\s*\{', head))
    return tweeted or has_keys(head, "delete", "status", "user_id_str")


def read(source: Source, options: Options) -> Iterator[Batch]:
    """Yield the tweets as posts, and a stream's deletions."""
    # A first pass, so that what the file itself deletes is never stored.
    deleted: set[str | None] = set()
    with suppress(InputError):
        lines = (parse_line(*each) for each in source.lines() if each[1].lstrip("{ ").startswith('"delete"'))
        deleted.update(map(_deleted, lines))

    def convert(item: Any) -> Iterator[Record]:
        if id := _deleted(item):
            yield "deletions", {"id": id, "source": "twitter"}
        for tweet in item.get("statuses", [] if _NOTICES & item.keys() else [item]):
            if str(tweet.get("id_str") or tweet.get("id")) not in deleted:
                yield tweets.v1_post(tweet)

    return batches_from("posts", objects(source), convert, options)


def _deleted(notice: Any) -> str | None:
    id = dig(notice, "delete", "status", "id_str") or dig(notice, "delete", "status", "id")
    return str(id) if id else None
