"""Search: posts by their meaning, and people, topics, articles, categories and places by their names."""

from dataclasses import replace

from graphkb.core.types import Row
from graphkb.pages.listing import Question, page_of
from graphkb.pages.posts import chosen_posts, with_cards
from graphkb.pages.scope import Scope
from graphkb.read.search import Search
from graphkb.store.facts import has_facts
from graphkb.store.stages import TOPICS

MOST_POSTS = 200
_LONGEST = 500


def search(scope: Scope) -> Row:
    """What fits the argument `q`."""
    text = " ".join(scope.arguments.get("q", "").split())[:_LONGEST]
    if not text:
        return {"title": "Search", "text": text}
    known = {
        "user": scope.users,
        "topic": [row["topic"] for row in scope.store.graph.read("read/topic_tree", codebook=scope.codebook)],
    }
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
        "most": MOST_POSTS,
    } | _by_meaning(scope, text)


def _by_meaning(scope: Scope, text: str) -> Row:
    """The nearest `posts`, and the authors who are `unsearched` for want of an analysis."""
    chosen = set(scope.users if any(map(str.isalpha, text)) else ())
    authors = [user for user in scope.status.concerned(TOPICS) if user in chosen]
    # With nothing to search in, no model is needed either.
    if not any(has_facts(scope.store.home, user) for user in authors):
        return {"posts": None, "unsearched": authors}
    index = Search(scope.store, scope.viewer, download=False)
    keys = chosen_posts(scope.but({})).then("pages/posts/to/keys").rows()[0]["keys"] if scope.has_period else None
    nearest, users = index.nearest(text, None, authors, MOST_POSTS, keys)
    found = nearest.select("key", "score")
    listing, scores = with_cards(scope, page_of(scope, found.to_dicts(), "page", 20)), dict(found.iter_rows())
    posts = replace(listing, rows=[post | {"nearness": scores[post["key"]]} for post in listing.rows])
    return {"posts": posts if users else None, "unsearched": sorted({*authors} - {*users})}
