"""Choosing posts by a page's arguments, and what is shown of each. A number and its list both come from here."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from graphkb.core.errors import NotFound, one_of
from graphkb.core.types import Row
from graphkb.pages.listing import Listing, Question
from graphkb.pages.marking import add_marks
from graphkb.pages.scope import Scope
from graphkb.read.search import searched_words
from graphkb.read.selection import hours_in
from graphkb.read.themes import themes
from graphkb.read.values import plain

INTERESTS = ("article", "phrase", "category")
NO_PHRASE = "this person has no such phrase"
TIES = ("reply", "repost", "mention")


def chosen_posts(scope: Scope) -> Question:
    """Return the first steps of a query: where its posts come from, and which of them stay."""
    given = scope.arguments
    start = next((name for name in (*INTERESTS, "place", "theme", "other") if name in given), "users")
    if (
        start == "phrase"
        and given["phrase"] in scope.viewer.withheld_phrases(scope.store, [scope.person()])[given["user"]]
    ):
        raise NotFound(NO_PHRASE)
    start = "topic" if start == "users" and "topic" in given and len(scope.users) > 1 else start
    wanted = {
        "authors": start not in ("users", "phrase", "category", "theme") and len(scope.users) < len(scope.everyone),
        "topic": "topic" in given and start != "topic",
        "unlabelled": "unlabelled" in given,
        "period": scope.has_period,
        "hours": "hours" in given,
        # That a post is listed for a word would give the word away, even without its text.
        "readable": not given.keys().isdisjoint(["word", "entity", "phrase"]),
        "word": "word" in given,
        "entity": "entity" in given,
    }
    values: Row = {name: given.get(name) for name in ("topic", "place", "other", "word", "entity", "user")} | {
        "title": given.get(start),
        "context": scope.given("context") if start == "theme" else None,
        "theme": scope.number("theme", 1, 1000),
        "tie": one_of("tie", given["tie"], TIES) if "tie" in given else None,
        "hours": hours_in(given["hours"]) if "hours" in given else None,
        "weekday": scope.number("weekday", 1, 7),
    }
    first = f"pages/posts/from/{'tie' if start == 'other' else start}"
    return Question(scope, [first, *(f"pages/posts/only/{name}" for name in wanted if wanted[name])], values)


def count_posts(scope: Scope) -> int:
    """Return how many posts a scope has."""
    return int(chosen_posts(scope).then("pages/posts/to/count").rows()[0]["posts"])


def listed_posts(scope: Scope, size: int = 25) -> Listing:
    """Return one page of a scope's posts, the latest or the clearest first."""
    clearest = scope.arguments.get("order") == "clearest"
    listing = chosen_posts(scope).then("pages/posts/to/page", {"clearest": clearest}).page(size=size)
    # A cohort's posts are too many to hold, so they are counted apart.
    return with_cards(scope, replace(listing, total=count_posts(scope)) if len(listing.rows) == size else listing)


def with_cards(scope: Scope, listing: Listing) -> Listing:
    """Put what may be shown of each post in the place of its row."""
    return replace(listing, rows=cards(scope, [row["key"] for row in listing.rows]))


def cards(scope: Scope, keys: Sequence[str]) -> list[Row]:
    """Return the public ones of some posts, with their `marks` and their text in `pieces`."""
    values = {"keys": list(keys), "title": scope.arguments.get("category"), "other": scope.arguments.get("other")}
    found = {row["key"]: row for row in plain(Question(scope, ["pages/posts/shown"], values).rows())}
    posts = [found[key] for key in keys if key in found]
    add_marks(scope, posts)
    words = _asked_words(scope)
    for post in posts:
        post["pieces"] = list(_pieces(post["text"] or "", sorted(_evidence(scope, post, post["handles"] or words))))
        post["marked"] = [piece for piece, is_marked in post["pieces"] if is_marked]
    return posts


def shown_theme(scope: Scope) -> Row:
    """Return the theme that a scope's arguments name."""
    wanted = (scope.given("context"), scope.number("theme", 1, 1000))
    for theme in themes(scope.store, scope.viewer, [scope.person()]):
        if (theme["context"], theme["rank"]) == wanted:
            return theme
    return {"name": None, "terms": []}


def _asked_words(scope: Scope) -> list[str] | None:
    """The words, tags and names that put posts on this page, if that is not their links or their labels."""
    given = scope.arguments
    if asked := [*filter(None, [given.get("word"), given.get("entity", "").partition(":")[2]])]:
        return asked
    if scope.page == "search":
        return searched_words(given.get("q", ""))
    return [term["term"] for term in shown_theme(scope)["terms"]] if "theme" in given else None


def _evidence(scope: Scope, post: Row, words: Sequence[str] | None) -> Iterator[tuple[int, int]]:
    """Where the text has the words that put the post on this page."""
    given = scope.arguments
    if not given.keys().isdisjoint(INTERESTS):
        links = post["phrases"] if "phrase" in given else post["links"]
        titles = [given.get("phrase", given.get("article")), *post["gathered"]]
        yield from ((link["start"], link["end"]) for link in links if link["title"] in titles)
        return
    # A post may have a name in other words than its title.
    yield from ((link["start"], link["end"]) for link in post["links"] if link["title"] in (words or ()))
    labels = [label for label in post["topics"] if label["topic"] == given.get("topic")] or post["topics"][:1]
    for word in (word for label in labels for word in label["words"] or ()) if words is None else words:
        # A word may also be part of a hashtag, or of a script that has no spaces.
        whole = list(re.finditer(rf"(?<!\w){re.escape(word)}(?!\w)", post["text"] or "", re.I))
        parts = re.finditer(rf"(?:[#@]\w*?|(?=[^\0-\u2e7f]))({re.escape(word)})", post["text"] or "", re.I)
        yield from [found.span() for found in whole] or (found.span(1) for found in parts)


def _pieces(text: str, spans: Sequence[tuple[int, int]]) -> Iterator[tuple[str, bool]]:
    reached = 0
    for start, end in spans:
        if end > (start := max(start, reached)):
            yield from ((text[reached:start], False), (text[start:end], True))
            reached = end
    yield text[reached:], False
