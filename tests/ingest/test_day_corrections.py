"""Putting roles, visits and modes right, and asking about a time."""

from datetime import UTC, datetime

import polars as pl
import pytest
from crawling import get, parsed
from helpers import DAY, HOUR, JAZZ, LEEDS, MONDAY, commute, diary, fixes_csv, logged, posts

from graphkb import GraphkbError
from graphkb.demo.cohort import iso
from graphkb.demo.tracks import offset

TUESDAY = {"since": "2025-03-04", "until": "2025-03-04"}


@pytest.fixture
def week(kb, write):
    kb.load(write("f.csv", fixes_csv(logged(commute(5), interval_s=60))))
    return dict(kb.places().select("role", "place").rows())


def said(kb):
    return [row["said"] for row in kb.corrections().rows]


def undo_all(kb):
    for row in reversed(kb.corrections().rows):
        kb.correct("undo", row["key"])


def tuesday(kb):
    hours = (pl.col("start", "end").dt.epoch("s") - MONDAY - DAY) / HOUR
    return kb.visits(**TUESDAY).select("caption", hours.round(1)).rows()


def test_a_role_is_set_and_taken_away(kb, week, cli):
    before = kb.places()
    assert cli(kb, "correct", "role", week["work"], "home").status == 0
    assert kb.places().select("role", "role_since").rows() == [("home", "2025-03-03")] * 2
    assert kb.places()["caption"].n_unique() == 2
    assert kb.panel()["home_hours"].item() > 110
    kb.correct("role", week["work"], "None")
    assert kb.places()["role"].to_list() == ["home", None]
    assert said(kb)[1] == "Place 2.0 km east of home is neither a home nor a work place."
    undo_all(kb)
    assert kb.places().equals(before)


def test_visits_are_added_retimed_and_deleted_and_that_outlasts_new_data_and_a_restore(
    kb, week, write, wipe, cli, tmp_path
):
    before = kb.visits(), kb.trips()
    kb.correct_visit("ada", start="2025-03-04T12:00", end="2025-03-04T13:00", place=week["home"])
    assert cli(kb, "correct", "visit", "ada", "2025-03-04 15:00", "--end", "2025-03-04T16:00").status == 0
    kb.correct_visit("ada", datetime(2025, 3, 4, 9, tzinfo=UTC), delete=True)
    expected = [("home", -6.7, 8), ("home", 12, 13), ("work", 13, 16), ("home", 17.3, 32)]
    assert tuesday(kb) == expected
    assert kb.visits(**TUESDAY).select("source", "observed_s").rows()[1:3] == [("person", 0), ("person", 3 * HOUR)]
    assert said(kb)[0] == "A visit to home is added, on 4 Mar 2025 from 12:00 to 13:00."
    assert said(kb)[1].startswith("The visit to work was on 4 Mar 2025 from 13:00 to 16:00, and not on 4 Mar")
    assert "Left out for 3 h" in get(kb.pages(), "/day?user=ada&day=2025-03-04")

    kb.load(earlier := write("g.csv", fixes_csv(logged(commute(2, start=MONDAY - 9 * DAY)))))
    kb.db.backup(tmp_path / "backup.zip")
    wipe()
    kb.db.restore(tmp_path / "backup.zip")
    assert tuesday(kb) == expected
    kb.unload(earlier)
    undo_all(kb)
    assert (kb.visits().equals(before[0]), kb.trips().equals(before[1])) == (True, True)


def test_a_visit_that_was_missed_is_added_where_the_fixes_are(kb, write):
    stops = diary((0, 0, 60), (2000, 0, 4), (4000, 0, 60))
    kb.load(write("f.csv", fixes_csv(logged(stops))))
    assert len(kb.visits()) == 2
    kb.correct_visit("ada", start=iso(stops[1].start), end=iso(stops[1].end))
    assert kb.visits()["lon"].to_list() == pytest.approx([stop.lon for stop in stops], abs=0.0005)
    assert kb.trips()["trip"].n_unique() == 2


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({}, "to add a visit"),
        ({"at": "2025-03-04T12:00"}, "to add a visit"),
        ({"at": "2025-03-04T08:10", "delete": True}, "no visit at 2025-03-04T08:10"),
        ({"at": "2025-03-04", "delete": True}, "is not a time"),
        ({"at": "2025-03-04T12:00", "end": "2025-03-04T07:00"}, "ends after it starts"),
        ({"start": "2024-03-04T12:00", "end": "2024-03-04T13:00"}, "about a week or more"),
        ({"start": "2025-03-09T12:00", "end": "2025-03-09T13:00"}, "name the place"),
    ],
)
def test_a_visit_that_cannot_be_is_refused(kb, week, given, message):
    with pytest.raises(GraphkbError, match=message):
        kb.correct_visit("ada", **given)
    assert said(kb) == []


def test_a_narrower_consent_takes_the_corrections_of_its_days_along(kb, week, write):
    for day in (3, 6):
        kb.correct_visit("ada", start=f"2025-03-0{day}T12:00", end=f"2025-03-0{day}T13:00", place=week["home"])
    kb.set_attributes(write("people.csv", "user,consent_from\nada,2025-03-05\n"), erase=False, agree=lambda _: True)
    kb.analyze("places")
    assert said(kb) == ["A visit to home is added, on 6 Mar 2025 from 12:00 to 13:00."]
    with pytest.raises(GraphkbError, match="consent window"):
        kb.correct_visit("ada", start="2025-03-04T12:00", end="2025-03-04T13:00", place=week["home"])


def test_a_mode_is_set_for_once_or_for_its_route(kb, week, write, cli):
    kb.correct_mode("ada", "2025-03-04T08:10", "Bike")
    assert kb.trips()["mode"].to_list() == ["walk"] * 2 + ["bike"] + ["walk"] * 7
    assert cli(kb, "correct", "mode", "ada", "2025-03-05T17:10", "rail", "--route").status == 0
    kb.load(
        write(
            "g.csv",
            fixes_csv(logged(commute(1, start=MONDAY + 9 * DAY) + commute(1, work=(0, 2000), start=MONDAY + 10 * DAY))),
        )
    )
    assert kb.trips()["mode"].to_list() == ["rail"] * 2 + ["bike"] + ["rail"] * 9 + ["walk"] * 2
    assert said(kb)[1] == "Between work and home, what seems to be on foot is by rail."
    undo_all(kb)
    assert set(kb.trips()["mode"]) == {"walk"}


def test_a_place_that_is_merged_in_leaves_the_main_one_as_it_was(kb, week, write):
    kb.load(write("g.csv", fixes_csv(logged(diary((0, 3600, 60), start=MONDAY + 20 * DAY)))))
    home, _, once = kb.places().to_dicts()
    kb.correct("merge", once["place"], home["place"])
    merged = kb.places().row(0, named=True)
    assert [merged[name] for name in ("place", "lat", "area_m")] == [home[name] for name in ("place", "lat", "area_m")]
    assert merged["frequency"] == home["frequency"] + 1


def test_one_of_several_venues_at_a_spot_is_corrected_and_an_undone_name_gives_back_the_one_before(kb, write):
    spot = dict(zip(("lat", "lon"), offset(*LEEDS, 0, 0), strict=True))
    venues = ["Baths", "Café", "Deli", "Gym"]
    kb.load(
        write(
            "c.jsonl",
            [{"user": "ada", "time": iso(MONDAY + n * DAY), "venue": each, **spot} for n, each in enumerate(venues)],
        )
    )
    ids = dict(kb.places().select("name", "place").rows())
    kb.correct("ignore", ids["Café"])
    for name in ("Pool", "Lido"):
        kb.correct("name", ids["Gym"], name)
    kb.correct("undo", kb.corrections().rows[-1]["key"])
    assert dict(kb.places().select("name", "place").rows()) == {
        "Baths": ids["Baths"],
        "Deli": ids["Deli"],
        "Pool": ids["Gym"],
    }
    kb.correct("merge", ids["Deli"], ids["Gym"])
    assert sorted(kb.places().select("name", "frequency").rows()) == [("Baths", 1), ("Pool", 2)]
    kb.analyze()
    person = parsed(kb.pages(), "/person?user=ada")
    assert "Monday 0:00: 1 check-in" in person.css_first("#rhythm").html
    assert "check-ins" in person.css_first("#time").text()


def test_an_ignored_places_time_is_shown_as_left_out(kb, week):
    kb.correct("ignore", week["work"])
    timeline = parsed(kb.pages(), "/day?user=ada&day=2025-03-04").css_first(".timeline").text()
    assert ("Left out for 8 h" in timeline, "Not tracked" in timeline) == (True, False)


def test_the_usual_week_counts_only_the_days_that_are_asked_for(kb, write):
    kb.load(write("f.csv", fixes_csv(logged(commute(14), interval_s=120))))
    kb.analyze()
    hints = parsed(kb.pages(), "/person?user=ada&since=2025-03-05&until=2025-03-11").css("#rhythm a > title")
    assert [hint.text().endswith(" 0% not tracked") for hint in hints] == [True] * 168


def test_a_trip_after_the_clocks_change_begins_when_its_visit_ends(kb, write):
    stops = commute(1, start=MONDAY + 25 * DAY) + commute(1, start=MONDAY + 28 * DAY)
    kb.load(write("f.csv", fixes_csv(logged(stops, interval_s=120))))
    kb.analyze()
    events = parsed(kb.pages(), "/day?user=ada&day=2025-03-31").css(".timeline li")
    assert [event.attributes["class"] for event in events] == ["home", "walk", "elsewhere", "walk", "home"]
    assert events[1].css_first("time").text()[:4] in ("08:5", "09:0")


def test_tables_are_of_the_local_days_that_are_asked_for(kb, write, cli):
    tokyo = commute(4, origin=(35.68, 139.77), zone_hours=9)
    kb.load(write("f.csv", fixes_csv(logged(tokyo, interval_s=120))), write("p.jsonl", posts("ada", *[JAZZ] * 48)))
    opens = datetime(2025, 3, 3, 15, tzinfo=UTC)
    assert kb.posts(**TUESDAY)["time"].gather([0, -1]).to_list() == [opens, datetime(2025, 3, 4, 14, tzinfo=UTC)]
    assert (kb.fixes(**TUESDAY)["time"][0] - opens).total_seconds() == pytest.approx(60, abs=60)
    assert [len(table(**TUESDAY)) for table in (kb.fixes, kb.visits, kb.trips)] == [720, 3, 2]
    hours = kb.places(**TUESDAY).select("role", (pl.col("intensity_s") / HOUR).round(), "frequency")
    assert hours.rows() == [("home", 15, 2), ("work", 9, 1)]
    assert len(kb.trips(since="2025-03-04T07:00Z", until="2025-03-04T09:00Z")) == 1
    assert "distance_km" in cli(kb, "trips", "--since", "2025-03-04").out
    assert "distance_m" in cli(kb, "trips", "--until", "2025-03-04", "--format", "csv").out
    assert "is not a date" in cli(kb, "visits", "--since", "soon").err
