"""Telling a person's ordinary words from the names and addresses among them. In doubt, a word is not ordinary."""

from collections import Counter
from collections.abc import Iterable, Mapping
from functools import cache

import regex

from graphkb.text.clean import plain
from graphkb.text.words import WORD, tokens

# Both patterns find their rare part first and only then look behind it, which is several times quicker.
_ADDRESS = regex.compile(r"(?:@(?=\S)|\.(?=\p{L}{2}))(?<=(\S*))(\S*)")
_STREET = regex.compile(
    r"(?i) (?=(?:street|st|road|rd|lane|avenue|ave|close|crescent|terrace|boulevard|square|drive|court|gardens)\b)"
    r"(?<=((?:[\p{L}'’-]+ ){1,2}))"
    r"|\b(?:rue|via|viale|calle|avenida|rua|piazza|plaza)((?: [\p{L}'’-]+){1,3})"
)
_WITHIN_SENTENCE = regex.compile(rf"(?<=[\p{{L}}\p{{N}},;)] )(?:{WORD.pattern})")
_NAME_SHARE = 0.25
"""A word that has a capital in more of its uses within a sentence is a name, whatever the dictionary says."""


def ordinary_words(words: Iterable[str], texts: Iterable[str], languages: Iterable[str]) -> set[str]:
    """Return those of some lower-case words that name nobody and no place in one author's texts.

    Such a word is in the dictionary of one of the author's languages, and only in lower case. The author rarely gives
    it a capital, and never writes it in an e-mail address, a handle, or the name of a street.
    """
    known = {word for word in words if any(is_common_word(word, language) for language in languages)}
    uses: Counter[str] = Counter()
    capitals: Counter[str] = Counter()
    for text in map(plain, texts) if known else ():
        if not (present := known.intersection(tokens(text))):
            continue
        for part in map("".join, (*_ADDRESS.findall(text), *_STREET.findall(text))):
            known.difference_update(tokens(part))
        for written in _WITHIN_SENTENCE.findall(text):
            if (word := written.lower()) in present:
                uses[word] += 1
                capitals[word] += written != word
    return {word for word in known if capitals[word] <= _NAME_SHARE * uses[word]}


def is_common_word(word: str, language: str) -> bool:
    """Say whether a language's dictionary has a word in lower case, and not also as a name."""
    lemmas = _dictionary(language)
    return lemmas.get(word, "").islower() and not lemmas.get(word.title(), "").istitle()


@cache
def _dictionary(language: str) -> Mapping[str, str]:
    from simplemma.strategies.dictionaries import DefaultDictionaryFactory

    try:
        return DefaultDictionaryFactory().get_dictionary(language)
    except ValueError:
        return {}
