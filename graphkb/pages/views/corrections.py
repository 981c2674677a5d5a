"""The corrections and marks so far, each of which can be undone."""

from collections.abc import Callable

from graphkb.core.types import Row
from graphkb.pages.listing import Question, page_of
from graphkb.pages.marking import own_marks
from graphkb.pages.posts import with_cards
from graphkb.pages.scope import Scope
from graphkb.read.corrections import in_words
from graphkb.store.post_tables import IS_ITEM, with_posts


def made(scope: Scope, wanted: Callable[[Row], bool] = bool) -> list[Row]:
    """Return some corrections, the latest first, each as it is `said` and with the `ids` of its places."""
    rows = [
        row | {"said": in_words(row), "ids": [place["id"] for place in row["places"] if place]}
        for row in reversed(Question(scope, ["read/corrections"]).rows())
    ]
    return list(filter(wanted, rows))


def corrections(scope: Scope) -> Row:
    """The latest come first."""
    question = Question(scope, ["read/corrections"])
    rows = made(scope)
    keys = with_posts(scope.store, own_marks(scope, scope.users)).remove(IS_ITEM)["post"].unique(maintain_order=True)
    return {
        "title": "Corrections",
        "places": page_of(scope, [row for row in rows if row["words"] is None], "places_page", cypher=question.shown),
        "interests": page_of(scope, [row for row in rows if row["words"]], "interests_page", cypher=question.shown),
        "marked": with_cards(scope, page_of(scope, [{"key": key} for key in keys.reverse()], "page")),
    }
