import csv
import gzip
import io
import json
from datetime import UTC, datetime

import pytest
from helpers import read
from hypothesis import given
from hypothesis import strategies as st

from graphkb_loaders.base import InputError
from graphkb_loaders.tables import delimited

CLEAN = "user,time,lat,lon\n007,2024-03-15T10:00:00Z,47.5,8.25\n007,2024-03-02T11:30:00Z,-47.625,8.375\n"


def essentials(path, **options):
    return [(row["user"], row["time"], row["lat"], row["lon"]) for row in read(path, **options)[0]["fixes"]]


def utc(*parts):
    return datetime(*parts, tzinfo=UTC)


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", ", "),
        CLEAN.replace(",", ";").replace(".", ","),
        CLEAN.rstrip(),
        "sep=,\n" + CLEAN,
        "My travels\n\n" + CLEAN.replace("\n0", "\n,,,\n\n0"),
        CLEAN.replace("user,time,lat,lon", " Participant ID ,Date-Time (UTC),LATITUDE,Longitude [deg]"),
        CLEAN.replace("007", '"007"'),
        "user,date,time,lat,lon\n007,15/03/2024,10:00,47.5,8.25\n007,02/03/2024,11:30,-47.625,8.375\n",
        "user,time,lat,lon\n007,3/15/24 10:00 AM,47.5,8.25\n007,3/2/24 11:30 AM,-47.625,8.375\n",
        "user,time,lat,lon\n007,1710496800,47.5,8.25\n007,1709379000000,-47.625,8.375\n",
        gzip.compress(CLEAN.encode(), mtime=0),
        json.dumps(list(csv.DictReader(io.StringIO(CLEAN))), indent=1),
        list(csv.DictReader(io.StringIO(CLEAN))),
    ],
)
def test_a_table_as_people_save_it_reads_like_a_clean_one(write, saved):
    assert essentials(write("log.txt", saved)) == [
        ("007", utc(2024, 3, 15, 10), 47.5, 8.25),
        ("007", utc(2024, 3, 2, 11, 30), -47.625, 8.375),
    ]


@pytest.mark.parametrize(
    ("written", "zone", "instant", "offset"),
    [
        ("2024-06-01 12:00:00.123456789+0530", None, utc(2024, 6, 1, 6, 30, 0, 123456), 330),
        ("2024-06-01T12:00:00+00:00", "Europe/Rome", utc(2024, 6, 1, 12), None),
        ("2024-06-01 12:00", "Europe/Rome", utc(2024, 6, 1, 10), 120),
        ("Sat Jun 01 12:00:00 -0700 2024", None, utc(2024, 6, 1, 19), -420),
        ("1 June 2024 12:00 GMT+2", None, utc(2024, 6, 1, 10), 120),
        ("1 June 2024 12:00 EDT", None, utc(2024, 6, 1, 16), -240),
    ],
)
def test_times_keep_their_instant_and_offset(write, written, zone, instant, offset):
    (row,) = read(write("a.csv", f"time,text\n{written},hi\n"), timezone=zone)[0]["posts"]
    assert (row["time"], row["utc_offset_min"]) == (instant, offset)


@pytest.mark.parametrize(
    "written", ["12:30", "March 2024", "yesterday", "123", "2024-02-30", "1 June 2024 12:00 CST", "0001-01-01"]
)
def test_a_time_that_is_incomplete_or_unclear_is_skipped(write, written):
    tables, skipped = read(write("a.csv", f"time,text\n{written},hi\n"))
    assert (tables["posts"], skipped) == ([], [(2, f"unreadable time '{written}'")])


@pytest.mark.parametrize("written", ["45123", "45123.5", "45123,5"])
def test_a_spreadsheets_day_number_is_named_as_the_cause(write, written):
    ((line, cause),) = read(write("a.csv", f"time;text\n{written};hi\n"))[1]
    assert (line, "format that column as a date" in cause) == (2, True)


def test_day_or_month_first_is_settled_by_the_whole_column_or_refused(write, monkeypatch):
    monkeypatch.setattr(delimited, "BLOCK_CHARS", 40)
    unclear = "time,text\n" + "01/02/2024,hi\n" * 20
    assert read(write("a.csv", unclear + "25/02/2024,hi\n"))[0]["posts"][0]["time"] == utc(2024, 2, 1)
    assert read(write("a.csv", unclear), date_order="month-first")[0]["posts"][0]["time"] == utc(2024, 1, 2)
    with pytest.raises(InputError, match="could be day-first or month-first"):
        read(write("a.csv", unclear))
    with pytest.raises(InputError, match="is day-first but '02/25/2024' is month-first"):
        read(write("a.csv", unclear + "25/02/2024,hi\n02/25/2024,hi\n"))


def test_bad_records_are_skipped_with_their_lines(write):
    rows = ["2024-01-01,91,8", "2024-01-01,0,0", "2024-01-01,n/a,8", ",47,8", "2024-01-01,47,5,8,2", "2024-01-01,47,8"]
    tables, skipped = read(write("a.csv", "A title\ntime,lat,lon\n" + "\n".join(rows) + "\n"))
    assert len(tables["fixes"]) == 1
    assert [line for line, _ in skipped] == [3, 4, 5, 6, 7]


def test_a_stray_quote_swallows_no_row(write):
    text = 'time,text\n2024-01-01,"Hello she said\n2024-01-02,a 5" nail\n2024-01-03,"two\nlines"\nbad,x\n'
    tables, skipped = read(write("a.csv", text))
    assert [row["text"] for row in tables["posts"]] == ['"Hello she said', 'a 5" nail', "two\nlines"]
    assert [line for line, _ in skipped] == [6]


@given(
    st.lists(st.text('ab ,;"\n\\é😀', min_size=1).map(str.strip).filter(bool), min_size=1, max_size=8),
    st.sampled_from(",;\t"),
    st.integers(5, 200),
)
def test_any_text_survives_csv_whatever_the_block_size(write, monkeypatch, texts, separator, block):
    monkeypatch.setattr(delimited, "BLOCK_CHARS", block)
    saved = io.StringIO()
    csv.writer(saved, delimiter=separator).writerows([("time", "text"), *(("2024-01-01", text) for text in texts)])
    assert [row["text"] for row in read(write("a.csv", saved.getvalue()))[0]["posts"]] == texts


def test_other_headings_are_named_with_column(write):
    path = write("a.csv", "Wann,Was,text\n2024-01-01,hallo,wrong\n")
    assert read(path, columns={"time": "wann", "text": "Was"})[0]["posts"][0]["text"] == "hallo"
    with pytest.raises(InputError, match="no column is headed 'Wo'"):
        read(path, columns={"time": "Wann", "lat": "Wo"})


def test_json_keeps_long_ids_and_survives_half_an_emoji(write):
    lines = '{"id": 12345678901234567890123, "time": "2024-01-01", "text": "cut \\ud83d"}\nnot json\n[1]\n'
    tables, skipped = read(write("a.jsonl", lines))
    assert [(row["id"], row["text"]) for row in tables["posts"]] == [("12345678901234567890123", "cut")]
    assert [line for line, _ in skipped] == [2, 3]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("time,text\n2024-01-01,caf\xe9\n".encode("latin-1"), "not UTF-8"),
        ("time,text\n2024-01-01,hi\n".encode("utf-16-le"), "not a known format"),
        (b"", "empty"),
        ("time,text,text\n2024-01-01,a,b\n", "two columns"),
        ("user,text\nada,hi\n", "posts need `text` and `time`"),
    ],
)
def test_what_cannot_be_read_is_refused_with_its_cause(write, content, cause):
    with pytest.raises(InputError, match=cause):
        read(write("a.csv", content))


def test_flags_mark_reposts_and_non_public_posts(write):
    text = "time,text,visibility\n2024-01-01,RT @ben: hi,public\n2024-01-01,mine,followers\n2024-01-01,plain,\n"
    assert [(row["repost"], row["public"]) for row in read(write("a.csv", text))[0]["posts"]] == [
        (True, True),
        (False, False),
        (False, True),
    ]


@pytest.mark.parametrize(
    ("lat", "accuracy", "metres"),
    [
        ("1.5", "1,500", 1500),
        ("1,5", "1.500", 1500),
        ("1,5", "1 500,5", 1500.5),
        ("1,5", "1,500", 1.5),
        ("1.5", "1.500", 1.5),
        ("1.5", "-1", None),
    ],
)
def test_the_latitude_shows_which_mark_separates_thousands(write, lat, accuracy, metres):
    tables, _ = read(write("a.csv", f"time;lat;lon;accuracy\n2025-03-03T10:00Z;{lat};2;{accuracy}\n"))
    assert tables["fixes"][0]["accuracy_m"] == metres
