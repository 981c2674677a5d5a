"""OpenStreetMap extracts by region, from Geofabrik. The server learns only of a region that the user has named."""

import hashlib
import json
import os
import re
from contextlib import suppress
from pathlib import Path

import polars as pl
import requests
import shapely

from graphkb.core.downloads import patient_session
from graphkb.core.errors import GraphkbError, unknown
from graphkb.core.paths import cache_folder
from graphkb.core.progress import Reporter
from graphkb.core.types import Row
from graphkb.ingest.fetch.download import NotFound, Refused, download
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
    return fetch_extract(found[0]["urls"]["pbf"], folder / f"{_plain(found[0]['id'])}.osm.pbf", store.reporter)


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


def fetch_extract(latest: str, file: Path, reporter: Reporter) -> Path:
    """Download the extract that `latest` leads to, or go on with the one that was begun. They are renewed daily."""
    begun = file.with_name(f".{file.name}.address")
    if begun.exists():
        try:
            return _verified([begun.read_text(encoding="utf-8")], file, begun, reporter)
        except (NotFound, Refused):
            begun.unlink()
    dated = latest
    # The download says what is wrong with a server that does not answer.
    with suppress(requests.RequestException), patient_session(reporter) as session:
        dated = session.head(latest, allow_redirects=True, timeout=60).url
    if dated != latest:
        begun.write_text(dated, encoding="utf-8")
    return _verified(list(dict.fromkeys([dated, latest])), file, begun, reporter)


def _verified(addresses: list[str], file: Path, begun: Path, reporter: Reporter) -> Path:
    """The sum comes first, from the first address that has one, since it may be renewed during a long download."""
    listed = None
    for address in addresses:
        with suppress(NotFound, Refused):
            listed = listed or download(f"{address}.md5", file.with_suffix(".md5"), reporter, 10_000).read_bytes()
    download(addresses[0], file, reporter)
    begun.unlink(missing_ok=True)
    with file.open("rb") as stream:
        digest = hashlib.file_digest(stream, lambda: hashlib.md5(usedforsecurity=False)).hexdigest()
    if listed is not None and digest.encode() not in listed:
        file.unlink()
        raise GraphkbError(f"{addresses[0]} does not match its checksum, perhaps as it was being renewed; run it again")
    return file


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
