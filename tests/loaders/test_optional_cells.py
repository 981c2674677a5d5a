"""Cells with units, and optional cells that cannot be read."""

import pytest
from helpers import read

from graphkb_loaders.base import Options
from graphkb_loaders.registry import detect
from graphkb_loaders.sources import Source

WHEN = "2025-03-01T10:00:00Z"


def notes_on(path):
    return [note for batch in detect(Source.of(path), Options()).batches() for note in batch.notes]


@pytest.mark.parametrize(
    ("heading", "field", "cells"),
    [
        ("accuracy", "accuracy_m", {"12.5 m": 12.5, "±8m": 8, "1,2 km": 1200, "50 FT": 15.24, "1,250 metres": 1250}),
        ("accuracy", "accuracy_m", {"7": 7, "1e2": 100, "1\u202f250,5\u00a0m": 1250.5, "-1": None, "NA": None}),
        ("Accuracy (ft)", "accuracy_m", {"100": 30.48, "100 m": 100}),
        ("speed", "speed_m_s", {"36 km/h": 10, "3,6kph": 1, "10 mph": 4.47, "10 knots": 5.144, "2.5 m/s": 2.5}),
        ("SpeedKmh", "speed_m_s", {"36": 10, "36 km/h": 10, "1 kn": 0.514}),
    ],
)
def test_a_cell_s_own_unit_comes_before_its_heading_s(write, heading, field, cells):
    file = write("a.csv", f"time;lat;lon;{heading}\n" + "".join(f"{WHEN};53.8;-1.5;{cell}\n" for cell in cells))
    assert ([row[field] for row in read(file)[0]["fixes"]], notes_on(file)) == (list(cells.values()), [])


@pytest.mark.parametrize(
    ("headings", "others", "good", "bad"),
    [
        ("lat,lon,Accuracy", "53.8,-1.5", "5", "good"),
        ("lat,lon,speed", "53.8,-1.5", "n/a", "12 kg"),
        ("lat,lon,mode", "53.8,-1.5", "still", "hovercraft"),
        ("lat,lon,utc_offset_min", "53.8,-1.5", "60", "3600"),
        ("venue,end", "Kiosk", WHEN, "late"),
        ("venue,lon,lat", "Kiosk,-1.5", "53.8", "538.5"),
        ("text,lat,lon", "Hello,53.8", "1.5 W", "west"),
        ("text,edited", "Hello", "false", "yesterday"),
        ("text,repost", "Hello", "no", "perhaps"),
    ],
)
def test_an_optional_cell_that_cannot_be_read_is_named_once_and_its_row_is_kept(write, headings, others, good, bad):
    rows = [f"never,{others},{bad}", *(f"{WHEN},{others},{cell}" for cell in (good, bad, bad))]
    file = write("a.csv", "\n".join([f"time,{headings}", *rows, ""]))
    column = headings.rpartition(",")[2]
    assert notes_on(file) == [f"line 4: {bad!r} in the column {column!r} cannot be used; such cells count as empty"]
    assert max(map(len, read(file)[0].values())) == 3


def test_news_whose_time_cannot_be_read_is_kept_undated_with_a_word(write):
    file = write("a.csv", f"time,title,outlet\n{WHEN},Rain,Courier\nlately,Sun,Courier\n")
    assert [row["time"] is None for row in read(file)[0]["news"]] == [False, True]
    assert notes_on(file) == ["line 3: 'lately' in the column 'time' cannot be used; such cells count as empty"]


def test_an_object_in_place_of_a_number_is_named(write):
    (note,) = notes_on(write("a.jsonl", [{"time": WHEN, "lat": 53.8, "lon": -1.5, "accuracy": {"value": 900}}]))
    assert "in the column 'accuracy' cannot be used" in note
