import io
import json
from datetime import UTC, datetime

import numpy as np
import polars as pl
import pytest
import trackintel
from helpers import DAY, HOUR, LEEDS, MONDAY, column, commute, fixes_csv, logged
from hypothesis import given
from hypothesis import strategies as st
from maps import write_map

from graphkb.core.sphere import distances, to_points
from graphkb.demo.cohort import iso
from graphkb.demo.tracks import Stop, offset
from graphkb.export.geodata import geojson
from graphkb.stages.places.stays import find_stays
from graphkb.stages.places.track import Track
from graphkb.stages.trips.detection import Journeys, Visit, find_trips
from graphkb.stages.trips.ignored import ignored_places
from graphkb.stages.trips.legs import Stated
from graphkb_loaders.batches import TIME


def route(*moves):
    """An hour's rest, then each move as (metres east, metres north, speed, seconds of halting after it), and a rest."""
    stops, east, north = [Stop("", *LEEDS, MONDAY, MONDAY + HOUR)], 0, 0
    for number, (to_east, to_north, speed, halt_s) in enumerate(moves, 1):
        east, north, arrives = east + to_east, north + to_north, stops[-1].end + np.hypot(to_east, to_north) / speed
        stops.append(Stop("", *offset(*LEEDS, east, north), arrives, arrives + halt_s + HOUR * (number == len(moves))))
    return stops


def trips_of(fixes, stated=()):
    stays = find_stays(Track.of(fixes))
    visits = [Visit(start, end, 0, 0) for start, end in zip(stays.start, stays.end, strict=True)]
    return find_trips(Journeys(fixes, visits, list(stated)))


def modes(fixes, stated=()):
    return [[leg["mode"] for leg in trip["legs"]] for trip in trips_of(fixes, stated)]


WALK = (500, 0, 1.4, 0)
STREETS = [(600, 0, 11, 30), (0, 500, 12, 0), (700, 0, 11, 40), (0, 400, 12, 0)]
MOTORWAY = [*STREETS, (40_000, 0, 33, 0), *STREETS]
RIDES = {
    "bike": [(1500, 0, 4.5, 20), (0, 1500, 5, 0)],
    "road": STREETS * 2,
    "rail": [(6000, 500, 28, 50)] * 4,
}


@pytest.mark.parametrize("logger", [{"interval_s": 1, "noise_m": 5}, {"interval_s": 30}])
@pytest.mark.parametrize(("mode", "ride"), [*RIDES.items(), ("road", MOTORWAY)])
def test_a_ride_between_two_walks_is_three_legs(mode, ride, logger):
    assert modes(logged(route(WALK, *ride, WALK), **logger)) == [["walk", mode, "walk"]]


def test_a_change_of_vehicle_is_found_and_a_tunnel_is_part_of_its_ride():
    stops = route(*RIDES["bike"], (200, 0, 1.3, 100), (9000, 0, 13, 0), WALK)
    underground = pl.col("time").dt.epoch("s").is_between(stops[3].end + 30, stops[4].start - 30)
    (trip,) = trips_of(logged(stops, interval_s=5).filter(~underground))
    assert ([leg["mode"] for leg in trip["legs"]], trip["mode"]) == (["bike", "walk", "rail", "walk"], "rail")
    assert trip["distance_m"] == pytest.approx(3000 + 200 + 9000 + 500, rel=0.03)


@pytest.mark.parametrize(("interval_s", "noise_m"), [(1, 5), (1, 25), (10, 15), (30, 25)])
def test_noise_does_not_lengthen_a_walk(interval_s, noise_m):
    stops = route((1000, 0, 1.4, 0), (0, 1000, 1.4, 0))
    (trip,) = trips_of(logged(stops, interval_s=interval_s, noise_m=noise_m))
    assert (trip["mode"], trip["distance_m"]) == ("walk", pytest.approx(2000, rel=0.1))


@pytest.mark.parametrize("seed", range(3))
def test_a_pace_between_walking_and_cycling_is_not_cut_to_pieces(seed):
    (trip,) = trips_of(logged(route((4000, 0, 2.55, 0)), seed))
    assert max(leg["distance_m"] for leg in trip["legs"]) > 3700


def unseen(metres, speed):
    return pl.concat(logged([stop]) for stop in route((metres, 0, speed, 0)))


def test_a_journey_that_no_fix_saw_takes_only_the_time_that_it_needs():
    assert trips_of(unseen(20_000, 0.02)) == []
    for metres, speed, mode, most_s in ((20_000, 0.5, "unknown", 2000), (5_000_000, 30, "air", 8 * HOUR)):
        ((leg,),) = (trip["legs"] for trip in trips_of(unseen(metres, speed)))
        assert (leg["mode"], leg["observed_s"]) == (mode, 0)
        assert most_s / 2 < leg["end"] - leg["start"] < most_s
    (flight,) = trips_of(unseen(1_500_000, 120))
    assert (flight["mode"], flight["distance_m"]) == (
        "air",
        pytest.approx(6_371_000 * np.arctan(1500 / 6371), rel=0.001),
    )


def seconds_in(start, end):
    return pl.col("time").dt.epoch("s").is_between(start, end)


def test_a_silent_ride_between_two_walks_is_no_bike_ride_even_if_the_position_sticks():
    stops = route(WALK, (6000, 0, 6, 0), WALK)
    fixes, riding = logged(stops, interval_s=20), seconds_in(stops[1].end + 20, stops[2].start)
    stuck = fixes.with_columns(pl.when(~riding).then(pl.col("lat", "lon")).forward_fill())
    assert modes(fixes.remove(riding)) == modes(stuck) == [["walk", "rail", "walk"]]


def test_a_train_that_keeps_its_speed_through_a_silence_is_no_flight():
    stops = route((400_000, 0, 80, 0))
    assert modes(logged(stops).remove(seconds_in(stops[0].end + 600, stops[1].start - 600))) == [["rail"]]


def test_a_logger_that_runs_in_bursts_shows_one_walk():
    fixes = logged(route((3500, 0, 1.35, 0)), interval_s=4, noise_m=4)
    assert modes(fixes.filter(pl.col("time").dt.epoch("s") % 660 < 60)) == [["walk"]]


def test_two_devices_whose_clocks_differ_show_one_ride():
    phone, watch = (logged(route((9000, 0, 5, 0)), n, interval_s=8 + n).with_columns(device=n) for n in range(2))
    (trip,) = trips_of(pl.concat([phone, watch.with_columns(pl.col("time") + pl.duration(seconds=45))]).sort("time"))
    assert (trip["mode"], trip["distance_m"]) == ("bike", pytest.approx(9000, rel=0.03))


def test_a_crossing_of_the_sea_is_by_boat_with_no_map():
    ports = [
        Stop("", 51.115, 1.33, MONDAY, MONDAY + HOUR),
        Stop("", 50.972, 1.85, MONDAY + 2.5 * HOUR, MONDAY + 4 * HOUR),
    ]
    assert modes(logged(ports)) == [["boat"]]


@pytest.mark.parametrize(
    ("tags", "mode"),
    [
        ({"railway": "tram"}, "rail"),
        ({"railway": "abandoned", "highway": "path"}, "road"),
        ({"railway": "subway", "tunnel": "yes"}, "road"),
        ({"route": "ferry"}, "boat"),
        ({"natural": "water"}, "boat"),
    ],
)
def test_the_map_tells_what_a_ride_runs_along(kb, write, tmp_path, tags, mode):
    kb.load(write("f.csv", fixes_csv(logged(route(*STREETS), interval_s=5))))
    assert kb.trips()["mode"].to_list() == ["road"]
    line = np.cumsum([(0, 0), *(move[:2] for move in STREETS)], axis=0).tolist()
    kb.load(write_map(tmp_path / "ways.osm.pbf", (tags, 650, 450, 2000) if "natural" in tags else (tags, line)))
    assert kb.trips()["mode"].to_list() == [mode]


@given(st.lists(st.tuples(st.sampled_from([5, 30, 200, 700]), st.sampled_from([0, 7, 40, 900, 33_000])), max_size=60))
def test_no_walk_or_bike_ride_is_faster_than_anyone(steps):
    times, east = np.cumsum(np.array(steps).reshape(-1, 2), axis=0).T.tolist()
    rows = [(datetime.fromtimestamp(MONDAY + t, UTC), *offset(*LEEDS, x, 0)) for t, x in zip(times, east, strict=True)]
    for trip in trips_of(pl.DataFrame(rows, {"time": TIME, "lat": float, "lon": float}, orient="row")):
        for leg in trip["legs"]:
            fastest = {"walk": 2.7, "bike": 8.6, "road": 43}.get(leg["mode"], 1200)
            assert leg["distance_m"] <= 400 + fastest * (leg["end"] - leg["start"])


def test_a_line_is_cut_at_the_date_line():
    rows = pl.DataFrame({"line": [[[170.0, 10.0], [-170.0, 20.0]]], "mode": ["air"]})
    assert json.loads(geojson(rows))["features"][0]["geometry"] == {
        "type": "MultiLineString",
        "coordinates": [[[170, 10], [180, 15]], [[-180, 15], [-170, 20]]],
    }


def test_what_an_export_states_wins_for_its_time():
    stops = route(WALK, *RIDES["road"], WALK)
    tram = Stated(stops[1].end, stops[-2].start, "rail", None)
    assert modes(logged(stops), [tram]) == [["walk", "rail", "walk"]]


@given(
    st.lists(st.tuples(st.integers(1, 4000), st.integers(-3000, 3000)), max_size=60),
    st.lists(st.tuples(st.integers(0, DAY), st.integers(1, 9000)), max_size=4),
)
def test_legs_are_in_order_and_never_overlap(steps, spans):
    times, east = np.cumsum(np.array(steps).reshape(-1, 2), axis=0).T.tolist()
    rows = [(datetime.fromtimestamp(MONDAY + t, UTC), *offset(*LEEDS, x, 0)) for t, x in zip(times, east, strict=True)]
    stated = [Stated(MONDAY + start, MONDAY + start + length, "bike", None) for start, length in sorted(spans)]
    trips = trips_of(pl.DataFrame(rows, {"time": TIME, "lat": float, "lon": float}, orient="row"), stated)
    moments = [leg[side] for trip in trips for leg in trip["legs"] for side in ("start", "end")]
    assert moments == sorted(moments)
    assert all(len(leg["lats"]) >= 2 for trip in trips for leg in trip["legs"])


def test_trips_lie_between_visits_follow_new_data_and_go_with_their_load(kb, write):
    first = write("a.csv", fixes_csv(logged(commute(2))))
    kb.load(first)
    assert kb.trips().select("mode", "origin_name", "destination_name").rows()[:2] == [
        ("walk", "home", "place 2.0 km east of home"),
        ("walk", "place 2.0 km east of home", "home"),
    ]
    before = set(column(kb, "MATCH (:Visit)-[:THEN]->(trip:Trip)-[:THEN]->(:Visit) RETURN elementId(trip) + trip.id"))
    kb.load(write("b.csv", fixes_csv(logged(commute(2, start=MONDAY + 9 * DAY)))))
    assert kb.trips()["destination_name"].to_list() == ["work", "home"] * 4
    assert len(before) == 4
    assert before < set(column(kb, "MATCH (trip:Trip) RETURN elementId(trip) + trip.id"))
    kb.correct("ignore", kb.trips()["destination"][0])
    assert kb.trips()["destination_name"].to_list() == [None, "home"] * 4
    kb.unload(first.parent)
    assert column(kb, "MATCH (node:Trip|Leg) RETURN node") == []


def metres_from(spot, lats, lons):
    return distances(to_points(lats, lons), to_points(*spot))


def around_ignored(stops, spot, stated=(), **logger):
    """The trips of someone whose first and last stop are visits, unless they are at the ignored spot."""
    kept = [stop for stop in (stops[0], stops[-1]) if (stop.lat, stop.lon) != spot]
    visits = [Visit(stop.start, stop.end, stop.lat, stop.lon) for stop in kept]
    journeys = Journeys(logged(stops, **logger), visits, list(stated))
    ignored = ignored_places([{"action": "ignore", "spots": [list(spot)]}], 200)
    return find_trips(journeys), find_trips(journeys._replace(ignored=ignored))


@pytest.mark.parametrize("interval_s", [5, 60, 300])
@pytest.mark.parametrize(
    ("moves", "ends"),
    [
        ([(3000, 0, 1.4, 0)], [(0, None)]),
        ([(3000, 0, 1.4, 600), (3000, 0, 1.4, 0)], [(0, None), (None, 1)]),
        ([(3000, 0, 1.4, 4 * HOUR), (0, 3000, 4.5, 0)], [(0, None), (None, 1)]),
        ([(3000, 0, 1.2, 0), (-3000, 500, 1.2, 0)], [(0, None), (None, 1)]),
    ],
    ids=["ends", "halts", "stays", "turns back"],
)
def test_a_trip_that_calls_at_an_ignored_place_is_cut_well_short_of_it(moves, ends, interval_s):
    stops = route(*moves)
    spot = stops[1].lat, stops[1].lon
    _, trips = around_ignored(stops, spot, interval_s=interval_s)
    assert [(trip["origin"], trip["destination"]) for trip in trips] == ends
    for trip in trips:
        nearest = min(metres_from(spot, leg["lats"], leg["lons"]).min() for leg in trip["legs"])
        assert 300 <= nearest <= 810
        assert trip["distance_m"] == pytest.approx(3000 - nearest, abs=150)


def test_a_trip_that_only_passes_an_ignored_place_has_no_gap_there():
    whole, shown = around_ignored(route((6000, 0, 4.5, 0)), offset(*LEEDS, 3000, 0), interval_s=10)
    assert (len(whole), shown) == (1, whole)


def test_a_stated_distance_does_not_tell_how_far_a_cut_line_went_on():
    stops = route((3000, 0, 10, 0))
    stated = [Stated(stops[0].end, stops[1].start, "road", 4500)]
    (whole,), (shown,) = around_ignored(stops, (stops[1].lat, stops[1].lon), stated, interval_s=10)
    assert (whole["distance_m"], shown["mode"]) == (pytest.approx(4500, abs=50), "road")
    assert 3200 < shown["distance_m"] < 4100


def test_ignoring_a_merged_place_cuts_the_stored_trips_to_both_its_parts_until_it_is_undone(kb, write):
    days = commute(2) + commute(2, work=(0, 2000), start=MONDAY + 2 * DAY)
    kb.load(write("a.csv", fixes_csv(logged(days))))
    lines = "MATCH (leg:Leg) UNWIND leg.line AS at RETURN [at.latitude, at.longitude] ORDER BY leg.start, at.latitude"

    def nearest():
        assert len(kb.trips()) == 8
        lats, lons = zip(*column(kb, lines), strict=True)
        return [metres_from(offset(*LEEDS, *work), lats, lons).min() for work in ((2000, 0), (0, 2000))]

    before = nearest()
    assert max(before) < 100
    kept, other = kb.trips()["destination"].gather([0, 4])
    kb.correct("merge", kept, other)
    kb.correct("ignore", kb.trips()["destination"][0])
    assert min(nearest()) >= 300
    kb.correct("undo", next(row["key"] for row in kb.corrections().rows if row["action"] == "ignore"))
    assert nearest() == before


def test_googles_journeys_give_their_mode_and_distance(kb, write):
    def spot(east):
        return dict(zip(("latitudeE7", "longitudeE7"), (round(1e7 * x) for x in offset(*LEEDS, east, 0)), strict=True))

    def span(start, end):
        return {"duration": {"startTimestamp": iso(MONDAY + start * HOUR), "endTimestamp": iso(MONDAY + end * HOUR)}}

    journey = {"startLocation": spot(0), "endLocation": spot(3000), "activityType": "IN_TRAM", "distance": 4200}
    objects = [
        {"placeVisit": {"location": spot(0) | {"name": "Library"}} | span(0, 2)},
        {"activitySegment": journey | span(2, 2.75)},
        {"placeVisit": {"location": spot(3000) | {"name": "Baths"}} | span(2.75, 4)},
    ]
    assert [file.kind for file in kb.load(write("m.json", {"timelineObjects": objects})).files] == ["fixes", "checkins"]
    assert kb.trips().select("mode", "distance_m", "stated", "origin_name", "destination_name").rows() == [
        ("rail", 4200, True, "Library", "Baths")
    ]


def test_a_column_of_modes_is_used(kb, write):
    fixes = logged(route((3000, 0, 4, 0))).with_columns(pl.lit("Running").alias("Travel mode"))
    kb.load(write("f.csv", fixes_csv(fixes)))
    assert kb.trips().select("mode", "stated").rows() == [("walk", True)]


def test_other_tools_read_trips_and_pseudonyms_hide_where_they_lead(demo, cli, tmp_path):
    legs = demo.trips("ada")
    text = cli(demo, "trips", "ada", "--format", "trackintel").out
    theirs = trackintel.read_triplegs_csv(io.StringIO(text), index_col="id", crs="EPSG:4326")
    assert trackintel.geogr.calculate_haversine_length(theirs) == pytest.approx(legs["distance_m"].to_list(), abs=2)
    features = cli(demo, "trips", "ada", "--format", "geojson").json["features"]
    assert [each["geometry"]["type"] for each in features] == ["LineString"] * len(legs)
    hidden = demo.trips("ada", pseudonymise=tmp_path / "key")
    assert set(legs.columns) - set(hidden.columns) == {"origin_name", "destination_name"}
    assert set(hidden["origin"]) <= set(demo.places("ada", pseudonymise=tmp_path / "key")["place"]) - set(
        legs["origin"]
    )
