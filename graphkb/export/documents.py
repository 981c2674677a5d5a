"""`export`: one document in a chosen format."""

from collections.abc import Sequence
from importlib import resources

import polars as pl

from graphkb.core.credit import MAP_CREDIT
from graphkb.core.errors import GraphkbError, one_of
from graphkb.export.geodata import geojson
from graphkb.export.linked_data import LinkedData
from graphkb.export.profiles import Profile
from graphkb.export.rdf import serialise
from graphkb.read import tables
from graphkb.store.store import Store

FORMATS = ("turtle", "jsonld", "nt", "geojson")
SCHEMAS = ("vocabulary", "shapes")


def export(store: Store, people: Sequence[Profile], format: str, base: str | None) -> str:
    """Return profiles as one document."""
    if one_of("format", format, FORMATS) != "geojson":
        return serialise(LinkedData(store, base).describe(people), format)
    places = pl.DataFrame([place for person in people for place in person.places], schema=tables.PLACES)
    if places["lat"].has_nulls():
        raise GraphkbError("a pseudonymised export has no positions, so there is no GeoJSON of it")
    return geojson(places, MAP_CREDIT if places["osm"].is_not_null().any() else None)


def schema(name: str) -> str:
    """Return graphkb's own vocabulary or its SHACL shapes, in Turtle."""
    return (
        resources.files("graphkb.export").joinpath(f"{one_of('schema', name, SCHEMAS)}.ttl").read_text(encoding="utf-8")
    )
