"""Hashtags, mentions and links."""

import re

from graphkb.text.clean import LINK, plain

MAX_CHARS = 1000
_HASHTAG = re.compile(r"(?<![\w&])#(\w*[^\W\d_]\w*)")
_MENTION = re.compile(r"(?<![\w.])@\w+(?:[.@-]\w+)*")
_RETWEET = re.compile(r"RT @([\w.@-]*\w)")


def hashtags(text: str) -> list[str]:
    """Return a text's hashtags, in lower case."""
    return [f"#{tag.lower()}" for tag in _HASHTAG.findall(plain(text)) if len(tag) <= MAX_CHARS] if "#" in text else []


def mentions(text: str) -> list[str]:
    """Return a text's @names, in lower case."""
    return [name.lower() for name in _MENTION.findall(plain(text)) if len(name) <= MAX_CHARS] if "@" in text else []


def retweeted(text: str) -> str | None:
    """Return the handle whose post a text repeats, if it starts by saying so."""
    return found[1] if (found := _RETWEET.match(text)) else None


def links(text: str) -> list[str]:
    """Without the punctuation that follows them, and without those that a platform has cut short."""
    found = (link.rstrip(".,;:!?)]'’”") for link in LINK.findall(text))
    return [link for link in found if len(link) <= MAX_CHARS and not link.endswith("…")]
