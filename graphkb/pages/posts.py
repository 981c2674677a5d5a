"""Choosing posts by a page's arguments, and what is shown of each. A number and its list both come from here."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from graphkb.core.errors import one_of
from graphkb.core.types import Row
from graphkb.pages.listing import Listing, Question
from graphkb.pages.marking import add_marks
from graphkb.pages.scope import Scope
from graphkb.read.selection import hours_in
from graphkb.read.values import plain

TIES = ("reply", "repost", "mention")


def chosen_posts(scope: Scope) -> Question:
    """Return the first steps of a query: where its posts come from, and which of them stay."""
    given = scope.arguments
    start = next((name for name in ("article", "category", "place", "theme", "other") if name in given), "users")
    start = "topic" if start == "users" and "topic" in given and len(scope.users) > 1 else start
    wanted = {
        "authors": start not in ("users", "category", "theme") and len(scope.users) < len(scope.everyone),
        "topic": "topic" in given and start != "topic",
        "unlabelled": "unlabelled" in given,
        "period": scope.has_period,
        "hours": "hours" in given,
        # That a post is listed for a word would give the word away, even without its text.
        "readable": "word" in given or "entity" in given,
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
    values = {"keys": list(keys), "title": scope.arguments.get("category")}
    found = {row["key"]: row for row in plain(Question(scope, ["pages/posts/shown"], values).rows())}
    posts = [found[key] for key in keys if key in found]
    add_marks(scope, posts)
    for post in posts:
        post["pieces"] = list(_pieces(post["text"] or "", sorted(_evidence(scope, post))))
    return posts


def _evidence(scope: Scope, post: Row) -> Iterator[tuple[int, int]]:
    """Where the text has the words that put the post on this page."""
    given = scope.arguments
    if "article" in given or "category" in given:
        titles = [given.get("article"), *post["gathered"]]
        yield from ((link["start"], link["end"]) for link in post["links"] if link["title"] in titles)
        return
    labels = [label for label in post["topics"] if label["topic"] == given.get("topic")] or post["topics"][:1]
    asked = [given.get("word", ""), given.get("entity", "").partition(":")[2]]
    for word in filter(None, asked) if any(asked) else (word for label in labels for word in label["words"] or ()):
        # A word may also be part of a hashtag, or of a script that has no spaces.
        whole = list(re.finditer(rf"(?<!\w){re.escape(word)}(?!\w)", post["text"] or "", re.I))
        yield from (found.span() for found in whole or re.finditer(re.escape(word), post["text"] or "", re.I))


def _pieces(text: str, spans: Sequence[tuple[int, int]]) -> Iterator[tuple[str, bool]]:
    reached = 0
    for start, end in spans:
        if end > (start := max(start, reached)):
            yield from ((text[reached:start], False), (text[start:end], True))
            reached = end
    yield text[reached:], False
