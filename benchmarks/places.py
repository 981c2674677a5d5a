"""Visits, roles and modes: accuracy on the real logs, also thinned and perturbed, and speed beside the peers."""

import json
import os
import subprocess
import sys
import tempfile
import warnings
from itertools import product
from pathlib import Path

import numpy as np
import polars as pl
import receivers
from common import arguments, command, fresh_home, show, timed

from graphkb.core.sphere import distances, to_points
from graphkb.core.workers import Workers
from graphkb.demo.tracks import Logger, Stop, offset, record
from graphkb.stages.places.stays import find_stays
from graphkb.stages.places.track import Track
from graphkb.store.frames import by_user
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


def scored(args, tool, truth, found):
    scorer = [sys.executable, args.shared / "tools" / tool, truth, found]
    return json.loads(subprocess.run(scorer, capture_output=True, check=True).stdout)


def modes(args):
    """From the fixes to the legs that `trips` lists, by the shared scorer."""
    with fresh_home() as kb:
        found = kb.home.with_name("found.csv")
        names = ("mobilitynet", "ssi", "helsinki")
        kb.load(*(args.data / f"gps/{name}-points.csv.gz" for name in names))
        for what, name in product(("no map", "rails"), names):
            if what == "rails" and name == "mobilitynet":
                kb.load(*(args.data / f"osm/{each}-rails.osm.pbf" for each in names[1:]))
                continue
            kb.trips().write_csv(found, datetime_format=ISO)
            scores = scored(args, "score_modes.py", args.data / f"gps/{name}-modes.csv", found)
            show(f"{name}, {what}: accuracy; recall", f"{scores['accuracy']}; {scores['recall']}")
            show("  hours of each true mode, by what was found", scores["hours"])


def roles(args):
    """HoWDe's stays as fixes on a grid, as its README says, through `load` and `analyze`."""
    stays = pl.read_csv(
        args.data / "gps/howde-stays.csv.gz", schema_overrides={"user": pl.String}, try_parse_dates=True
    )
    truth = pl.read_csv(args.data / "gps/howde-truth.csv", schema_overrides={"user": pl.String})
    fixes = stays.select(
        "user",
        time=pl.datetime_ranges("start", "end", "10m"),
        lat=1 + 0.018 * (pl.col("place") // 17),
        lon=1 + 0.018 * (pl.col("place") % 17),
        accuracy_m=20,
        utc_offset_min=0,
    ).explode("time")
    with fresh_home() as kb:
        file = kb.home.with_name("fixes.csv")
        fixes.with_columns(pl.col("time") + pl.duration(weeks=2609)).write_csv(file, datetime_format=ISO)
        kb.load(file)
        places, seconds = timed(kb.places)
    show(f"{len(fixes):,} fixes, {len(places):,} places", f"{seconds:.0f} s")
    row, column = (((pl.col(axis) - 1) / 0.018).round().cast(pl.Int64) for axis in ("lat", "lon"))
    found = places.drop_nulls("role").select("user", (17 * row + column).alias("place"), "role")
    for role in ("home", "work"):
        ours, theirs = (set(each.filter(role=role).rows()) for each in (found, truth))
        right = len(ours & theirs)
        scores = right / len(ours), right / len(theirs), 2 * right / (len(ours) + len(theirs))
        show(f"{role}: precision, recall, F1", ", ".join(f"{score:.3f}" for score in scores))
    jobless = set(truth["user"]) - set(truth.filter(role="work")["user"])
    show(
        "people with no work place who get none",
        f"{len(jobless - set(found.filter(role='work')['user']))} of {len(jobless)}",
    )


def journeys(args):
    """Invented people who log journeys alone. It is right to find one place of a role, within 250 m of the truth."""
    people = {f"person{seed}": receivers.person(seed) for seed in range(round(200 * args.scale))}
    with fresh_home() as kb:
        fixes = pl.concat(own.with_columns(user=pl.lit(user)) for user, (own, _) in people.items())
        fixes.write_csv(file := kb.home.with_name("fixes.csv"), datetime_format=ISO)
        kb.load(file)
        places, seconds = timed(kb.places)
    show(f"{len(fixes):,} fixes, {len(places):,} places", f"{seconds:.0f} s")
    for role in ("home", "work"):
        right = 0
        for user, (_, truth) in people.items():
            found = places.filter(user=user, role=role)
            right += (
                len(found) == 1 and distances(to_points(found["lat"], found["lon"]), to_points(*truth[role]))[0] <= 250
            )
        show(f"the right {role}", f"{right / len(people):.3f}")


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
                scores = scored(args, "score_places.py", *files[1:])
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
    logs = (own if own["time"].is_sorted() else own.sort("time") for own in by_user(fixes).values())
    stays = Workers().map_in_threads(lambda own: find_stays(Track.of(own)), logs)
    return sum(map(len, stays))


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
        show("stays and places: trackintel", f"{theirs:.1f} s")
        ours = whole(kb, path)
        show(
            "graphkb, as two commands on a server that has just started",
            f"{ours:.1f} s, {theirs / ours:.1f} times as fast",
        )
        # As the peers are timed: in one process that has done the work before.
        for run in ("first", "second", "third"):
            kb.unload(path)
            ours = timed(lambda: (kb.load(path), kb.analyze("places")))[1]
            show(
                f"graphkb, `load` and `analyze` from Python, {run} run",
                f"{ours:.1f} s, {theirs / ours:.1f} times as fast",
            )
        show("analyze --only trips", command(kb.home, "analyze", "--only", "trips"))


def large(args):
    with fresh_home() as kb:
        path = kb.home.with_name("fixes.csv")
        repeated(args, int(30_000_000 * args.scale), path)
        show("together", f"{whole(kb, path):.0f} s")


def invented_years(days):
    """A fix a minute: home, work, and each evening one of 300 spots, of which a few are favourites."""
    random, home = np.random.default_rng(0), (53.8, -1.55)
    spots, stops, arrived = random.uniform(-6000, 6000, (300, 2)), [], 19_000 * 24
    for midnight in 24 * np.arange(19_000, 19_000 + days):
        evening = offset(*home, *spots[min(random.zipf(1.3), len(spots)) - 1])
        hours = [(home, arrived, midnight + 8), (offset(*home, 2000, 0), midnight + 8.33, midnight + 17)]
        hours.append((evening, midnight + 17.5, midnight + 19))
        stops += [Stop("", *spot, 3600 * start, 3600 * end) for spot, start, end in hours]
        arrived = midnight + 19.5
    return record(stops, Logger(interval_s=60), random).with_columns(user=pl.lit("ada"))


UPDATES = """
import json, sys, time
from pathlib import Path
import psutil
from graphkb import KnowledgeBase

with KnowledgeBase(sys.argv[1]) as kb:
    try:
        kb.db.start()
        (java,) = [each for each in psutil.process_iter(["name", "cwd"])
                   if each.info["name"].startswith("java") and kb.home in Path(each.info["cwd"] or "").parents]
        clocks = lambda: (time.perf_counter(), time.process_time(), sum(java.cpu_times()[:2]))
        for file in sys.argv[2:]:
            before = clocks()
            kb.load(file)
            kb.analyze()
            print(json.dumps([now - then for now, then in zip(clocks(), before)]))
    finally:
        kb.db.stop()
"""
WARMING, TIMED = 7, 5


def one_more_day(args):
    """`load` and `analyze` of day after day, in one process. The median of five days, after seven to warm up."""
    versions = {"this version": sys.executable} | ({"the other": args.against} if args.against else {})
    for years in (1, 3):
        days = round(365 * years * args.scale)
        fixes = invented_years(days + WARMING + TIMED)
        piece = (pl.col("time").dt.date().rle_id().cast(pl.Int64) - days + 1).clip(0)
        with tempfile.TemporaryDirectory(prefix="graphkb-bench-") as folder:
            files = []
            for (number,), rows in fixes.group_by(piece.alias("piece"), maintain_order=True):
                files.append(Path(folder, f"{number}.csv"))
                rows.write_csv(files[-1], datetime_format=ISO)
            for name, python in versions.items():
                line = [python, "-P", "-c", UPDATES, Path(folder, name), *files]
                done = subprocess.run(line, capture_output=True, text=True, check=True)
                times = list(map(json.loads, done.stdout.splitlines()))
                for what, row in ((f"{days} days at once", times[0]), ("one more", np.median(times[-TIMED:], axis=0))):
                    show(f"{name}: {what}", "{:.2f} s; CPU {:.2f} s in Python, {:.2f} s in Java".format(*row))


FIRST_USE = """
import sys, time
import polars as pl
from graphkb.stages.places.stays import find_stays
from graphkb.stages.places.track import Track

track, began = Track.of(pl.read_parquet(sys.argv[1])), time.process_time()
find_stays(track)
print(time.process_time() - began)
"""


def first_use(args):
    """The stays of two invented days, with nothing compiled yet."""
    for name, python in {"this version": sys.executable, "the other": args.against}.items():
        with tempfile.TemporaryDirectory(prefix="graphkb-bench-") as folder:
            invented_years(2).write_parquet(file := Path(folder, "fixes.parquet"))
            if python:
                line, empty = [python, "-P", "-c", FIRST_USE, file], os.environ | {"NUMBA_CACHE_DIR": folder}
                show(name, f"CPU {float(subprocess.check_output(line, env=empty)):.1f} s")


if __name__ == "__main__":
    parts = (accuracy, modes, roles, journeys, study, speed, large, one_more_day, first_use)
    arguments(__doc__, {part.__name__: part for part in parts})
