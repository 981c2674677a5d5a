"""The words of a text that carry meaning."""

import math
from collections.abc import Mapping
from functools import cache, lru_cache

import regex

from graphkb.text.clean import plain, split_tag, without_markup, without_mentions

MAX_WORD_CHARS = 40
WITH_SIGNS = r"\b[A-Za-z]{1,9}\+\+\B|\b[A-Za-z]#\B"
"""Names such as C++ and F#, which are other words without their signs."""
WORD = regex.compile(WITH_SIGNS + r"|[\p{L}\p{N}][\p{L}\p{M}\p{N}]*(?:'[\p{L}\p{M}]+)*")
_ELIDED = regex.compile(r"^\p{L}{1,5}'(?=\p{L}{3})|'s$")
_WRITTEN = regex.compile(rf"&#?\w+;|(?<=\w)@[\w.-]+|([#@]?)({WITH_SIGNS}|\w+(?:['’]\w+)*)")
# Chinese and Japanese have no spaces. A change of script mostly ends a word, and hiragana is mostly grammar.
_RUN = regex.compile(r"\p{Han}{1,4}|[\p{Katakana}ー]{2,}|[^\p{Han}\p{Katakana}\p{Hiragana}ー]{2,}")
_ALWAYS_STOP = frozenset({"rt", "via", "amp"})
_COURTESIES = frozenset({"thank", "thanks", "please"})
"""Stop words that say nothing about a post's subject, but tell what it does."""
# The stop lists also hold words like "computer" and "research". Only those that are this frequent in a language count.
_STOP_FREQUENCY = 2.5e-4


@cache
def stop_words(language: str) -> frozenset[str]:
    """Return the words of a language that are too common to say anything."""
    import stopwordsiso

    listed: set[str] = stopwordsiso.stopwords(language)
    if frequency := word_frequencies(language):
        listed = {word for word in listed if frequency.get(word, 0) >= _STOP_FREQUENCY or "'" in word}
    return frozenset(listed) | _ALWAYS_STOP


def zipf(word: str, language: str) -> float:
    """Return how often people at large write a word: 3 is once in a million words, and 6 once in a thousand.

    It is 0 for a rarer word, and in a language whose frequencies are not known.
    """
    return math.log10(word_frequencies(language).get(word, 1e-9)) + 9


@cache
def word_frequencies(language: str) -> Mapping[str, float]:
    """Return the frequency of each word that people at large write once in a million words or more, if known."""
    import wordfreq

    known = language in wordfreq.available_languages("small")
    return wordfreq.get_frequency_dict(language, "small") if known else {}


def tokens(text: str) -> list[str]:
    """Return a text's words, in lower case."""
    return WORD.findall(text.replace("’", "'").lower())


def spelled_words(text: str, language: str) -> list[tuple[str, str]]:
    """Return each content word or courtesy, with its spelling. A part of a hashtag or @name is spelled as the whole."""
    written = _WRITTEN.findall(without_markup(text))
    return list(dict.fromkeys(pair for sign, each in written for pair in _spelled(each, bool(sign), language)))


@lru_cache(100_000)
def _spelled(written: str, is_tag: bool, language: str) -> list[tuple[str, str]]:
    if written.lower() in _COURTESIES:
        return [(written.lower(), written)]
    return [
        (word, run)
        for run in _RUN.findall(written)
        for word in content_words(split_tag(plain(run)) if is_tag else run, language) or [run] * (len(run) == 1)
    ]


def content_words(text: str, language: str = "en") -> list[str]:
    """In order, lower case, with repeats. Hashtags are words; links, mentions, numbers and stop words are not."""
    stop = stop_words(language)
    words = (
        _ELIDED.sub("", word) if "'" in word else word for word in tokens(without_mentions(text)) if word not in stop
    )
    return [word for word in words if 1 < len(word) <= MAX_WORD_CHARS and word not in stop and not word.isdigit()]
