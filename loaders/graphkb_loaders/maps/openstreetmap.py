"""An OpenStreetMap extract, as PBF or XML: its venues, buildings, streets, rails, ferry routes and waters."""

import re
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import polars as pl

from graphkb_loaders.base import InputError, Options
from graphkb_loaders.batches import SCHEMAS, Batch
from graphkb_loaders.chunks import in_chunks
from graphkb_loaders.sources import Source

_KEYS = (
    *("amenity", "shop", "tourism", "leisure", "office", "craft"),
    *("club", "aeroway", "railway", "healthcare", "historic"),
)
"""The first of these that a feature has gives its kind."""
_ONLY = {"aeroway": {"aerodrome", "terminal"}, "railway": {"station", "halt", "tram_stop"}}
_NO_DESTINATIONS = {
    *("no", "vacant", "parking", "parking_space", "parking_entrance", "bicycle_parking", "motorcycle_parking"),
    *("bicycle_rental", "car_sharing", "taxi", "waste_disposal", "waste_basket", "recycling", "bench", "shelter"),
    *("toilets", "atm", "vending_machine", "post_box", "parcel_locker", "telephone", "drinking_water", "fountain"),
    *("clock", "grit_bin", "hunting_stand", "information", "artwork", "memorial", "boundary_stone", "wayside_cross"),
    *("wayside_shrine", "picnic_table", "outdoor_seating", "district"),
}
_ONLY_IF_NAMED = frozenset(["garden", "swimming_pool"])
_TELLING_BUILDINGS: dict[str | None, str] = {
    **dict.fromkeys(["church", "chapel", "cathedral", "mosque", "synagogue", "temple"], "place_of_worship"),
    **{kind: kind for kind in ("school", "kindergarten", "college", "university", "hospital", "hotel", "office")},
    **{kind: kind for kind in ("supermarket", "stadium", "sports_centre", "museum", "library")},
    "train_station": "station",
}
STREET = "highway"
"""The `key` of a street, whose `kind` is its class."""
WAY = "way"
"""The `key` of what tells a mode of travel, with one of these kinds."""
RAILS, TUNNEL, FERRY, WATER = "rails", "tunnel", "ferry", "water"
_RAILWAYS = {"rail", "tram", "subway", "light_rail", "narrow_gauge", "monorail", "funicular"}
_BATCH_ROWS = 100_000
_PBF = "\n\tOSMHeader"


def detect(source: Source) -> bool:
    """Say whether this is an extract."""
    return _PBF in source.head[:20] or bool(re.match(r"\s*(<\?xml[^>]*>\s*)?<osm\s", source.head))


def read(source: Source, options: Options) -> Iterator[Batch]:
    """Yield the features, each with its shape as WKB and the bounds of that."""
    import shapely

    for rows in in_chunks(_features(source, options), _BATCH_ROWS):
        names = list(SCHEMAS["map"])
        frame = pl.DataFrame(rows, dict.fromkeys(names[:6], pl.String), orient="row")
        frame = frame.with_columns(pl.col("shape").str.decode("hex"))
        bounds = shapely.bounds(shapely.from_wkb(frame["shape"].to_numpy()))
        yield Batch("map", frame.hstack(pl.DataFrame(bounds, names[6:], orient="row")))


def _features(source: Source, options: Options) -> Iterator[tuple[str | None, ...]]:
    import osmium

    with tempfile.TemporaryDirectory(dir=options.scratch) as folder:
        # Osmium reads twice, and only from a file on disk whose name tells its format.
        file = Path(folder, "map.osm.pbf" if _PBF in source.head[:20] else "map.osm")
        with source.binary() as stream, file.open("wb") as copy:
            shutil.copyfileobj(stream, copy, 1 << 20)
        wanted, factory = osmium.filter.KeyFilter(*_KEYS, "building", "natural"), osmium.geom.WKBFactory()
        with_lines = osmium.filter.KeyFilter(*_KEYS, "building", "natural", STREET, "route")
        # The nodes' positions go into a file, since a country has hundreds of millions.
        extract = osmium.FileProcessor(file).with_locations(f"sparse_file_array,{Path(folder, 'nodes')}")
        try:
            for each in extract.with_areas(wanted).with_filter(with_lines):
                if isinstance(each, osmium.osm.Way):
                    for id, name, key, kind in _lines(each):
                        if shape := _shape(each, factory):
                            yield id, name, key, kind, None, shape
                elif (
                    isinstance(each, osmium.osm.Area)
                    and each.tags.get("natural") == WATER
                    and (shape := _shape(each, factory))
                ):
                    yield f"{WATER}/{each.id}", None, WAY, WATER, None, shape
                # A filter could drop these, but osmium holds its areas back until another object has passed.
                if not isinstance(each, osmium.osm.Node | osmium.osm.Area):
                    continue
                if (described := _described(each)) and (shape := _shape(each, factory)):
                    yield _id(each), *described, shape
        except (RuntimeError, ValueError) as error:
            raise InputError(f"the map is cut short or damaged ({error}); download it again") from error
        finally:
            del extract


def _lines(way: Any) -> Iterator[tuple[str, str | None, str, str]]:
    """The id, name, key and kind of each thing that a way is. A street may also be a tram's line."""
    tags = way.tags
    if STREET in tags:
        yield f"street/{way.id}", tags.get("name"), STREET, tags[STREET]
    if tags.get("railway") in _RAILWAYS:
        yield f"{RAILS}/{way.id}", None, WAY, RAILS if tags.get("tunnel", "no") == "no" else TUNNEL
    if tags.get("route") == FERRY:
        yield f"{FERRY}/{way.id}", None, WAY, FERRY


def _described(feature: Any) -> tuple[str | None, str, str | None, str | None] | None:
    """The name, the key and value that give the kind, and the type of building; or None if it is of no use."""
    tags, is_point = feature.tags, feature.is_node()
    name = tags.get("name") or tags.get("brand")
    building = None if is_point or tags.get("building") == "no" else tags.get("building")
    # What lies under the street holds nobody who stands on it.
    if not is_point and (tags.get("layer", "").startswith("-") or tags.get("location") == "underground"):
        return None
    for key in _KEYS:
        if key not in tags:
            continue
        kind = tags[key].partition(";")[0].strip()
        if kind in _NO_DESTINATIONS or kind not in _ONLY.get(key, (kind,)):
            continue
        # Being a sight says less than being a park or a station.
        if kind == "attraction" and ("leisure" in tags or building in _TELLING_BUILDINGS):
            continue
        if name or not (kind in _ONLY_IF_NAMED or (is_point and key != "shop")):
            return name, key, key if kind == "yes" else kind, building
    return (name, "building", _TELLING_BUILDINGS.get(building), building) if building else None


def _shape(feature: Any, factory: Any) -> str | None:
    """Extracts are cut at their edge, so some outlines are broken."""
    from osmium import InvalidLocationError

    try:
        if feature.is_way():
            return str(factory.create_linestring(feature))
        return str(factory.create_point(feature) if feature.is_node() else factory.create_multipolygon(feature))
    except (RuntimeError, InvalidLocationError):
        return None


def _id(feature: Any) -> str:
    if feature.is_node():
        return f"node/{feature.id}"
    return f"{'way' if feature.from_way() else 'relation'}/{feature.orig_id()}"
