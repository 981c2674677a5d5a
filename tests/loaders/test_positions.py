"""The ways in which tables write a position."""

import json
import struct

import polars as pl
import pytest
from helpers import read

from graphkb_loaders.base import InputError

WHEN, PLACE = "2025-03-01T10:00:00Z", (53.8, -1.5)
BINARY = struct.pack("<dd", *PLACE[::-1])


def places(path, table="fixes", **options):
    tables, skipped = read(path, **options)
    assert skipped == []
    return [(row["lat"] and round(row["lat"], 6), row["lon"] and round(row["lon"], 6)) for row in tables[table]]


@pytest.mark.parametrize(
    ("headings", "cells"),
    [
        ("double_latitude,double_longitude", "53.8,-1.5"),
        ("location-long,location-lat", "-1.5,53.8"),
        ("home_lat,home_lon,GPS Latitude,GPS Longitude", "1,2,53.8,-1.5"),
        ("latitudeE7,longitudeE7", "538000000,-15000000"),
        ("latitudeE7,longitudeE7", "538000000.0,4279967296"),
        ("latitudeE7,longitudeE7", '"538,000,000","-15,000,000"'),
        ("latitudeE7,longitudeE7", "53.8,-1.5"),
        ("lat_e6,lng_e6", "53800000,-1500000"),
        ("position_lat,position_long", "641859001,-17895697"),
        ("lat,n_s,lon,e_w", "5348.000,N,00130.000,W"),
        ("lat,lon", "5348.0N,130.0W"),
        ("geom", "POINT (-1.5 53.8)"),
        ("geom", "POINT\u00a0(-1.5\u00a053.8)"),
        ("WKT", "SRID=4326;POINT Z(-1.5 53.8 40)"),
        ("geometry", '"c(-1.5, 53.8)"'),
        ("the_geom", f"0101000020E6100000{BINARY.hex().upper()}"),
        ("geometry", '"{""type"": ""Point"", ""coordinates"": [-1.5, 53.8]}"'),
        ("location", "\"{'lng': -1.5, 'lat': 53.8}\""),
        ("location", '"geo:53.8,-1.5"'),
        ("Coordinates", '"53.8, -1.5"'),
        ("position,gps", '3,"53,8; -1,5"'),
        ("position", "53°48'N 1°30'W"),
        ("position", '"N 53.8, W 1.5"'),
        ("latlng", '"[53.8,-1.5]"'),
        ("lon/lat", '"-1.5, 53.8"'),
    ],
)
def test_a_position_is_the_same_however_it_is_written(write, headings, cells):
    assert places(write("a.csv", f"time,{headings}\n{WHEN},{cells}\n")) == [PLACE]


@pytest.mark.parametrize(
    "position",
    [{"location": {"latitude": 53.8, "longitude": -1.5}}, {"geom": {"coordinates": [-1.5, 53.8]}}, {"latlng": PLACE}],
)
def test_a_position_may_be_an_object_or_a_list(write, position):
    row = {"time": WHEN} | position
    assert places(write("a.jsonl", [row])) == places(write("a.json", json.dumps([row]))) == [PLACE]


def test_geoparquet_has_its_points_in_binary(tmp_path):
    pl.DataFrame({"time": [WHEN], "geometry": [b"\1\1\0\0\0" + BINARY]}).write_parquet(tmp_path / "a.parquet")
    assert places(tmp_path / "a.parquet") == [PLACE]


def test_a_bare_pair_needs_something_to_show_its_order(write):
    file = write("a.csv", f'time,coordinates\n{WHEN},"[-1.5, 53.8]"\n')
    with pytest.raises(InputError, match="--column lon_lat=coordinates"):
        read(file)
    assert places(file, columns={"lon_lat": "coordinates"}) == [PLACE]
    assert places(file, columns={"lat_lon": "coordinates"}) == [PLACE[::-1]]
    assert places(write("b.csv", f'time,coordinates\n{WHEN},"139.7, 35.6"\n')) == [(35.6, 139.7)]
    assert places(write("c.csv", f"time,ort\n{WHEN},POINT(-1.5 53.8)\n"), columns={"position": "ort"}) == [PLACE]


def test_posts_may_have_a_position_in_one_column_and_a_town_is_none(write):
    table = f"time,text,location\n{WHEN},Hi,{{}}\n{WHEN},Ho,\n"
    assert places(write("a.csv", table.format("POINT (-1.5 53.8)")), "posts") == [PLACE, (None, None)]
    assert places(write("b.csv", table.format("Leeds")), "posts") == [(None, None)] * 2


ROWS = [{"lat": 53.8, "lon": -1.5, "time": 1740823200.5}] * 2


@pytest.mark.parametrize("indent", [None, 2])
@pytest.mark.parametrize("whole", [{"locations": ROWS}, {"tags": [{"id": 1}], "trip": {"name": "Up", "log": ROWS}}])
def test_fixes_may_lie_in_a_list_inside_an_object(write, whole, indent):
    assert places(write("a.json", json.dumps(whole, indent=indent))) == [PLACE] * 2


@pytest.mark.parametrize(
    ("whole", "cause"),
    [
        ({"ada": ROWS, "ben": ROWS}, "several lists of positions, such as 'ada' and 'ben'"),
        ({"points": ROWS, "user": "ada"}, "give --user"),
        ({"messages": [ROWS[0] | {"text": "A secret"}]}, "not a known format"),
    ],
)
def test_a_list_is_not_read_where_that_would_lose_people_or_store_messages(write, whole, cause):
    with pytest.raises(InputError, match=cause):
        read(write("a.json", json.dumps(whole)))
