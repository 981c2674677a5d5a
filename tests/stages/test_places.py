import numpy as np
import polars as pl
import pytest
from helpers import DAY, HOUR, LEEDS, MONDAY, column, commute, diary, fixes_csv, logged
from hypothesis import given, settings
from hypothesis import strategies as st

from graphkb.core.settings import PlaceSettings
from graphkb.core.sphere import distances, to_points
from graphkb.demo.cohort import iso
from graphkb.demo.tracks import offset
from graphkb.stages.places.footprints import VISITS
from graphkb.stages.places.merging import merge
from graphkb.store.frames import to_frame, to_rows
from graphkb.store.queries import query_text


def visits_at(spots, origin=LEEDS, side=20, **more):
    rows = [
        dict(zip(("lat", "lon"), offset(*origin, east, north), strict=True))
        | {
            "start": n * 10**7,
            "end": n * 10**7 + 10**6,
            "radius_m": 30,
            "precise": False,
            "bounds_m": [-side / 2, -side / 2, side / 2, side / 2],
        }
        | {name: values[n] for name, values in more.items()}
        for n, (east, north) in enumerate(spots)
    ]
    users = pl.Series(more.get("user", ["ada"] * len(rows)))
    return to_frame(rows, VISITS).with_columns(user=users, assumed=pl.lit([], pl.List(pl.Int64)), utc_offset_min=0)


def grouped(kb, visits, **settings):
    return sorted(
        sorted(visits["start"].dt.epoch("ms")[group.rows] // 10**7)
        for group in merge(kb._store.graph, visits, PlaceSettings(**settings))
    )


@pytest.mark.parametrize("origin", [LEEDS, (0, 180), (-60, -179.9995), (89.9999, 0), (-90, 0)])
def test_overlapping_visits_are_one_place_anywhere(kb, origin):
    assert grouped(kb, visits_at([(-60, 0), (60, 0), (0, 70), (900, 0)], origin)) == [[0, 1, 2], [3]]


@settings(max_examples=15)
@given(st.lists(st.tuples(st.integers(0, 1500), st.integers(0, 200)), min_size=1, max_size=30), st.randoms())
def test_the_merge_ignores_order_loses_no_visit_and_chains_no_street(kb, spots, random):
    visits = visits_at(spots)
    groups = grouped(kb, visits)
    assert groups == grouped(kb, visits[random.sample(range(len(spots)), len(spots))])
    assert sorted(row for group in groups for row in group) == list(range(len(spots)))
    assert max(np.ptp([spots[row][0] for row in group]) for group in groups) <= 2 * 200 + 50
    assert column(kb, "RETURN COUNT { (:Footprint) }") == [0]


def test_a_home_with_thousands_of_visits_is_a_few_footprints_found_by_the_point_index(kb):
    visits = visits_at(np.random.default_rng(0).normal(0, 20, (5000, 2)).tolist())
    assert [len(group) for group in grouped(kb, visits)] == [5000]
    graph = kb._store.graph
    graph.write("stages/places/merge/collapse", visits=to_rows(visits.with_row_index("row")), size_m=200)
    assert column(kb, "RETURN COUNT { (:Footprint) }")[0] < 120
    assert "NodeIndexSeekByRange" in str(
        graph.driver.execute_query(
            "EXPLAIN " + query_text("pipeline/stages/places/merge/overlaps"), size_m=200
        ).summary.plan
    )


def test_neighbouring_venues_stay_apart_where_the_data_shows_them(kb):
    spots = [(0, 0)] * 3 + [(110, 0)] * 3
    assert grouped(kb, visits_at(spots)) == [[0, 1, 2, 3, 4, 5]]
    assert (
        grouped(kb, visits_at(spots, precise=[True] * 6))
        == grouped(kb, visits_at(spots), size_m=80)
        == [[0, 1, 2], [3, 4, 5]]
    )
    assert grouped(kb, visits_at([(0, 0), (10, 0), (120, 0)], venue=["Café", "Bank", "Café"])) == [[0, 2], [1]]


def test_two_steady_positions_of_one_home_are_one_place(kb):
    nights = visits_at([(0, 0)] * 3 + [(110, 0)] * 3, precise=[True] * 6)
    assert grouped(kb, nights.with_columns(end=pl.col("start") + pl.duration(hours=9))) == [[0, 1, 2, 3, 4, 5]]


@pytest.mark.parametrize("method", ["default", "AIF"])
def test_people_who_are_merged_together_keep_their_own_places(kb, method):
    assert grouped(kb, visits_at([(0, 0)] * 4, user=["ada", "ben"] * 2), method=method) == [[0, 2], [1, 3]]


def test_one_persons_corrections_and_visits_leave_anothers_places_alone(kb, write):
    kb.load(write("a.csv", fixes_csv(logged(commute(2)))))
    alone = kb.places("ada")
    kb.load(write("b.csv", fixes_csv(logged(commute(5), 1), "ben")))
    kb.correct("name", kb.places("ben")["place"][0], "Nest")
    kb.analyze("places", place_size_m=201)
    assert kb.places("ada").equals(alone)
    assert kb.places("ben")["name"].to_list() == ["Nest", None]


def test_aif_merges_components_repeatedly_and_refuses_to_pass_three_kilometres(kb):
    assert grouped(kb, visits_at([(0, 0), (45, 0), (90, 0), (300, 0), (360, 0)], side=100), method="AIF") == [
        [0, 1, 2],
        [3],
        [4],
    ]
    assert len(grouped(kb, visits_at([(400 * n, 0) for n in range(9)], side=1000), method="AIF")) == 9
    assert column(kb, "CALL gds.graph.list() YIELD graphName RETURN graphName") == []


def test_features_roles_and_transitions_by_local_time(kb, write):
    kb.load(write("f.csv", fixes_csv(logged(commute(5, origin=(-41.3, 174.76), zone_hours=13), interval_s=60))))
    places = {row["role"]: row for row in kb.places().to_dicts()}
    assert (places["home"]["frequency"], places["work"]["frequency"]) == (6, 5)
    assert (places["work"]["role_since"], places["work"]["role_until"], places["work"]["important"]) == (
        "2025-03-03",
        "2025-03-07",
        True,
    )
    assert places["work"]["intensity_s"] == pytest.approx(5 * 8.67 * HOUR, rel=0.01)
    assert 40 < places["work"]["area_m"] < 250
    assert kb.visits()["utc_offset_min"].unique().to_list() == [780]
    assert sorted(column(kb, "MATCH (a)-[n:NEXT]->(b) RETURN [a.role, b.role, n.count]")) == [
        ["home", "work", 5],
        ["work", "home", 5],
    ]


def test_check_ins_name_visits_and_stand_in_for_missing_fixes(kb, write):
    stops = diary((0, 0, 60), (2000, 0, 60), (0, 0, 60))
    far = offset(*LEEDS, 9000, 0)
    rows = [
        (stops[1].start + 60, "Café", None, None),
        (stops[0].start + 600, "From the sofa", *far),
        (MONDAY + 9 * DAY, "4b4cd551f964a520c8c026e3", *far),
    ]
    checkins = [
        {"user": "ada", "time": iso(time), "venue": venue, "category": "Zoo", "lat": lat, "lon": lon}
        for time, venue, lat, lon in rows
    ]
    kb.load(write("f.csv", fixes_csv(logged(stops))), write("c.jsonl", checkins))
    assert kb.visits().select("name", "source").rows() == [
        (None, "fixes"),
        ("Café", "fixes"),
        (None, "fixes"),
        ("Zoo", "checkin"),
    ]


def test_a_visit_that_google_reports_keeps_its_span_and_name(kb, write):
    span = {"startTimestamp": iso(MONDAY), "endTimestamp": iso(MONDAY + 2 * HOUR)}
    visit = {"location": {"latitudeE7": 538000000, "longitudeE7": -15500000, "name": "Library"}, "duration": span}
    kb.load(write("m.json", {"timelineObjects": [{"placeVisit": visit}]}))
    assert kb.places().select("name", "intensity_s").rows() == [("Library", 2 * HOUR)]


def test_ids_and_corrections_survive_new_data_and_only_affected_visits_are_redone(kb, write, cli):
    entries = [(0, 0, 60), (2000, 0, 60), (4000, 0, 60), (6000, 0, 60), (0, 0, 60)]
    kb.load(write("a.csv", fixes_csv(logged(diary(*entries)))))
    first, second, third, fourth, _ = kb.visits()["place"]
    for words in (["name", first, "Allotment"], ["merge", second, third], ["ignore", fourth]):
        assert cli(kb, "correct", *words).status == 0
    before, nodes = kb.places(), set(column(kb, "MATCH (v:Visit) RETURN elementId(v) + v.key"))
    assert sorted(before.select("name", "frequency").rows(), key=str) == [("Allotment", 2), (None, 2)]
    kb.load(write("b.csv", fixes_csv(logged(diary(*entries, start=MONDAY - 9 * DAY), 1))))
    after = kb.places()
    assert dict(after.select("place", "name").rows()) == dict(before.select("place", "name").rows())
    assert after["frequency"].to_list() == [4, 4]
    assert nodes < set(column(kb, "MATCH (v:Visit) RETURN elementId(v) + v.key"))
    kb.correct("undo", kb.corrections("ada").rows[-1]["key"])
    assert len(kb.places()) == 3


def test_a_place_lies_among_its_visits(demo):
    both = demo.visits().join(demo.places().select("place", pl.col("lat", "lon").name.prefix("place_")), on="place")
    assert distances(to_points(both["lat"], both["lon"]), to_points(both["place_lat"], both["place_lon"])).max() < 250
