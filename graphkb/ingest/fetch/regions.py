"""OpenStreetMap extracts by region, from Geofabrik. The server learns only of a region that the user has named."""

import hashlib
import json
import os
import re
from pathlib import Path

import polars as pl
import shapely

from graphkb.core.errors import GraphkbError, unknown
from graphkb.core.paths import cache_folder
from graphkb.core.types import Row
from graphkb.ingest.fetch.download import NotFound, download
from graphkb.store.fixes import read_fixes
from graphkb.store.store import Store

MAPS = "https://download.geofabrik.de"
_MOST_INDEX_BYTES = 100_000_000


def fetch_region(store: Store, region: str | None, base: str | None) -> Path:
    """Download a region's extract. With no region, raise an error that lists those which cover the home's fixes."""
    folder = cache_folder() / "maps"
    folder.mkdir(parents=True, exist_ok=True)
    regions = _regions(store, base or os.environ.get("GRAPHKB_MAPS_URL") or MAPS, folder)
    if region is None:
        raise GraphkbError(_advice(store, regions))
    wanted = _plain(region)
    found = [each for each in regions if wanted == _plain(each["id"])]
    found = found or [each for each in regions if wanted == _plain(each["name"])]
    if len(found) != 1:
        raise unknown("region", region, [each["id"] for each in found or regions])
    address = found[0]["urls"]["pbf"]
    file = download(address, folder / f"{_plain(found[0]['id'])}.osm.pbf", store.reporter)
    _verify(store, file, address)
    return file


def _plain(name: str) -> str:
    return re.sub(r"[\W_]+", "-", name.casefold()).strip("-")


def _regions(store: Store, base: str, folder: Path) -> list[Row]:
    """The index is the same for everyone, so asking for it tells nothing."""
    address = f"{base.rstrip('/')}/index-v1.json"
    index = download(address, folder / "index.json", store.reporter, _MOST_INDEX_BYTES)
    try:
        features = json.loads(index.read_bytes())["features"]
        return [
            each["properties"] | {"outline": each["geometry"]}
            for each in features
            if "pbf" in each["properties"]["urls"]
        ]
    except (ValueError, KeyError, TypeError) as error:
        raise GraphkbError(f"{address} is not an index of regions") from error


def _verify(store: Store, file: Path, address: str) -> None:
    try:
        listed = download(f"{address}.md5", file.with_suffix(".md5"), store.reporter, 10_000).read_bytes()
    except NotFound:
        return
    with file.open("rb") as stream:
        digest = hashlib.file_digest(stream, lambda: hashlib.md5(usedforsecurity=False)).hexdigest()
    if digest.encode() not in listed:
        file.unlink()
        raise GraphkbError(f"{address} does not match its checksum, perhaps as it was being renewed; run it again")


def _advice(store: Store, regions: list[Row]) -> str:
    """The smallest regions that hold the most fixes. This is worked out here, and sent nowhere."""
    outlines = [shapely.geometry.shape(each["outline"]) for each in regions]
    index, counts = shapely.STRtree(outlines), dict[str, int]()
    for user in store.users() if store.home.exists else ():
        spots = read_fixes(store.home, user, ["lon", "lat"]).select(pl.all().round(2)).unique().to_numpy()
        pairs = index.query(shapely.points(spots), "intersects").T.tolist()
        smallest = dict(sorted(pairs, key=lambda pair: -outlines[pair[1]].area))
        for row in smallest.values():
            counts[regions[row]["id"]] = counts.get(regions[row]["id"], 0) + 1
    best = sorted(counts, key=lambda id: (-counts[id], id))[:5]
    covering = f"Most of the stored fixes lie in {', '.join(best)}. " if best else ""
    return (
        f"name a region, as in `fetch osm --region {best[0] if best else 'liechtenstein'}`. {covering}"
        "The server learns which region you ask for, so a whole country tells it less"
    )
