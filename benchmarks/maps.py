"""Names from a map: how often they are right, and what a country's extract costs to load."""

import gzip
import json
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

import numpy as np
import osmium
import polars as pl
import psutil
import shapely
from common import arguments, fresh_home, show, timed

from graphkb.demo.tracks import offset
from graphkb.stages.places.venues import REACH_M, Stops, venue_of
from graphkb.store.files import MAP
from graphkb.store.home import Home
from graphkb.store.maps import features_near

# Invented visits that suit each kind: the local hour of arrival, and the length in hours.
VISITS = {"cafe": (10, 0.7), "restaurant": (19, 1.5), "supermarket": (17.5, 0.4), "school": (8, 6), "museum": (14, 2)}
VISITS |= {"park": (15, 1), "place_of_worship": (10, 1.2), "hotel": (21, 11), "pub": (20, 2), "library": (13, 2)}
# Foursquare's categories of places that last, with the kinds that count as right.
LASTING = {
    "Park": "park garden dog_park playground",
    "Theater": "theatre arts_centre",
    "Train Station": "station train_station",
    "Bus Station": "bus_station",
    "Church": "place_of_worship church",
    "Library": "library",
    "Hospital": "hospital",
    "Stadium": "stadium",
    "University": "university college",
    "Department Store": "department_store mall",
    "Post Office": "post_office",
}


def venues(home, cases):
    near = features_near(home, [(np.median(stops.lat), np.median(stops.lon)) for stops in cases], 2 * REACH_M)
    return [venue_of(stops, features) if features else None for stops, features in zip(cases, near, strict=True)]


def around(random, shape, hour, hours, role=None):
    """Five visits, each 10 m off at random, beside an error of 8 m that all share."""
    spot = shapely.point_on_surface(shape)
    errors = random.normal(0, 10, (5, 2)) + random.normal(0, 8, 2)
    lat, lon = np.array([offset(spot.y, spot.x, *each) for each in errors]).T
    return Stops(lat, lon, hour + random.normal(0, 0.5, 5), hours * random.uniform(0.8, 1.2, 5), role)


def verdict(found, true):
    if not (found and found["name"]):
        return "no name"
    if found["name"] == true["name"]:
        return "right"
    return "what holds it" if found["shape"].intersects(shapely.from_wkb(true["shape"]).centroid) else "wrong"


def shares(verdicts):
    counts = Counter(verdicts)
    return f"{counts.total():,}: " + ", ".join(
        f"{name} {count / counts.total():.0%}" for name, count in sorted(counts.items())
    )


def names(args):
    """Invented visits to real venues and homes, and real check-ins."""
    random = np.random.default_rng(0)
    with fresh_home() as kb:
        home = Home(kb.home)
        for extract in sorted(args.data.glob("osm/*.pbf")):
            before = set(home.files(MAP))
            kb.load(extract)
            rows = pl.read_parquet(list(set(home.files(MAP)) - before))
            true = rows.filter(pl.col("kind").is_in(list(VISITS)), pl.col("name").is_not_null()).to_dicts()
            found = venues(
                home, [around(random, shapely.from_wkb(each["shape"]), *VISITS[each["kind"]]) for each in true]
            )
            show(f"{extract.name}, venues", shares(map(verdict, found, true)))
            flats = rows.filter(pl.col("building").is_in(["apartments", "residential", "house"]))["shape"][:500]
            found = venues(home, [around(random, shapely.from_wkb(each), 19, 13, "home") for each in flats])
            show(f"{extract.name}, homes", shares("a venue" if each else "none" for each in found))
        with gzip.open(args.data / "posts/checkins_nyc.jsonl.gz", "rt") as lines:
            checkins = pl.DataFrame(map(json.loads, lines))
        mapped = pl.col("lat").is_between(40.736, 40.759) & pl.col("lon").is_between(-74.014, -73.963)
        groups = checkins.filter(mapped, pl.col("category").is_in(list(LASTING))).partition_by("venue")
        hours = pl.col("time").str.to_datetime(time_zone="UTC").dt.convert_time_zone("America/New_York").dt.hour()
        cases = [Stops(*each.select("lat", "lon", hours).to_numpy().T, np.zeros(len(each)), None) for each in groups]
        kinds = [each and each["kind"] for each in venues(home, cases)]
        right = [LASTING[each["category"][0]].split() for each in groups]
        verdicts = (
            "none" if not kind else "right" if kind in each else "wrong"
            for kind, each in zip(kinds, right, strict=True)
        )
        show("kinds at Foursquare's lasting venues in Midtown", shares(verdicts))


def write_country(path, ways):
    """An invented extract with a country's proportions: nine nodes for each way, and three ways in four a building."""
    step, random = 100_000, np.random.default_rng(0)
    corners = np.array([(0, 0), (1, 0), (1, 1), (0, 1), (2, 2), (3, 3), (4, 5), (5, 6), (6, 8)]) * 1.5e-4
    with osmium.SimpleWriter(path) as writer, tempfile.TemporaryDirectory(dir=path.parent) as folder:

        def write(rows, line):
            edit = pl.lit(pl.Series(random.integers(1.2e12, 1.7e12, len(rows) // 9 + 1).repeat(9)[: len(rows)]))
            stamp = edit.cast(pl.Datetime("ms")).dt.to_string("%Y-%m-%dT%H:%M:%SZ")
            rows.with_columns(stamp=stamp).select(line).write_csv(
                part := Path(folder, "part.opl"), include_header=False, quote_style="never"
            )
            osmium.apply(part, writer)

        for first in range(0, ways, step):
            towns = random.uniform((6, 46), (14, 52), (step // 200, 1, 1, 2))
            spots = (towns + random.normal(0, 0.005, (step // 200, 200, 1, 2)) + corners).reshape(-1, 2)
            spots += random.normal(0, 2e-5, spots.shape)
            nodes = pl.DataFrame(spots.round(7), ["x", "y"]).with_columns(
                id=(pl.int_range(pl.len()) + 9 * first + 1) * 50
            )
            tags = (
                pl.when(pl.col("id") % 9000 == 0)
                .then(pl.format("amenity=cafe,name=Cafe{}", "id"))
                .otherwise(pl.lit(""))
            )
            write(nodes, pl.format("n{} v1 t{} T{} x{} y{}", "id", "stamp", tags, "x", "y"))
        for first in range(0, ways, step):
            id = pl.col("id")
            node = [(9 * id + corner + 1) * 50 for corner in range(9)]
            house = pl.format("Tbuilding=yes,addr:housenumber={} Nn{},n{},n{},n{},n{}", id % 200, *node[:4], node[0])
            street = pl.format("Thighway=residential,name=Street{} Nn{},n{},n{},n{},n{}", id, *node[4:])
            line = pl.format("w{} v1 t{} {}", id + 1, "stamp", pl.when(id % 4 > 0).then(house).otherwise(street))
            write(pl.DataFrame({"id": np.arange(first, first + step)}), line)


def country(args):
    with fresh_home() as kb:
        kb.db.start()
        path = kb.home.with_name("country.osm.pbf")
        write_country(path, int(190 * args.scale) * 100_000)
        began, own, resident = time.perf_counter(), 0, 0
        loading = psutil.Popen(
            [sys.executable, "-m", "graphkb", "--home", kb.home, "load", path], stderr=subprocess.DEVNULL
        )
        while loading.poll() is None:
            memory = loading.memory_info()
            # The nodes' positions lie in a mapped file, which the system keeps in memory only while it has room.
            own, resident = max(own, memory.rss - getattr(memory, "shared", 0)), max(resident, memory.rss)
            time.sleep(0.25)
        show(f"{path.stat().st_size / 1e9:.2f} GB: time", f"{time.perf_counter() - began:.0f} s")
        show("memory; with the mapped file", f"{own / 1e9:.2f} GB; {resident / 1e9:.2f} GB")
        show("stored", f"{Home(kb.home).files(MAP)[0].stat().st_size / 1e9:.2f} GB")
        spots = pl.read_parquet(Home(kb.home).files(MAP)[0], columns=["south", "west"]).sample(500, seed=0).rows()
        show("looking up 500 places", f"{timed(lambda: features_near(Home(kb.home), spots, 2 * REACH_M))[1]:.2f} s")


if __name__ == "__main__":
    arguments(__doc__, {"names": names, "country": country})
