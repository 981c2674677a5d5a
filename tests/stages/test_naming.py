import hashlib
import json
from http.server import BaseHTTPRequestHandler

import pytest
import shapely
from helpers import DAY, HOSTILE, HOUR, JAZZ, LEEDS, MONDAY, commute, diary, fixes_csv, logged, posts, serving
from maps import write_map

from graphkb import GraphkbError
from graphkb.demo.cohort import iso
from graphkb.demo.tracks import offset
from graphkb.stages.places.localities import locality_of
from graphkb.stages.places.naming import describe
from graphkb_loaders.base import Options
from graphkb_loaders.registry import detect
from graphkb_loaders.sources import Source

CAFE, BAR = {"amenity": "cafe", "name": "Kettle"}, {"amenity": "bar", "name": "Owl"}
SCHOOL, CLINIC = {"amenity": "school", "name": "Hill School"}, {"amenity": "clinic", "name": "Quince Clinic"}
PARK, FLATS = {"leisure": "park", "name": "Moor"}, {"building": "apartments"}


@pytest.mark.parametrize(
    ("spot", "expected"),
    [
        (LEEDS, ("Leeds", "United Kingdom", "GB")),
        ((40.754, -73.984), ("New York City", "United States", "US")),
        ((40.744, -74.03), ("Hoboken", "United States", "US")),
        ((48.574, 7.79), ("Strasbourg", "France", "FR")),
        ((48.572, 7.812), ("Kehl", "Germany", "DE")),
        ((0, -30), (None, None, None)),
    ],
)
def test_a_position_has_its_town_and_not_its_district_or_the_town_across_the_border(spot, expected):
    assert tuple(locality_of(*spot).values())[:3] == expected


def test_a_remote_place_is_in_its_own_country_though_all_near_towns_are_abroad():
    assert locality_of(69.045, 20.8)["country_code"] == "FI"


def test_places_are_told_apart_by_their_street_their_bearing_or_their_time(kb, write, tmp_path):
    rows = [("Beans", 0, 3000), ("Beans", 0, -3000), ("Kiosk", 5000, 0), ("kiosk", 5000, 5)]
    checkins = [
        {"user": "ada", "time": iso(MONDAY + (9 + day) * DAY), "venue": venue}
        | dict(zip(("lat", "lon"), offset(*LEEDS, *spot), strict=True))
        for day, (venue, *spot) in enumerate(rows)
    ]
    days = commute(4) + diary((-1000, 1000, 90), (0, 0, 90), start=MONDAY + 4 * DAY + HOUR)
    kb.load(write("f.csv", fixes_csv(logged(days, interval_s=60))), write("c.jsonl", checkins))
    assert set(kb.places()["caption"]) == {
        *("home", "work", "place 1.4 km north-west of home", "Kiosk, 14 Mar 2025", "kiosk, 15 Mar 2025"),
        *("Beans in Chapel Allerton", "Beans, 3.0 km south of home"),
    }
    kb.load(write_map(tmp_path / "town.osm.pbf", ({"highway": "residential", "name": "Mill Lane"}, -1000, 1000, 60)))
    assert "place on Mill Lane" in kb.places()["caption"]


@pytest.mark.parametrize(
    ("features", "hour", "hours", "role", "expected"),
    [
        ([(CAFE, 8, 0)], 10, 1, None, ("Kettle", "cafe")),
        ([(CAFE, 55, 0)], 10, 1, None, (None, None)),
        ([(CAFE, 8, 0), (CAFE | {"name": "Urn"}, -9, 0)], 10, 1, None, (None, None)),
        ([(CAFE, 8, 0), (BAR, -5, 0)], 10, 1, None, ("Kettle", "cafe")),
        ([(CAFE, 5, 0), (BAR, -8, 0)], 22, 3, None, ("Owl", "bar")),
        ([(CAFE, 3, 0), (SCHOOL, 80, 0, 200)], 8, 2, None, ("Hill School", "school")),
        (
            [(CAFE, 0, -14), ({"building": "yes"}, 0, 10, 30), (CAFE | {"name": "Urn"}, 0, 16)],
            10,
            1,
            None,
            ("Urn", "cafe"),
        ),
        ([(PARK, 0, 0, 2000), (CAFE | {"building": "yes"}, 0, 0, 30)], 10, 1, None, ("Kettle", "cafe")),
        ([(PARK, 0, 0, 2000)], 15, 1, None, ("Moor", "park")),
        ([(PARK | {"layer": "-1"}, 0, 0, 200), (BAR, 900, 0)], 15, 1, None, (None, None)),
        ([({"building": "mosque"}, 0, 0, 40)], 13, 1, None, (None, "place_of_worship")),
        ([(CAFE, 0, 0), (FLATS, 0, 0, 40)], 19, 13, "home", (None, None)),
        ([(CAFE | FLATS, 0, 0, 40)], 19, 13, None, (None, None)),
        ([(CAFE, 0, 0)], 9, 8, "work", (None, None)),
        ([(CLINIC, 0, 0, 60)], 9, 8, "work", ("Quince Clinic", "clinic")),
        ([({"tourism": "hotel", "name": "Inn"}, 6, 0)], 21, 11, None, ("Inn", "hotel")),
    ],
)
def test_a_venue_is_chosen_by_what_holds_the_visits_and_by_their_hours(tmp_path, features, hour, hours, role, expected):
    (batch,) = detect(Source.of(write_map(tmp_path / "m.osm.pbf", *features)), Options()).batches()
    near = [row | {"shape": shapely.from_wkb(row["shape"])} for row in batch.rows.to_dicts()]
    visits = [
        dict(zip(("lat", "lon"), offset(*LEEDS, east, 0), strict=True))
        | {"start": 1000 * (start := day * DAY + (hour - 9) * HOUR), "end": 1000 * (start + hours * HOUR)}
        | {"utc_offset_min": 9 * 60, "venue": None, "category": None}
        for day, east in enumerate((-3, 0, 3))
    ]
    found = describe(None, role, visits, near)
    assert (found["name"], found["kind"]) == expected


@pytest.fixture
def mapped(kb, write, tmp_path):
    kb.load(write("f.csv", fixes_csv(logged(commute(4)))))
    kb.analyze()
    kb.load(write_map(tmp_path / "town.osm.pbf", (CAFE, 0, 0), (CLINIC, 2000, 0, 90)))
    return kb


def at_work(kb):
    return kb.places().filter(role="work").select("name", "kind", "named_by").row(0)


def test_a_map_names_places_until_it_is_unloaded_and_a_check_in_and_then_the_person_win(mapped, write, tmp_path, notes):
    assert mapped.places().select("name", "kind", "locality", "country", "osm").rows() == [
        (None, None, "Leeds", "United Kingdom", None),
        ("Quince Clinic", "clinic", "Leeds", "United Kingdom", "way/1"),
    ]
    assert "Names from the map are © OpenStreetMap contributors" in notes
    assert mapped.load(tmp_path / "town.osm.pbf").files[0].added == 0
    mapped.load(write_map(tmp_path / "later.osm", (CLINIC | {"name": HOSTILE}, 2000, 0, 90)))
    assert at_work(mapped) == (HOSTILE, "clinic", "openstreetmap")
    mapped.load(write("c.jsonl", [{"user": "ada", "time": iso(MONDAY + 12 * HOUR), "venue": "Ward 9"}]))
    assert at_work(mapped) == ("Ward 9", "clinic", "checkin")
    mapped.correct("name", mapped.places()["place"][1], "The job")
    assert at_work(mapped) == ("The job", "clinic", "person")
    assert mapped.unload(tmp_path / "town.osm.pbf", tmp_path / "later.osm") == 3
    assert at_work(mapped) == ("The job", None, "person")


def test_what_a_place_is_leaves_only_with_exact_places(mapped, tmp_path):
    key = tmp_path / "key"
    hidden = mapped.export() + mapped.export(format="geojson") + mapped.export(pseudonymise=key)
    hidden += "".join(table(pseudonymise=key).write_csv() for table in (mapped.places, mapped.visits, mapped.trips))
    exact = mapped.export(exact_places=True)
    for telling in ("Quince", "clinic", "Leeds", "way/1", "LINESTRING"):
        assert (telling in hidden, telling in exact) == (False, True), telling
    for shown in (exact, mapped.places(format="geojson"), mapped.report("ada")):
        assert "© OpenStreetMap contributors" in shown


def test_at_takes_a_kind(mapped, write):
    mapped.load(write("p.jsonl", posts("ada", "jazz at breakfast", JAZZ, start=MONDAY + 7 * HOUR, step=4 * HOUR)))
    terms = set(mapped.profile("ada", by="words", at="Clinic")["term"])
    assert ("saxophone" in terms, "breakfast" in terms) == (True, False)
    with pytest.raises(GraphkbError, match=r"choose from .*clinic"):
        mapped.profile("ada", by="words", at="school")


def test_a_broken_map_stores_nothing(kb, write, tmp_path):
    whole = write_map(tmp_path / "whole.osm.pbf", *((CAFE, east, 0, 20) for east in range(0, 9000, 30))).read_bytes()
    report = kb.load(write("cut.osm.pbf", whole[:-40]), write_map(tmp_path / "bare.osm.pbf", ({}, 0, 0)))
    assert [why[:22] for _, why in report.failures] == ["the map is cut short o", "the map holds no stree"]
    assert (len(kb.loads()), list(kb.home.glob("maps/*"))) == (0, [])


def test_fetch_asks_only_for_a_region_that_is_named(kb, write, tmp_path, monkeypatch):
    extract, asked = write_map(tmp_path / "m.osm.pbf", (CAFE, 0, 0)).read_bytes(), []
    files = {"/york.pbf": extract, "/york.pbf.md5": hashlib.md5(extract).hexdigest().encode()}
    files |= {"/europe.pbf": extract, "/europe.pbf.md5": b"0" * 32}

    class Maps(BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)
            self.send_response(200)
            self.end_headers()
            self.wfile.write(files[self.path])

    monkeypatch.setattr("graphkb.ingest.fetch.regions.cache_folder", lambda: tmp_path)
    kb.load(write("f.csv", fixes_csv(logged(diary((0, 0, 60))))))
    with serving(Maps) as address:
        regions = [
            {
                "properties": {"id": id, "name": name, "urls": {"pbf": f"{address}/{id}.pbf"}},
                "geometry": shapely.geometry.mapping(shapely.Point(LEEDS[::-1]).buffer(degrees)),
            }
            for id, name, degrees in (("europe", "Europe", 20), ("york", "West Yorkshire", 1))
        ]
        files["/index-v1.json"] = json.dumps({"features": regions}).encode()
        with pytest.raises(GraphkbError, match=r"fixes lie in york\. The server learns"):
            kb.fetch("osm", url=address)
        assert asked == ["/index-v1.json"]
        with pytest.raises(GraphkbError, match="does not match its checksum"):
            kb.fetch("osm", url=address, region="europe")
        assert kb.fetch("osm", url=address, region="west yorkshire").files[0].added == 1


def test_the_shared_extracts_name_well_known_places(kb, write, shared):
    spots = [(60.17194, 24.94139), (40.75365, -73.98340)]
    days = (diary((0, 0, 60), origin=spot, start=MONDAY + n * DAY + 16 * HOUR) for n, spot in enumerate(spots))
    kb.load(*(shared / f"data/osm/{name}.osm.pbf" for name in ("helsinki", "manhattan-midtown")))
    kb.load(*(write(f"{n}.csv", fixes_csv(logged(day))) for n, day in enumerate(days)))
    assert kb.places().filter(country="United States").select("name", "kind").row(0) == ("Bryant Park", "park")
    assert kb.places().filter(country="Finland")["locality"].to_list() == ["Helsinki"]
