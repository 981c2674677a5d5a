"""Stored themes, as far as a viewer may see them."""

from collections.abc import Sequence
from typing import TypedDict, cast

from graphkb.core.types import Row
from graphkb.read.viewer import Viewer
from graphkb.store.store import Store
from graphkb.text.clean import plain
from graphkb.text.words import tokens


class Quoted(TypedDict):
    """What those of a user's posts say that may be quoted."""

    texts: list[str]
    entities: list[str]
    """Their keys."""


def quoted(store: Store, viewer: Viewer, user: str) -> Quoted:
    """Return what a viewer may quote of a user."""
    return cast(Quoted, store.graph.read("read/quoted", user=user, quoted=viewer.quoted)[0])


def themes(store: Store, viewer: Viewer, users: Sequence[str]) -> list[Row]:
    """Return the users' themes. Posts that are withheld shape them, but lend them no example, word or name."""
    rows = store.graph.read("read/themes", users=users, quoted=viewer.quoted)
    for user in viewer.withheld(store, users):
        said = quoted(store, viewer, user)
        known = {f"concept:{word}" for text in said["texts"] for word in tokens(plain(text))} | set(said["entities"])
        for row in rows:
            if row["user"] == user:
                row["terms"] = [term for term in row["terms"] if f"{term['facet']}:{term['term']}" in known]
                # Its name may be of any of its posts.
                row["name"] = None
    return [row | {"name": row["name"] or _first_words(row["terms"])} for row in rows if row["terms"]]


def _first_words(terms: Sequence[Row]) -> str:
    words = [term["term"] for term in terms if term["facet"] == "concept"] or [term["term"] for term in terms]
    return ", ".join(words[:2])
