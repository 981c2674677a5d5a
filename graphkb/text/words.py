"""The words of a text that carry meaning."""

from functools import cache

import regex

from graphkb.text.clean import without_mentions

MAX_WORD_CHARS = 40
WORD = regex.compile(r"[\p{L}\p{N}][\p{L}\p{M}\p{N}]*(?:'[\p{L}\p{M}]+)*")
_ELIDED = regex.compile(r"^\p{L}{1,5}'(?=\p{L}{3})|'s$")
_ALWAYS_STOP = frozenset({"rt", "via", "amp"})
# The stop lists also hold words like "computer" and "research". Only those that are this frequent in a language count.
_STOP_FREQUENCY = 2.5e-4


@cache
def stop_words(language: str) -> frozenset[str]:
    """Return the words of a language that are too common to say anything."""
    import stopwordsiso
    import wordfreq

    listed: set[str] = stopwordsiso.stopwords(language)
    if language in wordfreq.available_languages("small"):
        frequency = wordfreq.get_frequency_dict(language, "small")
        listed = {word for word in listed if frequency.get(word, 0) >= _STOP_FREQUENCY or "'" in word}
    return frozenset(listed) | _ALWAYS_STOP


def tokens(text: str) -> list[str]:
    """Return a text's words, in lower case."""
    return WORD.findall(text.replace("’", "'").lower())


def content_words(text: str, language: str = "en") -> list[str]:
    """In order, lower case, with repeats. Hashtags are words; links, mentions, numbers and stop words are not."""
    stop = stop_words(language)
    words = (
        _ELIDED.sub("", word) if "'" in word else word for word in tokens(without_mentions(text)) if word not in stop
    )
    return [word for word in words if 1 < len(word) <= MAX_WORD_CHARS and word not in stop and not word.isdigit()]
