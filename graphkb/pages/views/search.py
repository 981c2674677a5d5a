"""Search: posts by their meaning, and people, topics, articles, categories and places by their names."""

from dataclasses import replace

import polars as pl

from graphkb.core.types import Row
from graphkb.pages.listing import Listing, Question, page_of
from graphkb.pages.posts import chosen_posts, with_cards
from graphkb.pages.scope import Scope
from graphkb.read.search import nearest_posts
from graphkb.read.selection import Selection
from graphkb.store.stages import TOPICS

MOST_POSTS = 200
_LONGEST = 500


def search(scope: Scope) -> Row:
    """What fits the argument `q`."""
    text = " ".join(scope.arguments.get("q", "").split())[:_LONGEST]
    if not text:
        return {"title": "Search", "text": text}
    known = {"user": scope.users, "topic": [row["topic"] for row in scope.store.graph.read("read/topic_tree")]}
    fitting = [
        {"kind": kind, "name": name}
        for kind, names in known.items()
        for name in names
        if text.casefold().replace("_", " ") in name.casefold().replace("_", " ")
    ]
    starts = sorted({text, text.capitalize(), text.title()}) if len(text) > 2 else []
    return {
        "title": f"Search for “{text}”",
        "text": text,
        "people": page_of(scope, fitting, "people_page", 12),
        "named": Question(scope, ["pages/named"], {"text": text, "starts": starts}).page("named_page", 12),
        "posts": _by_meaning(scope, text) if any(map(str.isalpha, text)) else None,
        "most": MOST_POSTS,
    }


def _by_meaning(scope: Scope, text: str) -> Listing | None:
    analysed, chosen = scope.status.ever_analysed(TOPICS), Selection().shown
    if not (users := [user for user in scope.users if user in analysed]):
        return None
    # A post that is found by its meaning would give that away, even without its text.
    withheld = not scope.unknown_audience and scope.store.graph.read("read/unquotable_users", users=users)[0]["users"]
    if scope.has_period or withheld:
        question = chosen_posts(scope.but({}))
        question = question.then("pages/posts/only/quotable") if withheld else question
        chosen &= pl.col("key").is_in(
            pl.Series(question.then("pages/posts/to/keys").rows()[0]["keys"], dtype=pl.String).implode()
        )
    found = nearest_posts(scope.store, text, None, users, MOST_POSTS, chosen, download=False)
    listing, scores = with_cards(scope, page_of(scope, found.to_dicts(), "page", 20)), dict(found.iter_rows())
    return replace(listing, rows=[post | {"nearness": scores[post["key"]]} for post in listing.rows])
