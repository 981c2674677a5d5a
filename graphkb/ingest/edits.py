"""`query --write`: an analyst's own change to the graph, after which the results that it bears on are out of date."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from graphkb.store.fingerprints import settle
from graphkb.store.records import FINGERPRINTED, WIKI, WIKI_TABLES, RecordKind
from graphkb.store.store import Store

_UNNAMED_CHANGE = re.compile(
    r"(?i)\bDELETE\b|\+=|\$\(|\]\s*=|\bREMOVE\s+\w+\s*\[|(\bSET|,)\s*`?\w+`?\s*=|\bCALL\s+\w+\.|\\u"
)
"""Ways to change a node without naming its label or the property."""


@contextmanager
def editing(store: Store, query: str) -> Iterator[None]:
    """Hold the write lock while a query runs, and then read again every kind of record that it may have changed."""
    kinds = [kind.name for kind in FINGERPRINTED if _may_change(query, kind)]
    with store.writing("query --write"):
        settle(store)
        store.graph.write("store/fingerprints/edited", kinds=kinds)
        try:
            yield
        finally:
            # A query that commits as it goes may have changed much before it failed.
            settle(store)


def _may_change(query: str, kind: RecordKind) -> bool:
    """Reading a large wiki again takes minutes, so it is left out where the query cannot have touched it."""
    parts = (kind, *WIKI_TABLES) if kind is WIKI else (kind,)
    labels = {name for each in parts for name in (each.label, each.link, *each.marks)}
    # The wiki's name is part of its version anyway, and users have a `name` too.
    properties = {name for each in parts for name in each.types if (each, name) != (WIKI, WIKI.identity)}
    changed = re.findall(r"\.\W*?(\w+)" if re.search(r"(?i)\bREMOVE\b", query) else r"\.\W*?(\w+)`?\s*[=/]", query)
    return bool(
        _UNNAMED_CHANGE.search(query)
        or labels.intersection(re.findall(r"\w+", query))
        or properties.intersection(changed)
    )
