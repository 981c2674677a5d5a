"""A post without what is markup rather than language."""

import html
import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

LINK = re.compile(r"(?:https?://|www\.|pic\.twitter\.com/)[^\s<>\"]+")
# Also the masks of research data sets: {{URL}}, {{USERNAME}}, and the brackets of {@A Name@}.
_NOISE = re.compile(rf"{LINK.pattern}|\{{\{{\w+\}}\}}|^RT @\w+:?|</?[a-z][a-z0-9]*(?: [^<>]*)?/?>|\x1b\[[\d;]*m")
_NAME_MASK = re.compile(r"\{@|@\}")
_TAG = re.compile(r"(?<!\w)[#@](\w+)(?:@[\w-]+(?:\.[\w-]+)+)?")
"""A handle may end in the name of its server."""
_NOT_OWN = re.compile(
    r"^ {0,3}(?:>|&gt;)(?![!_.:<=]).*"  # A quoted line, and no spoiler or smiley.
    r"|!\[[^\[\]\n]*\]\([^()\n]*\)|(?<=\])\((?!https?:)[/#][^()\s]*\)"  # Markdown's pictures and inner links.
    r"|(?<![\w:])(?::(?=\w*[A-Za-z])\w{2,}:)+(?![\w:])"  # Custom emoji.
    r"|(?<![\w/])/?u/[\w-]{3,}",  # A person on Reddit.
    re.MULTILINE,
)
_MENTION = re.compile(r"(?<!\w)@[\w.@-]*\w")
_JOINT = re.compile(r"(?<=[a-z])(?=[A-Z0-9])|(?<=[A-Z])(?=[A-Z][a-z])|(?<=[0-9])(?=[A-Za-z]{2})|_")


def own_words(text: str, stock: Iterable[str] = ()) -> str:
    """Blank out what the author did not write as words, and these `stock` sentences. The rest keeps its place."""
    for sentence in stock:
        text = text.replace(sentence, " " * len(sentence))
    return _NOT_OWN.sub(lambda found: " " * len(found[0]), text)


# Words, hashtags, mentions and names each ask for it, over one author's posts at a time.
@lru_cache(20_000)
def plain(text: str) -> str:
    """Without links and tags, and with decorative letters such as 𝗯𝗼𝗹𝗱 made ordinary."""
    return _NAME_MASK.sub("", _NOISE.sub(" ", unicodedata.normalize("NFKC", html.unescape(text))))


def without_markup(text: str) -> str:
    """Without links and tags, and otherwise letter for letter as it was written."""
    return _NOISE.sub(" ", text)


def split_tag(tag: str) -> str:
    """WorldCup2022 -> World Cup 2022"""
    return _JOINT.sub(" ", tag)


def for_embedding(text: str) -> str:
    """Hashtags and mentions become words."""
    return " ".join(_TAG.sub(lambda tag: split_tag(tag[1]), plain(text)).split())


def without_mentions(text: str) -> str:
    """Return the plain text without its @names."""
    return _MENTION.sub(" ", plain(text))


def running_text(text: str) -> str:
    """Only the sentences: hashtags and mentions say little about a post's language."""
    return _TAG.sub(" ", plain(text))
