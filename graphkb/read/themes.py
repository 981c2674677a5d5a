"""Stored themes, as far as a file may show them."""

from collections.abc import Sequence

from graphkb.core.types import Row
from graphkb.store.store import Store
from graphkb.text.clean import plain
from graphkb.text.words import tokens


def quotable_texts(store: Store, user: str) -> list[str]:
    """Return the texts of a user's own posts that are known to have been public."""
    return list(store.graph.read("read/quotable_texts", user=user)[0]["texts"])


def themes(store: Store, users: Sequence[str]) -> list[Row]:
    """Return the users' themes. Posts of an unknown audience shape them, but lend them no example and no word."""
    rows = store.graph.read("read/themes", users=users)
    for user in store.graph.read("read/unquotable_users", users=users)[0]["users"]:
        words = {word for text in quotable_texts(store, user) for word in tokens(plain(text))}
        for row in rows:
            if row["user"] == user:
                row["terms"] = [term for term in row["terms"] if words.issuperset(tokens(term["term"]))]
    return [row for row in rows if row["terms"]]
