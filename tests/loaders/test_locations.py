"""The formats of fixes, and the traps in loggers' tables, each on an invented file."""

import json
import struct
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from fitdecode.utils import compute_crc
from helpers import read
from hypothesis import given
from hypothesis import strategies as st

from graphkb_loaders.base import InputError
from graphkb_loaders.locations import google_records

AT = datetime(2024, 5, 6, 9, 5, tzinfo=UTC)
ISO, LATER = "2024-05-06T09:05:00Z", "2024-05-06T10:05:00Z"


def fixes_in(file, *columns, **options):
    return [tuple(fix[name] for name in columns or ("time", "lat", "lon")) for fix in read(file, **options)[0]["fixes"]]


@pytest.mark.parametrize(
    ("header", "row"),
    [
        ("time,lat,N/S,lon,E/W", f"{ISO},33.5,S,70.25,W"),
        ("time,lat,h1,lon,h2", f"{ISO},-33.5,s,70.25,west"),
        ("time,lat,lon,direction", f"{ISO},-33.5,-70.25,N"),
        ("time,lat,lon", f"{ISO},33.5° S,W70.25"),
        ("time;lat;lon", f"{ISO};33°30'00\"S;70° 15,0′ W"),
        ("time,lat,lon", "202405060905,-33.5,-70.25"),
        ("time,lat,lon", "20240506_090500,-33.5,-70.25"),
        ("date,local time,lat,lon", "2024-05-06,9:05 AM,-33.5,-70.25"),
        ("date,time,lat,lon", "20240506,90500,-33.5,-70.25"),
        ("date,time,lat,lon", "6 May 2024,905,-33.5,-70.25"),
        ("year,month,day,hour,minute,lat,lon", "2024,5,6,9,5,-33.5,-70.25"),
        ("date,hour,minute,lat,lon", "2024-05-06,9.0,5.0,-33.5,-70.25\nTotal,240,900,,"),
        ("date,hour,lat,lon", "2024-05-06,905,-33.5,-70.25\nTotal,24000,,"),
        ("timestamp,date,hour,lat,lon", f"{ISO},2024-05-06,11,-33.5,-70.25"),
        ("time,tz,lat,lon", "2024-05-06 05:05,America/Santiago,-33.5,-70.25"),
        *(
            ("time,utc_offset,lat,lon", f"2024-05-06 05:05,{zone},-33.5,-70.25")
            for zone in ("-04:00", "-4", "-0400", "-240", "-14400", "EDT")
        ),
        ("Time (UTC+2),lat,lon", "2024-05-06 11:05,-33.5,-70.25"),
        ("time,timezone,lat,lon", f"{ISO},Pacific Time (US & Canada),-33.5,-70.25"),
    ],
)
def test_a_fix_is_the_same_however_its_time_and_position_are_written(write, header, row):
    assert fixes_in(write("a.csv", f"{header}\n{row}\n")) == [(AT, -33.5, -70.25)]


def test_rows_that_cannot_be_trusted_are_skipped_with_the_reason(write):
    rows = [
        "2024-05-06 09:05,CST,SPS,1,2",
        f"{ISO},,NO FIX,1,2",
        f"{ISO},,true,1E,2N",
        "240506090500,,1,1,2",
        f"{ISO},,DGPS,1,2",
    ]
    tables, skipped = read(write("a.csv", "\n".join(["time,zone,valid,lat,lon", *rows, ""])))
    assert len(tables["fixes"]) == 1
    assert [reason[:15] for _, reason in skipped] == [
        "unknown time zo",
        "the logger mark",
        "no readable pos",
        "unreadable time",
    ]


@pytest.mark.parametrize(
    ("header", "speed"),
    [("time,Speed (km/h)", 10), ("time,speed_mph", 16.093), ("time,speed", 36), ("fixTime,speed,deviceTime", 18.52)],
)
def test_a_speed_is_stored_in_metres_a_second(write, header, speed):
    file = write("a.csv", f"lat,lon,{header}\n1,2,{ISO},36{f',{LATER}' * ('device' in header)}\n")
    assert fixes_in(file, "time", "speed_m_s") == [(AT, speed)]


@given(st.integers(1, 50), st.integers(0, 59), st.booleans())
def test_the_order_of_rows_tells_the_two_passes_of_a_repeated_hour_apart(tmp_path_factory, step, start, newest_first):
    times = [datetime(2024, 10, 26, 22, start, tzinfo=UTC) + timedelta(minutes=step * n) for n in range(300 // step)]
    times = times[::-1] if newest_first else times
    rows = "".join(f"{time.astimezone(ZoneInfo('Europe/Rome')):%Y-%m-%d %H:%M},1,2\n" for time in times)
    (file := tmp_path_factory.mktemp("log") / "a.csv").write_text(f"time,lat,lon\n{rows}")
    assert fixes_in(file, "time", timezone="Europe/Rome") == [(time,) for time in times]


def test_fixes_after_a_week_rollover_get_their_true_dates_also_in_later_batches(write, monkeypatch):
    monkeypatch.setattr("graphkb_loaders.batching.BATCH_ROWS", 2)
    times = [AT + timedelta(minutes=n) for n in range(6)]
    written = (time - timedelta(weeks=1024 * (n > 1)) for n, time in enumerate(times))
    points = "".join(f'<trkpt lat="1" lon="2"><time>{time.isoformat()}</time></trkpt>' for time in written)
    assert fixes_in(write("a.gpx", f"<gpx><trk><trkseg>{points}</trkseg></trk></gpx>"), "time") == [
        (time,) for time in times
    ]


def feature(geometry, coordinates, **properties):
    return {"properties": properties, "geometry": {"coordinates": coordinates, "type": geometry}}


def fit(*records, kind=4):
    """A file's id, and records of a time and a position. The kind 4 is an activity, and 6 a course."""
    body = b"\x40\0\0\0\0\1\0\1\0" + bytes([0, kind]) + b"\x41\0\0\x14\0\3\xfd\4\x86\0\4\x85\1\4\x85"
    body += b"".join(
        struct.pack("<BIii", 1, int(time.timestamp()) - 631_065_600, lat, lon) for time, lat, lon in records
    )
    data = struct.pack("<BBHI4s", 12, 16, 2100, len(body), b".FIT") + body
    return data + struct.pack("<H", compute_crc(data))


POINT = "<Trackpoint><Time>{}</Time><Position><LatitudeDegrees>45</LatitudeDegrees>"
POINT += "<LongitudeDegrees>-22.5</LongitudeDegrees></Position></Trackpoint>"
FILES = {
    "point.json": json.dumps(
        {"features": [feature("Point", [-22.5, 45], timestamp=int(AT.timestamp())), feature("Point", [1, 2])]}
    ),
    "line.geojson": json.dumps({"features": [feature("LineString", [[-22.5, 45, 0, int(AT.timestamp())]])]}),
    "many.geojson": json.dumps({"features": [feature("MultiPoint", [[-22.5, 45]], time=[ISO], accuracy=[5])]}),
    "overland.json": json.dumps(
        {
            "locations": [
                feature("Point", [-22.5, 45], timestamp=ISO),
                feature("Point", [1, 2], timestamp=LATER, action="visit"),
            ]
        }
    ),
    "track.kml": f"<kml xmlns:gx='g'><Placemark><gx:Track><when>{LATER}</when><when>{ISO}</when>"
    "<gx:coord/><gx:coord>-22.5 45 0</gx:coord></gx:Track></Placemark></kml>",
    "point.kml": "<kml><Placemark><Point><coordinates>1,2</coordinates></Point></Placemark><Placemark>"
    f"<TimeStamp><when>{ISO}</when></TimeStamp><Point><coordinates>-22.5,45,0</coordinates></Point></Placemark></kml>",
    "run.tcx": f"  <?xml version='1.0'?><TrainingCenterDatabase>"
    f"<Courses><Course><Track>{POINT.format(LATER)}</Track></Course></Courses>"
    f"<Activity><Lap><Track><Trackpoint><Time>{LATER}</Time></Trackpoint>"
    f"{POINT.format(ISO)}</Track></Lap></Activity></TrainingCenterDatabase>",
    "ride.fit": fit((AT, 0x7FFFFFFF, 0x7FFFFFFF), (AT, 2**29, -(2**28))),
}


@pytest.mark.parametrize("name", FILES)
def test_each_format_gives_its_one_true_fix(write, name):
    assert fixes_in(write(name, FILES[name])) == [(AT, 45, -22.5)]


def test_plans_maps_and_our_own_visits_are_no_fixes_and_a_cut_file_says_so(write):
    assert read(write("course.fit", fit((AT, 1, 1), kind=6)))[0] == {}
    for name, content, message in (
        ("cut.fit", FILES["ride.fit"][:-9], "cut short"),
        ("map.kml", "<kml><Placemark><Point><coordinates>1,2</coordinates></Point></Placemark></kml>", "a map"),
        (
            "visits.json",
            json.dumps({"features": [feature("Point", [1, 2], start=ISO, place="p1", role=None)]}),
            "not of fixes",
        ),
        ("bomb.kml", "<!DOCTYPE kml [<!ENTITY a 'b'>]><kml><when>&a;</when></kml>", "entity declarations"),
    ):
        with pytest.raises(InputError, match=message):
            read(write(name, content))


def test_a_day_of_google_s_timeline_gives_visits_and_the_ends_and_mode_of_journeys(write):
    span = f"<TimeSpan><begin>{ISO}</begin><end>{LATER}</end></TimeSpan>"
    marks = [
        ("Home", "<Point><coordinates>2,1,0</coordinates></Point>"),
        ("On a train", "<LineString><coordinates>2,1,0 3,2,0 4,3,0</coordinates></LineString>"),
    ]
    tables, _ = read(
        write(
            "day.kml",
            "<kml>"
            + "".join(f"<Placemark><name>{name}</name>{shape}{span}</Placemark>" for name, shape in marks)
            + "</kml>",
        )
    )
    assert [(each["venue"], each["category"], each["end"] - each["time"]) for each in tables["checkins"]] == [
        ("Home", "home", timedelta(hours=1))
    ]
    assert ([fix["lat"] for fix in tables["fixes"]], [leg["mode"] for leg in tables["legs"]]) == ([1, 1, 3], ["rail"])


@given(st.lists(st.sampled_from(["WIFI", "a } brace", "{"]), min_size=1, max_size=30), st.integers(40, 900))
def test_records_json_gives_each_record_once_wherever_its_blocks_end(tmp_path_factory, sources, size):
    records = [
        {"latitudeE7": 10**7 + n, "longitudeE7": 10**7, "source": each, "activity": [{"a": {}}], "timestamp": ISO}
        for n, each in enumerate(sources)
    ]
    (file := tmp_path_factory.mktemp("log") / "Records.json").write_text(json.dumps({"locations": records}, indent=1))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(google_records, "_BLOCK_BYTES", size)
        assert [round(lat * 1e7) - 10**7 for (lat,) in fixes_in(file, "lat")] == list(range(len(sources)))
