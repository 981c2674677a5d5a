"""How fast a large Records.json, GeoLife's layout, and posts, load."""

import json
from contextlib import ExitStack

import numpy as np
import polars as pl
from common import arguments, command, fresh_home, show, size_gb, timed

from graphkb_loaders.archives import find_sources
from graphkb_loaders.base import Options
from graphkb_loaders.registry import detect


def write_records(path, size):
    """Indented as Takeout writes it, with an activity report in every fourth record. Returns the number of fixes."""
    random = np.random.default_rng(0)
    plain = {
        "latitudeE7": "LAT",
        "longitudeE7": "LON",
        "accuracy": 14,
        "source": "WIFI",
        "deviceTag": -123456789,
        "timestamp": "TIME",
    }
    guesses = [{"type": kind, "confidence": 25} for kind in ("STILL", "ON_FOOT", "IN_VEHICLE", "UNKNOWN")]
    busy = plain | {"activity": [{"activity": guesses, "timestamp": "2020-01-01T00:00:00.000Z"}]}
    shapes = [
        json.dumps(shape, indent=2)
        .replace("\n", "\n  ")
        .replace('"LAT"', "%d")
        .replace('"LON"', "%d")
        .replace("TIME", "%sZ")
        for shape in (plain, plain, plain, busy)
    ]
    count = 0
    with path.open("w", encoding="utf-8") as file:
        file.write('{\n  "locations": [')
        while file.tell() < size:
            times = np.datetime64("2012-01-01", "ms") + (count + np.arange(100_000)) * 50_123
            positions = random.integers(0, 200_000, (100_000, 2)) + np.array([460_000_000, 132_000_000])
            rows = zip(positions.tolist(), np.datetime_as_string(times).tolist(), strict=True)
            file.write(
                (", " if count else "")
                + ", ".join(shapes[row % 4] % (*where, time) for row, (where, time) in enumerate(rows))
            )
            count += 100_000
        file.write("]\n}")
    return count


def records(args):
    with fresh_home() as kb:
        kb.db.start()
        path = kb.home.with_name("Records.json")
        count = write_records(path, 2e9 * args.scale)
        measured = command(kb.home, "load", path)
        show(
            f"{path.stat().st_size / 1e9:.1f} GB, {count:,} fixes",
            f"{measured}; {count / measured.seconds:,.0f} a second",
        )


def write_geolife(folder, size):
    """As the real set: a hundred files a person, of very unequal size, with 1,300 fixes on average."""
    random, count, files = np.random.default_rng(0), 0, 0
    header = (
        "Geolife trajectory\r\nWGS 84\r\nAltitude is in Feet\r\nReserved 3\r\n0,2,255,My Track,0,0,2,8421376\r\n0\r\n"
    )
    while count < size:
        fixes = int(np.clip(random.lognormal(6.4, 1.25), 3, 15_000))
        seconds = 1_200_000_000 + files % 100 * 100_000 + np.cumsum(random.integers(1, 6, fixes))
        lat, lon = (np.array([39.9, 116.3]) + np.cumsum(random.normal(0, 5e-5, (fixes, 2)), axis=0)).round(6).T
        time = pl.Series(seconds * 1000).cast(pl.Datetime("ms"))
        columns = {"lat": lat, "lon": lon, "zero": 0, "feet": random.integers(0, 500, fixes)}
        columns |= {"days": (seconds / 86_400 + 25_569).round(10), "date": time.dt.date(), "time": time.dt.time()}
        file = folder / f"Data/{files // 100:03}/Trajectory/{time[0]:%Y%m%d%H%M%S}.plt"
        file.parent.mkdir(parents=True, exist_ok=True)
        rows = pl.DataFrame(columns).write_csv(include_header=False, line_terminator="\r\n", time_format="%H:%M:%S")
        file.write_bytes((header + rows).encode())
        count, files = count + fixes, files + 1
    return count, files


def read_all(folder):
    count = 0
    with ExitStack() as stack:
        for source in find_sources(folder, stack).sources:
            count += sum(len(batch.rows) for batch in detect(source, Options()).batches())
            source.forget_head()
    return count


def geolife(args):
    with fresh_home() as kb:
        kb.db.start()
        folder = kb.home.with_name("GeoLife")
        count, files = write_geolife(folder, 7_500_000 * args.scale)
        read_all(next(folder.rglob("*.plt")))
        found, seconds = timed(lambda: read_all(folder))
        show(
            f"reading {size_gb(folder)} GB, {files:,} files, {found:,} fixes",
            f"{seconds:.2f} s; {found / seconds:,.0f} a second",
        )
        measured = command(kb.home, "load", folder)
        show("`load`, which also stores them", f"{measured}; {count / measured.seconds:,.0f} a second")


def posts(args):
    with fresh_home() as kb:
        kb.db.start()
        measured = command(kb.home, "load", args.data / "posts/timelines.jsonl.gz", "--format", "json")
        count = json.loads(measured.output)[0]["added"]
        show(f"{count:,} posts", f"{measured}; {count / measured.seconds:,.0f} a second")


if __name__ == "__main__":
    arguments(__doc__, {"records": records, "geolife": geolife, "posts": posts})
