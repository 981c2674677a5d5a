import io
import math
from datetime import UTC, date, datetime
from zoneinfo import ZoneInfo

import numpy as np
import polars as pl
import pytest
import trackintel
from helpers import DAY, GOAL, HOUR, JAZZ, LEEDS, MONDAY, commute, fixes_csv, logged, posts
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import entropy

from graphkb import GraphkbError
from graphkb.core.progress import Reporter
from graphkb.demo.cohort import iso
from graphkb.demo.tracks import Stop
from graphkb.read.comparison import compare, groups_of, note_small
from graphkb.stages.days.local_days import by_day


@given(
    st.integers(int(MONDAY), int(MONDAY + 365 * DAY)),
    st.integers(0, 40 * DAY),
    st.sampled_from(["Europe/London", "America/Santiago", "Australia/Lord_Howe", "Asia/Kathmandu"]),
)
def test_local_days_cover_a_span_once(start, length, zone):
    days = list(by_day(start, start + length, ZoneInfo(zone)))
    assert [since for _, since, _ in days] + [start + length] == [start] + [until for _, _, until in days]
    assert all(datetime.fromtimestamp((since + until) / 2, ZoneInfo(zone)).date() == day for day, since, until in days)


@pytest.mark.parametrize(("first", "hours"), [("2025-03-29T00:00Z", 23), ("2025-10-24T23:00Z", 25)])
def test_one_visit_is_split_into_days_of_23_and_25_hours(kb, write, first, hours):
    start = datetime.fromisoformat(first).timestamp()
    kb.load(write("f.csv", fixes_csv(logged([Stop("home", *LEEDS, start - HOUR, start + 4 * DAY)], interval_s=120))))
    days = kb.panel(every="day")
    assert days["tracked_hours"][1:4].to_list() == days["home_hours"][1:4].to_list() == [24, hours, 24]
    assert days.select("distance_m", "radius_of_gyration_m", "place_entropy", "regularity", "work_hours").row(2) == (
        0,
        0,
        0,
        1,
        None,
    )


def test_what_is_not_known_is_empty_and_no_period_is_missing(kb, write, two):
    kb.load(
        write(
            "f.csv",
            fixes_csv(
                logged(commute(3) + commute(3, start=MONDAY + 21 * DAY), interval_s=120).filter(
                    ~pl.col("time").dt.epoch("s").is_between(MONDAY + 3 * DAY, MONDAY + 21 * DAY)
                )
            ),
        ),
        write(
            "p.jsonl",
            [*posts("ada", JAZZ, "RT @ben: no", JAZZ, start=MONDAY + 8 * DAY, step=7 * DAY), *posts("ben", JAZZ)],
        ),
        write(
            "c.jsonl",
            [
                {"user": "cy", "time": iso(MONDAY + n * HOUR), "venue": str(n), "lat": 53.8 + n / 100, "lon": 1}
                for n in (1, 2)
            ],
        ),
    )
    kb.analyze("topics", topics=two)
    rows = kb.panel()
    assert rows.select("user", "period", "posts", "topic_music", "places", "new_places").rows() == [
        ("ada", date(2025, 3, 3), None, None, 2, 2),
        ("ada", date(2025, 3, 10), 1, 1, None, None),
        ("ada", date(2025, 3, 17), 0, None, None, None),
        ("ada", date(2025, 3, 24), 1, 1, 2, 0),
        ("ben", date(2025, 3, 3), 1, 1, None, None),
        ("cy", date(2025, 3, 3), None, None, 2, 2),
    ]
    assert rows["tracked_hours"].to_list() == [pytest.approx(72, abs=0.1), 0, 0, pytest.approx(72, abs=0.1), None, None]
    assert rows["distance_m"].to_list() == [
        pytest.approx(12_000, rel=0.1),
        None,
        None,
        pytest.approx(12_000, rel=0.1),
        None,
        None,
    ]
    assert rows["work_hours"][:2].to_list() == [pytest.approx(26, abs=0.5), None]
    assert rows.select("radius_of_gyration_m", "place_entropy").row(-1) == pytest.approx((556, math.log(2)), rel=0.001)
    assert kb.panel("ada", every="month", since="2025-03-20").select("posts", "new_places").rows() == [(1, 0)]


def test_a_post_counts_on_its_local_day(kb, write):
    kb.load(write("p.jsonl", posts("ada", JAZZ, start=MONDAY + 2 * HOUR)))
    kb.set_timezone("ada", "America/Denver")
    assert kb.panel(every="day")["period"].to_list() == [date(2025, 3, 2)]


def test_the_measures_agree_with_trackintel_and_scipy(demo, cli):
    """In March, Leeds is on UTC until the 30th."""
    (week,) = demo.panel("ada", since="2025-03-17", until="2025-03-23").to_dicts()
    first, after = (datetime(2025, 3, day, tzinfo=UTC) for day in (17, 24))
    stays = trackintel.read_staypoints_csv(
        io.StringIO(demo.visits("ada", format="trackintel")), index_col="id", crs="EPSG:4326"
    )
    stays = stays[(stays["finished_at"] > first) & (stays["started_at"] < after)].copy()
    stays["started_at"], stays["finished_at"] = (
        stays["started_at"].clip(lower=first),
        stays["finished_at"].clip(upper=after),
    )
    seconds = (stays["finished_at"] - stays["started_at"]).dt.total_seconds().groupby(stays["location_id"]).sum()
    assert week["radius_of_gyration_m"] == pytest.approx(
        trackintel.analysis.radius_gyration(stays, method="duration").item(), rel=0.002
    )
    assert (week["place_entropy"], week["places"]) == (pytest.approx(entropy(seconds), abs=1e-4), len(seconds))
    assert demo.panel("ada")["distance_m"].sum() == pytest.approx(demo.trips("ada")["distance_m"].sum(), abs=7)


def test_regularity_is_the_share_of_other_days_with_the_same_place_at_the_same_time(kb, write):
    def stay(day, lat):
        return {
            "user": "ada",
            "time": iso(MONDAY + day * DAY),
            "end": iso(MONDAY + day * DAY + 9 * HOUR),
            "venue": str(lat),
            "lat": lat,
            "lon": -1.5,
        }

    kb.load(write("c.jsonl", [stay(0, 53.8), stay(1, 53.8), stay(2, 53.8), stay(3, 53.9)]))
    assert kb.panel(every="day")["regularity"].to_list() == pytest.approx([2 / 3, 2 / 3, 2 / 3, 0], abs=1e-4)


def means(kb, measure, **options):
    return kb.compare("arm", **options).filter(measure=measure)["mean"].to_list()


def in_arms(kb, write, *files):
    kb.load(*files)
    kb.set_attributes(write("arms.csv", "user,arm\nada,a\nben,b\n"))


def test_a_partly_tracked_week_counts_for_what_was_seen_of_it(kb, write, notes):
    """Both live the same day again and again. Ben's log goes on for six hours of a second week."""
    log = logged(commute(8), interval_s=120)
    ada, ben = (log.filter(pl.col("time").dt.epoch("s") < MONDAY + 7 * DAY + more) for more in (0, 6 * HOUR))
    in_arms(kb, write, write("a.csv", fixes_csv(ada)), write("b.csv", fixes_csv(ben, "ben")))
    rows, week = kb.compare("arm"), kb.panel("ada").row(0, named=True)
    for measure in ("home_hours", "work_hours", "distance_m", "places", "radius_of_gyration_m"):
        assert rows.filter(measure=measure)["mean"].to_list() == pytest.approx([week[measure]] * 2, rel=0.04)
    assert means(kb, "tracked_hours") == pytest.approx([168, (168 + 6) * 7 / 8], abs=0.2)
    assert means(kb, "home_hours", least_hours=100) == pytest.approx([week["home_hours"]] * 2, abs=0.1)
    two_days = kb.panel("ada", until="2025-03-04")["distance_m"].item()
    assert means(kb, "distance_m", until="2025-03-04") == pytest.approx([3.5 * two_days] * 2, rel=0.01)
    assert "share no" not in notes
    assert "scaled up" not in notes
    assert means(kb, "home_hours", since="2025-03-10") == [None, pytest.approx(168)]
    assert "The hours and distances of 1 person are scaled up from less than half of their time" in notes


def test_posts_of_partial_first_and_last_weeks_count_for_their_days(kb, write, two):
    """Ada posts daily from a Saturday to a Monday, and Ben on three Wednesdays."""
    daily = posts("ada", GOAL, GOAL, *[JAZZ] * 8, start=MONDAY + 5 * DAY + 12 * HOUR, step=DAY)
    weekly = posts("ben", *[JAZZ] * 3, start=MONDAY + 2 * DAY + 12 * HOUR, step=7 * DAY)
    in_arms(kb, write, write("p.jsonl", daily + weekly))
    kb.analyze("topics", topics=two)
    assert means(kb, "posts") == [7, 1]
    assert means(kb, "posts", every="day") == pytest.approx([1, 1 / 7], abs=1e-4)
    assert means(kb, "posts", every="month")[0] == 31
    assert means(kb, "posts", since="2025-03-12", until="2025-03-13") == [7, 3.5]
    assert means(kb, "topic_music") == [0.8, 1]
    assert kb.compare("arm", since="2030-01-01").is_empty()


def test_groups_whose_records_share_no_period_are_said_to(kb, write, notes):
    check_ins = [{"user": user, "time": iso(MONDAY), "venue": "Inn", "lat": 53.8, "lon": 1} for user in ("ada", "ben")]
    written = posts("ada", JAZZ, start=MONDAY) + posts("ben", JAZZ, start=MONDAY + 14 * DAY)
    in_arms(kb, write, write("p.jsonl", written), write("c.jsonl", check_ins))
    assert means(kb, "posts", every="month") == means(kb, "places", every="month") == [1, 1]
    assert "share no" not in notes
    kb.compare("arm")
    assert [note for note in notes.notes if "share no" in note] == [
        "The groups' posts share no week, so a difference may be one of time: "
        "'a' from 2025-03-03 to 2025-03-03, 'b' from 2025-03-17 to 2025-03-17."
    ]


def grouped(values, arms):
    people = pl.DataFrame({"user": [str(n) for n in range(len(values))], "posts": values, "group": arms})
    return compare(people.drop("group"), people.drop("posts"))


def test_intervals_are_over_people_and_cover_the_truth():
    random, arms = np.random.default_rng(0), ["a"] * 12 + ["b"] * 12
    rows = pl.concat(grouped(random.normal(5, 1, 24), arms) for _ in range(150))
    assert 0.91 < ((rows["low"] < 5) & (rows["high"] > 5)).mean() < 0.99
    assert 0.91 < ((rows["difference_low"] < 0) & (rows["difference_high"] > 0)).mean() < 0.995
    assert rows["difference_low"][0] == -rows["difference_high"][1]


def test_a_small_group_is_named_as_such_and_a_tiny_one_has_no_interval(notes):
    arms = ["a"] * 2 + ["b"] * 10
    note_small(groups_of(pl.DataFrame({"user": list("abcdefghijkl"), "arm": arms}), notes), notes)
    assert notes.notes == ["The group 'a' is too small to tell: it has 2 people."]
    assert grouped(np.arange(12.0), arms).select("too_small", pl.col("low").is_null()).rows() == [
        (True, True),
        (False, False),
    ]


def test_a_number_with_many_values_is_split_at_its_median():
    people = pl.DataFrame({"user": list("abcdefghij"), "age": range(21, 31)})
    assert groups_of(people, Reporter())["group"].to_list() == ["up to 25"] * 5 + ["over 25"] * 5
    with pytest.raises(GraphkbError, match="age has 1 value"):
        groups_of(people.with_columns(age=3), Reporter())


def test_the_demos_arms_are_compared_and_drawn(demo, tmp_path):
    rows = demo.compare("arm", least_hours=100, plot=tmp_path / "arms.svg")
    weeks = demo.panel().filter(pl.col("tracked_hours") >= 100, arm="app")
    people = weeks.group_by("user").agg(home_hours=168 * pl.sum("home_hours") / pl.sum("tracked_hours"))
    assert rows.filter(measure="home_hours", group="app")["mean"].item() == pytest.approx(
        people["home_hours"].mean(), abs=1e-3
    )
    assert "Means of a week, by arm" in (tmp_path / "arms.svg").read_text()
    assert "Half marathon" in demo.compare("arm", interests=True).filter(group="control")["term"]
    assert (
        demo.compare("arm", interests=True, pseudonymise=tmp_path / "key")["term"].str.contains("^w[0-9a-f]{16}$").all()
    )
