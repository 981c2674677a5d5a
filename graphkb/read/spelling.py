"""The names in a query's parameters, as the graph spells them."""

import difflib
from collections.abc import Mapping
from typing import Any

from graphkb.core.errors import GraphkbError, unknown
from graphkb.store.queries import Query
from graphkb.store.store import Store

_KINDS = ("topic", "codebook", "code", "place", "phrase", "article", "category")
_IN_THE_WIKI = ("article", "category")


def bound(store: Store, query: Query, given: Mapping[str, Any]) -> dict[str, Any]:
    """Return all of a query's parameters. A name may be typed in any case, and one that nothing has is refused."""
    values = query.bind(given)
    if (user := values.get("user")) is not None:
        store.users(user)
    for each in query.parameters:
        # A header says what a parameter names, as in "a topic's name, or an article's title".
        kinds = [kind for kind in _KINDS if kind == each.name or f" {kind}'s " in each.meaning]
        if kinds and each.name in given:
            values[each.name] = _spelled(store, kinds, values[each.name], user)
    return values


def _spelled(store: Store, kinds: list[str], text: str, user: str | None) -> str:
    names = [row["name"] for row in store.graph.read("read/names", text=text, user=user) if row["kind"] in kinds]
    if text in names:
        return text
    if in_wiki := [kind for kind in kinds if kind in _IN_THE_WIKI]:
        names += [row["name"] for row in store.graph.read("read/titles_like", text=_folded(text), kinds=in_wiki)]
    spellings: dict[str, str] = {_folded(name): name for name in reversed(names)}
    if _folded(text) in spellings:
        return spellings[_folded(text)]
    if not in_wiki:
        raise unknown(kinds[0], text, list(dict.fromkeys(names)))
    near = [spellings[each] for each in difflib.get_close_matches(_folded(text), spellings, n=5, cutoff=0.4)]
    hint = f"the nearest are {', '.join(near)}" if near else "no name is like it"
    raise GraphkbError(f"unknown {' or '.join(kinds)} {text!r}; {hint}")


def _folded(name: str) -> str:
    return " ".join(name.replace("_", " ").lower().split())
