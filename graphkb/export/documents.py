"""`export`: one document in a chosen format."""

from collections.abc import Sequence

from graphkb.errors import one_of
from graphkb.export.disclosure import Disclosure, profiles
from graphkb.export.rdf import LinkedData, serialise
from graphkb.store.store import Store

FORMATS = ("turtle", "jsonld", "nt")


def export(store: Store, users: Sequence[str], format: str, base: str | None, shown: Disclosure) -> str:
    one_of("format", format, FORMATS)
    return serialise(map(LinkedData(store, base).describe, profiles(store, users, shown)), format)
