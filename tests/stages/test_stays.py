import numpy as np
import polars as pl
import pytest
from helpers import DAY, HOUR, LEEDS, MONDAY, commute, diary, logged
from hypothesis import given
from hypothesis import strategies as st

from graphkb.core.sphere import distances, to_points
from graphkb.demo.tracks import Stop, offset
from graphkb.stages.places import thesis
from graphkb.stages.places.footprints import visits_of
from graphkb.stages.places.roles import find_roles
from graphkb.stages.places.stays import find_stays
from graphkb.stages.places.track import Track

ERRANDS = diary((0, 0, 120), (3000, 0, 45), (3000, 4000, 200), (-2000, 1000, 60), (0, 0, 120))


def assert_found(fixes, stops, slack_s=300, within_m=100):
    stays = find_stays(Track.of(fixes.sort("time")))
    assert len(stays) == len(stops)
    assert (
        distances(stays.centres, to_points([stop.lat for stop in stops], [stop.lon for stop in stops])).max() < within_m
    )
    assert np.abs(np.array([stays.start, stays.end]).T - [(stop.start, stop.end) for stop in stops]).max() < slack_s


@pytest.mark.parametrize(
    ("logger", "slack_s"),
    [
        ({"interval_s": 1}, 120),
        ({"interval_s": 60}, 200),
        ({"interval_s": 600}, 700),
        ({"interval_s": 5, "noise_m": 35}, 200),
        ({"jump_share": 0.03}, 200),
    ],
)
@pytest.mark.parametrize("seed", range(3))
def test_known_stays_are_found_whatever_the_logger(logger, slack_s, seed):
    assert_found(logged(ERRANDS, seed, **logger), ERRANDS, slack_s)


def test_silence_indoors_is_staying():
    assert_found(logged(ERRANDS, interval_s=5, silent_indoors=True), ERRANDS[:-1])


@given(
    st.floats(-89.9, 89.9) | st.sampled_from([89.99, -89.99]),
    st.sampled_from([179.999, -180.0, 0.0]) | st.floats(-180, 180),
)
def test_stays_are_found_anywhere_on_earth(lat, lon):
    stops = diary((0, 0, 60), (2500, 0, 60), origin=(lat, lon))
    assert_found(logged(stops), stops)


def test_a_traffic_light_and_a_tunnel_are_no_visits():
    stops = diary((0, 0, 60), (2000, 0, 2), (4000, 0, 4), (14_000, 0, 60))
    fixes = logged(stops, interval_s=2)
    underground = pl.col("time").dt.epoch("s").is_between(stops[2].end + 200, stops[3].start - 200)
    assert_found(fixes.filter(~underground), [stops[0], stops[3]])


def test_a_gap_of_weeks_is_no_stay():
    stops = [
        Stop("home", *LEEDS, MONDAY, MONDAY + HOUR),
        Stop("home", *LEEDS, MONDAY + 21 * DAY, MONDAY + 21 * DAY + HOUR),
    ]
    assert_found(pl.concat(logged([stop]) for stop in stops), stops)


def test_a_logger_that_dies_on_the_road_makes_no_stay():
    stops = diary((0, 0, 60), (9000, 0, 600))
    dead = pl.col("time").dt.epoch("s").is_between(stops[0].end + 600, stops[1].end - HOUR)
    assert len(find_stays(Track.of(logged(stops).filter(~dead)))) == 2


def test_a_fast_train_is_no_outlier():
    stops = [
        Stop("a", *LEEDS, MONDAY, MONDAY + HOUR),
        Stop("b", *offset(*LEEDS, 0, 300_000), MONDAY + 2 * HOUR, MONDAY + 3 * HOUR),
    ]
    fixes = logged(stops, interval_s=60)
    assert len(find_stays(Track.of(fixes)).track.seconds) == len(fixes)
    assert_found(fixes, stops)


@pytest.mark.parametrize("tablet_s", [30, 47, 900])
def test_a_second_device_left_at_home_does_not_hide_the_day(tablet_s):
    stops = diary((0, 0, 120), (5000, 0, 300), (0, 0, 120))
    tablet = logged([Stop("home", *LEEDS, stops[0].start + 11, stops[-1].end)], 1, interval_s=tablet_s)
    assert_found(pl.concat([logged(stops), tablet]), stops, slack_s=400)


def test_two_devices_carried_together_make_one_day():
    assert_found(pl.concat([logged(ERRANDS), logged(ERRANDS, 1, interval_s=45)]), ERRANDS)


def test_a_short_stay_is_weighed_by_its_evidence():
    errand = diary((0, 0, 60), (2000, 0, 7), (0, 0, 60))
    assert_found(logged(errand, interval_s=5), errand)
    delay = diary((0, 0, 60), (2000, 0, 6), (4000, 0, 60))
    assert_found(logged(delay, interval_s=5), delay[::2])


def test_a_receiver_that_logs_trips_only_has_no_stay_at_a_bus_stop():
    stops = diary(*[(0, 0, 600), (800, 0, 12), (6000, 0, 500)] * 2, (0, 0, 1))
    fixes = logged(stops, interval_s=3, silent_indoors=True).drop("accuracy_m")
    assert_found(fixes, [stop for stop in stops if stop.end - stop.start > HOUR], within_m=120)


@pytest.mark.parametrize("size", [0, 1, 2])
def test_hardly_any_fixes_are_no_error(size):
    track = Track.of(logged(ERRANDS).head(size))
    assert len(find_stays(track)) == len(thesis.grid_stays(track, 100)[0]) == 0
    assert all(len(visits_of(thesis.threshold_stays(track, variant))) == min(size, 1) for variant in thesis.VARIANTS)


def path(*steps, every_s=10):
    """A track without noise, from (metres east for each step, how many steps)."""
    east = np.cumsum([0, *(metres for metres, count in steps for _ in range(count))])
    points = to_points(*np.array([offset(0.0005, 0.0, float(metres), 0) for metres in east]).T)
    unknown = np.full(len(east), np.nan)
    return Track(MONDAY + every_s * np.arange(len(east), dtype=float), points, unknown, unknown)


def test_p1a_small_cells_split_a_stay_and_p1b_large_ones_join_two():
    assert len(set(thesis.grid_stays(path((20, 1), (0, 20), (60, 1), (0, 20)), 50)[1])) == 2
    assert len(thesis.grid_stays(path((20, 1), (0, 20), (100, 4), (0, 20)), 1000)[0]) == 1


def test_p2_a_steady_journey_is_cut_into_false_stays_that_aif_filters_out():
    stays = thesis.threshold_stays(path((0, 60), (20, 120), (0, 60)), "T")
    intensities = stays.last - stays.first + 1
    # The two true stays, and a false one for each minute of the twenty between them.
    assert len(stays) == 22
    assert np.flatnonzero(thesis.aif_filter(np.zeros(22), intensities)).tolist() == [0, 21]
    assert len(thesis.threshold_stays(path((0, 60), (20, 120), (0, 60)), "S")) == 41


@pytest.mark.parametrize("stretch", [(10, 400), (100, 40)], ids=["P3a: slow", "P3b: fast, but below the median"])
def test_p3_a_stretch_below_the_speed_threshold_is_one_false_stay_too_wide_for_aif(stretch):
    visits = visits_of(thesis.threshold_stays(path((200, 250), stretch, (300, 250)), "V"))
    widths = np.array([east - west for west, _, east, _ in visits["bounds_m"]])
    assert widths.max() > thesis.AREA_M
    assert not thesis.aif_filter(widths, visits["fixes"].to_numpy())[widths.argmax()]


def test_thresholds_are_medians_and_further_tests_end_fewer_stays():
    assert thesis.threshold(np.array([0, 0, 0, 1, 2, 9.0])) == 2
    assert (thesis.max3consec(np.array([5, 50, 20, 21, 22, 90])), thesis.max3consec(np.array([5, 50, 5]))) == (22, 0)
    track = Track.of(logged(ERRANDS, interval_s=10))
    counts = {variant: len(thesis.threshold_stays(track, variant)) for variant in thesis.VARIANTS}
    # Each test moves the later anchors, so only time and heading, which end far fewer stays, have a certain order.
    assert counts["S"] > 2 * max(counts["T"], counts["V"], counts["A"])
    assert min(counts["T"], counts["V"], counts["A"]) > 2 * max(counts["H"], counts["AH"])
    assert thesis.threshold_stays(track, "T").end[-1] == track.seconds[-1]


def roles_of(*runs):
    visits, day = [], 0
    for home, days in runs:
        for stop in commute(days, start=MONDAY + day * DAY):
            place = home if stop.place == "home" else "office"
            visits.append(
                {
                    "place": place,
                    "start": stop.start * 1000,
                    "end": stop.end * 1000,
                    "utc_offset_min": 0,
                    "category": None,
                }
            )
        day += days
    return {
        place: (role, [(str(first), str(last)) for first, last in periods])
        for place, (role, periods) in find_roles(visits).items()
    }


def test_a_move_gives_two_homes_with_their_dates_and_a_holiday_does_not():
    assert roles_of(("flat", 20), ("hotel", 14), ("flat", 20), ("house", 15)) == {
        "flat": ("home", [("2025-03-03", "2025-04-25")]),
        "house": ("home", [("2025-04-26", "2025-05-10")]),
        "office": ("work", [("2025-03-03", "2025-05-09")]),
    }
