import csv
import json
import subprocess
import sys

from helpers import column, commute, fixes_csv, logged

from graphkb.core.settings import PLACE_METHODS
from graphkb.demo.cohort import iso


def test_every_method_is_studied_and_ratings_are_scored(kb, write, cli, tmp_path):
    stops = commute(3)
    kb.load(write("f.csv", fixes_csv(logged(stops, interval_s=120))))
    truth = write(
        "t.jsonl",
        [
            {
                "user": "ada",
                "start": iso(stop.start),
                "end": iso(stop.end),
                "lat": stop.lat,
                "lon": stop.lon,
                "place": stop.place,
            }
            for stop in stops
        ],
    )
    scores = kb.study.places(truth, tmp_path / "p.png")
    assert scores.summary["method"].to_list() == list(PLACE_METHODS)
    assert scores.summary.select("visit_f1", "place_f1", "rating").row(0) == (1, 1, 5)
    assert scores.summary.filter(method="S")["place_precision"].item() < 0.5
    assert 0 < scores.details["wilcoxon"]["S"][0] <= 1
    assert column(kb, "RETURN COUNT { (:Visit|Footprint) }") == [0]
    sheet = tmp_path / "sheet.csv"
    cli(kb, "evaluate", "places", "--sample", 9, "--out", sheet)
    rows = list(csv.DictReader(sheet.read_text(encoding="utf-8-sig").splitlines()))
    rated = [row | {"grade": grade} for row, grade in zip(rows, ("1", "0"), strict=True)] + [
        {"user": "ada", "lat": 1, "lon": 1, "grade": 1}
    ]
    assert kb.evaluate.places(write("rated.jsonl", rated)).summary.select("place_precision", "place_recall").row(0) == (
        0.5,
        0.5,
    )


def test_real_logs_score_as_the_shared_scorer_says(kb, shared, cli, write):
    truth = shared / "data/gps/mobilitynet-truth.csv"
    kb.load(shared / "data/gps/mobilitynet-points.csv.gz")
    found = write("found.csv", cli(kb, "visits", "--format", "csv").out)
    theirs = json.loads(
        subprocess.run(
            [sys.executable, shared / "tools/score_places.py", truth, found], capture_output=True, check=True
        ).stdout
    )
    ours = kb.evaluate.places(truth).summary.row(0, named=True)
    assert (ours["visit_f1"], ours["place_f1"]) == (theirs["visit_f1"], theirs["place_f1"])
    assert min(ours["visit_f1"], ours["place_f1"]) >= 0.86
