"""Visits and places: accuracy on the real logs, also thinned and perturbed, and speed beside the peers."""

import json
import subprocess
import sys
import warnings
from pathlib import Path

import numpy as np
import polars as pl
from common import arguments, command, fresh_home, show, timed

from graphkb.stages.places.stays import find_stays
from graphkb.stages.places.track import Track
from graphkb_loaders.base import Options
from graphkb_loaders.registry import detect
from graphkb_loaders.sources import Source

ISO = "%Y-%m-%dT%H:%M:%SZ"


def log(args, name):
    types = {"user": pl.String, "accuracy": pl.Float64}
    return pl.read_csv(args.data / f"gps/{name}-points.csv.gz", schema_overrides=types, try_parse_dates=True)


def thinned(fixes, seconds):
    return fixes.filter((pl.col("time").dt.epoch("s") // seconds).is_first_distinct().over("user"))


def variations(fixes):
    random = np.random.default_rng(0)
    size = len(fixes)
    yield "as recorded", fixes
    for minutes in (1, 5, 10):
        yield f"a fix every {minutes} min", thinned(fixes, 60 * minutes)
    yield (
        "20 m of added noise",
        fixes.with_columns(pl.col(axis) + random.normal(0, 20 / 111_000, size) for axis in ("lat", "lon")),
    )
    jumps = (random.random(size) < 0.01) * random.choice([-1, 1], size) * random.uniform(0.01, 0.05, size)
    yield "1% of fixes jump 1 to 5 km", fixes.with_columns(pl.col("lat") + jumps)
    yield "one 5-minute stretch in 10 cut out", fixes.filter(pl.col("time").dt.epoch("s") // 300 % 10 != 3)
    yield "no accuracy column", fixes.drop("accuracy")


def accuracy(args):
    """Visit F1 / place F1, by the shared scorer."""
    for name in ("mobilitynet", "ssi"):
        truth = pl.read_csv(args.data / f"gps/{name}-truth.csv", infer_schema=False)
        with fresh_home() as kb:
            files = [kb.home.with_name(each) for each in ("fixes.csv", "truth.csv", "found.csv")]
            for number, (what, fixes) in enumerate(variations(log(args, name))):
                own = pl.col("user") + f"/{number}"
                fixes.with_columns(own).write_csv(files[0], datetime_format=ISO)
                truth.with_columns(own).write_csv(files[1])
                kb.load(files[0])
                kb.visits().filter(pl.col("user").str.ends_with(f"/{number}")).write_csv(files[2], datetime_format=ISO)
                scorer = [sys.executable, args.shared / "tools/score_places.py", *files[1:]]
                scores = json.loads(subprocess.run(scorer, capture_output=True, check=True).stdout)
                show(f"{name}, {what}", f"{scores['visit_f1']:.3f} / {scores['place_f1']:.3f}")


def study(args):
    with fresh_home() as kb:
        kb.load(args.data / "gps/mobilitynet-points.csv.gz")
        plot = Path(__file__).parent.parent / "docs/images/study-places.png"
        scores = kb.study.places(args.data / "gps/mobilitynet-truth.csv", plot)
    print(scores.summary.write_csv(), scores.details["wilcoxon"].write_csv(), sep="\n")


def repeated(args, size, path):
    """The real logs again and again, under other users and dates."""
    once = pl.concat([log(args, "mobilitynet"), log(args, "ssi")])
    with path.open("wb") as file:
        for copy in range(-(-size // len(once))):
            part = once.head(size - copy * len(once)).with_columns(
                pl.col("user") + f"-{copy}", pl.col("time") + pl.duration(days=copy)
            )
            part.write_csv(file, datetime_format=ISO, include_header=copy == 0)


def our_stays(path):
    fixes = pl.concat(batch.rows for batch in detect(Source.of(path), Options()).batches())
    return sum(len(find_stays(Track.of(own.sort("time")))) for own in fixes.partition_by("user"))


def fastmob_stays(path):
    from fastmob.preprocessing import stay_locations

    fixes = pl.read_csv(path, try_parse_dates=True, schema_overrides={"accuracy": pl.Float64}).rename(
        {"user": "uid", "time": "datetime", "lon": "lng"}
    )
    return len(stay_locations(fixes, minutes_for_a_stop=10, spatial_radius_km=0.2))


def trackintel_stays(path):
    import trackintel

    columns = {"user": "user_id", "time": "tracked_at", "lat": "latitude", "lon": "longitude"}
    fixes = trackintel.read_positionfixes_csv(path, columns=columns, index_col=None, crs="EPSG:4326")
    return fixes.generate_staypoints(dist_threshold=200, time_threshold=10, gap_threshold=1440)[1]


def whole(kb, path):
    kb.db.start()
    loaded, analysed = command(kb.home, "load", path), command(kb.home, "analyze", "--only", "places")
    show("load", loaded)
    show("analyze --only places", analysed)
    return loaded.seconds + analysed.seconds


def speed(args):
    warnings.simplefilter("ignore")
    with fresh_home() as kb:
        small, path = kb.home.with_name("small.csv"), kb.home.with_name("fixes.csv")
        repeated(args, 20_000, small)
        repeated(args, int(3_000_000 * args.scale), path)
        seconds = {}
        for name, stays in (("graphkb", our_stays), ("fastmob", fastmob_stays), ("trackintel", trackintel_stays)):
            stays(small)
            runs = [timed(lambda stays=stays: stays(path)) for _ in range(1 if name == "trackintel" else 3)]
            found, seconds[name] = min(runs, key=lambda run: run[1])
            show(
                f"reading and stays: {name}",
                f"{seconds[name]:.2f} s, {seconds[name] / seconds['graphkb']:.1f} times ours",
            )
        theirs = seconds["trackintel"] + timed(lambda: found.generate_locations(epsilon=200, num_samples=1))[1]
        ours = whole(kb, path)
        show(
            "into Neo4j with places; trackintel's stays and places; ratio",
            f"{ours:.1f} s; {theirs:.1f} s; {theirs / ours:.1f}",
        )


def large(args):
    with fresh_home() as kb:
        path = kb.home.with_name("fixes.csv")
        repeated(args, int(30_000_000 * args.scale), path)
        show("together", f"{whole(kb, path):.0f} s")


if __name__ == "__main__":
    arguments(__doc__, {"accuracy": accuracy, "study": study, "speed": speed, "large": large})
