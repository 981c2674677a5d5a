"""Which pages of a wiki are, or may be, about a local place such as a street, a school or a village.

In doubt, a page may be. Countries, states and large cities are not local, nor is what is well known.
"""

import re

from graphkb.core.types import Article
from graphkb.text.kinds import LOCATION, ORGANISATION, OTHER, PERSON, PREMISES, definition, head_kind, whereabouts
from graphkb.text.names import gazetteer
from graphkb.text.ordinary import is_common_word
from graphkb.text.words import zipf

_PLACES = (LOCATION, PREMISES)
_OFTEN_WRITTEN_ZIPF = 3.5
_AT, _YEAR = "in|near|at|on", r"\b(19|20)\d\d\b"


def article_may_be_local(article: Article, language: str, popular: bool = False) -> bool:
    """Say whether an article may be of a place that shows where someone lives.

    `language` is the wiki's. What is `popular` there, or often written, is local only if it says that it is a place.
    """
    title, kind, defined = article["title"], article["kind"], definition(article["lead"])
    lead, said = article["lead"] or "", head_kind(defined)
    # `A sonnet is a poem`: only a common noun has an article before it and no capital.
    common_noun = re.match(rf"(?:An?|The) {re.escape(title.lower())}s? (?:is|are|was)\b", lead)
    lower_case = title[1:] == title[1:].lower() and all(
        is_common_word(word.lower(), language) for word in title.split()
    )
    nowhere = lower_case and lead and not whereabouts(defined, _AT)
    if kind == PERSON or title in gazetteer() or common_noun or nowhere:
        return False
    by_title = None if lower_case else head_kind(title.partition(" (")[0])
    if said in _PLACES or (by_title in _PLACES and kind not in (ORGANISATION, OTHER)):
        return not (popular and re.search(r"\b(city|region)\b", defined))
    if popular or zipf(title.lower(), language) >= _OFTEN_WRITTEN_ZIPF or re.search(_YEAR, title):
        return False
    if kind in _PLACES or any(map(_holds_places, article["categories"])):
        return True
    if OTHER in (kind, by_title) or kind == ORGANISATION:
        return False
    near = [(defined, _AT), *((each, "in|near") for each in article["categories"])]
    return not lower_case or any(_lies_somewhere(*each) for each in near)


def category_may_be_local(title: str) -> bool:
    """Say whether a category holds places, or things of one small place, such as `People from Otley`."""
    return _holds_places(title) or _lies_somewhere(title, "in|near|at|from|of")


def _holds_places(category: str) -> bool:
    return any(head_kind(section) in _PLACES for section in category.split("/"))


def _lies_somewhere(phrase: str, prepositions: str) -> bool:
    return any(name not in gazetteer() for name in whereabouts(phrase, prepositions))
