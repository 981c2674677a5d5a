"""`export`: one document in a chosen format."""

from collections.abc import Sequence

import polars as pl

from graphkb.errors import one_of
from graphkb.export import tables
from graphkb.export.disclosure import Disclosure, profiles
from graphkb.export.rdf import LinkedData, serialise
from graphkb.geodata import geojson
from graphkb.store.store import Store

FORMATS = ("turtle", "jsonld", "nt", "geojson")


def export(store: Store, users: Sequence[str], format: str, base: str | None, shown: Disclosure) -> str:
    one_of("format", format, FORMATS)
    people = profiles(store, users, shown)
    if format == "geojson":
        return geojson(pl.DataFrame([place for person in people for place in person.places], schema=tables.PLACES))
    return serialise(map(LinkedData(store, base).describe, people), format)
