"""How fast a large Records.json, and posts, load."""

import json

import numpy as np
from common import arguments, command, fresh_home, show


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


def posts(args):
    with fresh_home() as kb:
        kb.db.start()
        measured = command(kb.home, "load", args.data / "posts/timelines.jsonl.gz", "--format", "json")
        count = json.loads(measured.output)[0]["added"]
        show(f"{count:,} posts", f"{measured}; {count / measured.seconds:,.0f} a second")


if __name__ == "__main__":
    arguments(__doc__, {"records": records, "posts": posts})
