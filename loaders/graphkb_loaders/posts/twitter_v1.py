"""Tweets from Twitter's API v1.1, one a line."""

import re
from collections.abc import Iterator
from typing import Any

from graphkb_loaders.base import Options
from graphkb_loaders.batches import Batch
from graphkb_loaders.batching import Record, batches_from, dig
from graphkb_loaders.json_stream import has_keys, objects
from graphkb_loaders.posts import tweets
from graphkb_loaders.sources import Source

_NOTICES = {"limit", "delete", "scrub_geo", "status_withheld", "user_withheld", "disconnect", "warning"}


def detect(source: Source) -> bool:
    """Say whether these are tweets from the API v1.1."""
    return has_keys(source.head, "created_at", "id_str") and bool(re.search(r'"user"\s*:\s*\{', source.head))


def read(source: Source, options: Options) -> Iterator[Batch]:
    """Yield the tweets as posts."""
    return batches_from("posts", objects(source), _convert, options)


def _convert(item: Any) -> Iterator[Record]:
    for tweet in item.get("statuses", [] if _NOTICES & item.keys() else [item]):
        user, original = tweet["user"], tweet.get("retweeted_status")
        author = {
            "account_id": user.get("id_str") or user["id"],
            "handle": user.get("screen_name"),
            "public": not user.get("protected"),
        }
        text = (
            f"RT @{dig(original, 'user', 'screen_name')}: {tweets.v1_text(original)}"
            if original
            else tweets.v1_text(tweet)
        )
        yield tweets.post(tweet, text, author, dig(tweet, "edit_history", "edit_tweet_ids"), bool(original))
