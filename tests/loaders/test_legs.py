"""The modes of travel that exports state, and GeoLife's quick way."""

import json
from datetime import UTC, datetime

import pytest
from helpers import read
from hypothesis import given
from hypothesis import strategies as st

HEADER = "Geolife trajectory\nWGS 84\nAltitude is in Feet\nReserved 3\n0,2,255,My Track,0,0,2,8421376\n0\n"
TIMES = ["2025-03-03T10:00:00Z", "2025-03-03T10:05:00Z"]
POINTS = "".join(f'<trkpt lat="53.8" lon="-1.5{n}"><time>{time}</time></trkpt>' for n, time in enumerate(TIMES))
OVERLAND = [
    {"geometry": {"coordinates": [-1.5, 53.8]}, "properties": {"timestamp": time, "motion": ["cycling", "stationary"]}}
    for time in TIMES
]
ACTIVITY = {"start": "geo:53.8,-1.5", "end": "geo:53.9,-1.5", "topCandidate": {"type": "cycling"}}


@pytest.mark.parametrize(
    ("name", "content"),
    [
        (
            "a.gpx",
            f"<gpx><metadata><link><type>text/html</type></link></metadata><trk><type>Cycling</type>{POINTS}</trk></gpx>",
        ),
        ("overland.json", {"locations": OVERLAND}),
        ("location-history.json", json.dumps([{"startTime": TIMES[0], "endTime": TIMES[1], "activity": ACTIVITY}])),
        ("a.csv", f"time;lat;lon;Mode\n{TIMES[0]};53,8;-1,5;BIKE\n{TIMES[1]};53,9;-1,5;still\n"),
        (
            "7/labels.txt",
            "Start Time\tEnd Time\tTransportation Mode\r\n2025/03/03 10:00:00\t2025/03/03 10:05:00\tbike\r\n",
        ),
    ],
)
def test_a_stated_mode_becomes_a_leg(write, name, content):
    tables, skipped = read(write(name, content))
    assert [(leg["time"], leg["end"], leg["mode"]) for leg in tables["legs"]] == [
        (*map(datetime.fromisoformat, TIMES), "bike")
    ]
    assert skipped == []


@given(
    st.lists(
        st.tuples(st.decimals(-90, 90, places=6), st.decimals(1, 180, places=12), st.integers(10**8, 2 * 10**9)),
        min_size=1,
    )
)
def test_geolife_gives_the_same_fixes_with_and_without_a_faulty_line(write, rows):
    lines = [
        f"{lat:f},{lon:f},0,12,1.5,{datetime.fromtimestamp(time, UTC):%Y-%m-%d,%H:%M:%S}\r\n" for lat, lon, time in rows
    ]
    clean, _ = read(write("7/Trajectory/a.plt", HEADER + "".join(lines)))
    assert [(fix["lat"], fix["lon"], fix["time"].timestamp()) for fix in clean["fixes"]] == [
        tuple(map(float, row)) for row in rows
    ]
    for fault in ("400.1,116,0,12,1.5,2009-03-10,23:30:00", "40,116,0,12,1.5,2009-02-30,23:30:00", "40,116"):
        tables, skipped = read(write("7/Trajectory/a.plt", HEADER + fault + "\n" + "".join(lines)))
        assert (tables, [line for line, _ in skipped]) == (clean, [7])
