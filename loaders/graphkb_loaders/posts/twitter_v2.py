"""Twitter's API v2 as twarc2 saves it: a response a line, or flattened, a tweet a line."""

import re
from collections.abc import Iterator
from typing import Any

from graphkb_loaders.base import Options
from graphkb_loaders.batches import Batch
from graphkb_loaders.batching import Record, batches_from, dig
from graphkb_loaders.json_stream import has_keys, objects
from graphkb_loaders.posts import tweets
from graphkb_loaders.sources import Source

_SIGNS = (
    r'"(__twarc|conversation_id|edit_history_tweet_ids|referenced_tweets|includes)"\s*:|"(data|author)"\s*:\s*[\[{]'
)


def detect(source: Source) -> bool:
    """Say whether these are tweets from the API v2."""
    head = source.head
    return has_keys(head, "__twarc") or (
        has_keys(head, "author_id", "created_at", "text") and bool(re.search(_SIGNS, head))
    )


def read(source: Source, options: Options) -> Iterator[Batch]:
    """Yield the tweets as posts."""
    return batches_from("posts", _each_tweet(source), _convert, options)


def _each_tweet(source: Source) -> Iterator[tuple[int, Any]]:
    """So that one bad tweet does not cost its whole page. Those under `includes` are context, and no posts."""
    for number, item in objects(source):
        if isinstance(item, dict) and "text" not in item and item.keys() & {"data", "errors", "meta"}:
            users = dig(item, "includes", "users")
            authors = {str(dig(user, "id")): user for user in (users if isinstance(users, list) else ())}
            context = dig(item, "includes", "tweets")
            written_by = (
                {str(dig(each, "id")): dig(each, "author_id") for each in context or ()}
                if isinstance(context, list)
                else {}
            )
            data = item.get("data") or []
            for tweet in data if isinstance(data, list) else [data]:
                author = authors.get(str(dig(tweet, "author_id")))
                references = dig(tweet, "referenced_tweets")
                for each in references if isinstance(references, list) else ():
                    if isinstance(each, dict):
                        each.setdefault("author_id", written_by.get(str(each.get("id"))))
                yield number, {"author": author, **tweet} if isinstance(tweet, dict) else tweet
        else:
            yield number, item


def _convert(tweet: Any) -> Iterator[Record]:
    whole = tweet.get("note_tweet") or tweet
    links = [*(dig(tweet, "entities", "urls") or ()), *(dig(whole, "entities", "urls") or ())]
    author = {
        "account_id": tweet.get("author_id"),
        "handle": dig(tweet, "author", "username"),
        "public": not dig(tweet, "author", "protected"),
    }
    repost = any(each["type"] == "retweeted" for each in tweet.get("referenced_tweets") or ())
    yield tweets.post(tweet, tweets.clean(whole["text"], links), author, tweet.get("edit_history_tweet_ids"), repost)
