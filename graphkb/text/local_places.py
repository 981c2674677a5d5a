"""Which pages of a wiki are, or may be, about a local place such as a street, a school or a village.

In doubt, a page may be. Countries, states and large cities are not local.
"""

import re

from graphkb.core.types import Article
from graphkb.text.kinds import LOCATION, ORGANISATION, OTHER, PERSON, PREMISES, definition, head_kind, whereabouts
from graphkb.text.names import gazetteer
from graphkb.text.ordinary import is_common_word

_PLACES = (LOCATION, PREMISES)


def article_may_be_local(article: Article, language: str) -> bool:
    """Say whether an article may be of a place that shows where someone lives. `language` is the wiki's."""
    title, kind, defined = article["title"], article["kind"], definition(article["lead"])
    if kind == PERSON or title in gazetteer():
        return False
    if kind in _PLACES or any(map(_holds_places, article["categories"])):
        return True
    if kind in (ORGANISATION, OTHER):
        return False
    if _lies_somewhere(defined, "in|near|at|on") or any(
        _lies_somewhere(each, "in|near") for each in article["categories"]
    ):
        return True
    words = title.split()
    if title[1:] == title[1:].lower() and all(is_common_word(word.lower(), language) for word in words):
        return False
    # `A sonnet is a poem`: only a common noun has an article before it and no capital.
    return not re.match(rf"(?:An?|The) {re.escape(title.lower())}s? (?:is|are|was)\b", article["lead"] or "")


def category_may_be_local(title: str) -> bool:
    """Say whether a category holds places, or things of one small place, such as `People from Otley`."""
    return _holds_places(title) or _lies_somewhere(title, "in|near|at|from|of")


def _holds_places(category: str) -> bool:
    return any(head_kind(section) in _PLACES for section in category.split("/"))


def _lies_somewhere(phrase: str, prepositions: str) -> bool:
    return any(name not in gazetteer() for name in whereabouts(phrase, prepositions))
