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
            authors, context = (_by_id(dig(item, "includes", name)) for name in ("users", "tweets"))
            data = item.get("data") or []
            for tweet in data if isinstance(data, list) else [data]:
                references = dig(tweet, "referenced_tweets")
                for each in (
                    each for each in (references if isinstance(references, list) else ()) if isinstance(each, dict)
                ):
                    each |= context.get(str(each.get("id")), {})
                author = authors.get(str(dig(tweet, "author_id")))
                yield number, {"author": author, **tweet} if isinstance(tweet, dict) else tweet
        else:
            yield number, item


def _by_id(included: object) -> dict[str, Any]:
    return {
        str(each.get("id")): each for each in (included if isinstance(included, list) else ()) if isinstance(each, dict)
    }


def _text(tweet: Any) -> str:
    whole = tweet.get("note_tweet") or tweet
    return tweets.clean(
        whole["text"], [*(dig(tweet, "entities", "urls") or ()), *(dig(whole, "entities", "urls") or ())]
    )


def _convert(tweet: Any) -> Iterator[Record]:
    author = {
        "account_id": tweet.get("author_id"),
        "handle": dig(tweet, "author", "username"),
        "public": not dig(tweet, "author", "protected"),
    }
    original = next((each for each in tweet.get("referenced_tweets") or () if each["type"] == "retweeted"), None)
    text = _text(tweet)
    # A retweet's own text is cut at 140 characters.
    if original and "text" in original and (opening := re.match(r"RT @\w+: ", text)):
        text = opening[0] + _text(original)
    yield tweets.post(tweet, text, author, tweet.get("edit_history_tweet_ids"), bool(original))
