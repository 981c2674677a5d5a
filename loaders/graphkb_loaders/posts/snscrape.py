"""Tweets as snscrape and twscrape save them, one a line."""

from collections.abc import Iterator
from typing import Any

from graphkb_loaders.base import Options
from graphkb_loaders.batches import Batch
from graphkb_loaders.batching import batches_from, dig
from graphkb_loaders.json_stream import has_keys, objects
from graphkb_loaders.posts import tweets
from graphkb_loaders.sources import Source


def detect(source: Source) -> bool:
    """Say whether these are its tweets."""
    return has_keys(source.head, "_type", "date") and '"snscrape.modules.twitter.Tweet"' in source.head


def read(source: Source, options: Options) -> Iterator[Batch]:
    """Yield the tweets as posts."""
    return batches_from("posts", objects(source), lambda tweet: [tweets.v1_post(_as_v1(tweet))], options)


def _as_v1(tweet: Any) -> Any:
    # One that has been deleted since is only its id.
    if not tweet or "date" not in tweet:
        return None
    older = zip(tweet.get("tcooutlinks") or (), tweet.get("outlinks") or (), strict=False)
    links = [(link["tcourl"], link["url"]) for link in tweet.get("links") or ()] or older
    point = tweet.get("coordinates")
    return {
        "id": tweet["id"],
        "created_at": tweet["date"],
        "text": tweet["rawContent"] if "rawContent" in tweet else tweet["content"],
        "lang": tweet.get("lang"),
        "user": _user(tweet["user"]),
        "entities": {
            "urls": [{"url": short, "expanded_url": target} for short, target in links if short],
            "user_mentions": list(map(_user, tweet.get("mentionedUsers") or ())),
        },
        # With a place, the point is a corner of that.
        "coordinates": point and not tweet.get("place") and {"coordinates": [point["longitude"], point["latitude"]]},
        "in_reply_to_status_id": tweet.get("inReplyToTweetId"),
        "in_reply_to_user_id": dig(tweet, "inReplyToUser", "id"),
        "retweeted_status": _as_v1(tweet.get("retweetedTweet")),
        "quoted_status": _as_v1(tweet.get("quotedTweet")),
    }


def _user(user: Any) -> dict[str, Any]:
    return {"id": user.get("id"), "screen_name": user.get("username"), "protected": user.get("protected")}
