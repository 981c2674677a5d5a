from dataclasses import replace
from datetime import UTC, datetime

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
from graphkb.stages.places.stays import find_stays
from graphkb.stages.places.track import Track
from graphkb_loaders.batches import TIME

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


def seconds():
    return pl.col("time").dt.epoch("s")


def moved(fixes, when, east_m):
    """The fixes of some moments, as if they were all taken at one wrong spot."""
    lat, lon = offset(*LEEDS, east_m, 0)
    return fixes.with_columns(
        lat=pl.when(when).then(lat).otherwise("lat"), lon=pl.when(when).then(lon).otherwise("lon")
    )


@pytest.mark.parametrize(("phone_s", "tablet_s"), [(60, 1200), (600, 60), (300, 3000)])
def test_of_two_named_devices_the_one_that_moved_last_is_followed(phone_s, tablet_s):
    stops = commute(3)
    phone = logged(stops, interval_s=phone_s).with_columns(device=pl.lit("phone"))
    tablet = logged([Stop("home", *LEEDS, stops[0].start + 7, stops[-1].end)], 1, interval_s=tablet_s)
    assert_found(pl.concat([phone, tablet.with_columns(device=pl.lit("tablet"))]), stops, slack_s=900)


def test_two_phones_that_take_turns_both_count():
    stops = diary((0, 0, 200), (3000, 0, 200), (0, 0, 200), (0, 4000, 200), (0, 0, 200))
    outings = ([*stops[:2], replace(stops[2], end=stops[-1].end)], [replace(stops[0], end=stops[2].end), *stops[3:]])
    fixes = (logged(own, n, interval_s=70).with_columns(device=pl.lit(str(n))) for n, own in enumerate(outings))
    assert_found(pl.concat(fixes), stops)


@pytest.mark.parametrize("east_m", [9000, 400_000])
def test_a_position_that_leaps_away_for_hours_and_back_is_no_visit(east_m):
    stops = commute(2)
    hours = (seconds() - MONDAY) / HOUR
    wrong = hours.is_between(3, 5) | hours.is_between(19, 22) | hours.is_between(23, 27)
    found = find_stays(Track.of(moved(logged(stops, interval_s=200), wrong, east_m)))
    assert np.abs(found.end - [stop.end for stop in stops]).max() < 400


def test_a_stale_fix_on_waking_does_not_erase_a_real_day():
    stops = commute(1, work=(15_000, 0))
    hours = (seconds() - MONDAY) / HOUR
    fixes = logged(stops, interval_s=120).filter(~hours.is_between(17, 18))
    assert len(find_stays(Track.of(moved(fixes, hours.is_between(8, 8.5), 0)))) == 3


@pytest.mark.parametrize("strays", [1, 2])
def test_stray_fixes_of_a_resting_phone_do_not_cut_the_night(strays):
    stops = commute(2)
    fixes = logged(stops, interval_s=40)
    hours = (seconds() - MONDAY) / HOUR
    fixes = fixes.filter(~hours.is_between(18, 31) | hours.floor().is_first_distinct())
    assert_found(moved(fixes, hours.is_between(26, 25.5 + strays), 350), stops)


def test_a_short_errand_next_door_is_not_taken_for_a_stray_fix():
    stops = diary((0, 0, 120), (300, 0, 40), (0, 0, 120))
    assert_found(logged(stops, interval_s=300), stops, slack_s=400)


@pytest.mark.parametrize(
    ("off", "lasts_until"),
    [((60, 79.5), 65), ((70, 82), 80), ((70, 79), 80)],
    ids=["at work", "at home, until work", "at home, for the night"],
)
def test_when_a_logger_dies_the_stay_lasts_as_such_stays_do(off, lasts_until):
    hours = (seconds() - MONDAY) / HOUR
    stays = find_stays(Track.of(logged(commute(5), interval_s=120).filter(~hours.is_between(*off))))
    cut_off = np.searchsorted(stays.start, MONDAY + off[0] * HOUR) - 1
    assert (stays.end[cut_off] - MONDAY) / HOUR == pytest.approx(lasts_until, abs=0.5)


def test_a_stop_at_which_the_logger_dies_ends_soon():
    stops = diary((0, 0, 300), (3000, 0, 300), (0, 0, 300), (0, 2000, 25), (5000, 5000, 900))
    fixes = logged(stops, interval_s=120).filter(~seconds().is_between(stops[3].end - 60, stops[4].end - HOUR))
    assert find_stays(Track.of(fixes)).end[3] == pytest.approx(stops[3].end, abs=600)


def test_a_logger_that_is_off_from_one_working_day_to_the_next_makes_no_night_at_work():
    hours = (seconds() - MONDAY) / HOUR
    stays = find_stays(Track.of(logged(commute(6), interval_s=120).filter(~hours.is_between(62, 83))))
    assert (stays.end - stays.start).max() < 15 * HOUR


def test_a_long_weekend_indoors_is_a_stay_only_for_a_phone_that_is_silent_at_rest():
    stops = diary(*[(0, 0, 600), (3000, 0, 480)] * 3, (0, 0, 85 * 60), (3000, 0, 480), (0, 0, 1))
    assert_found(logged(stops, silent_indoors=True), stops[:-1])
    off = seconds().is_between(stops[6].start + HOUR, stops[6].end - HOUR)
    for fixes in (logged(stops, interval_s=120).filter(~off), logged(stops, silent_indoors=True).drop("accuracy_m")):
        stays = find_stays(Track.of(fixes))
        assert (stays.end - stays.start).max() < DAY


def test_a_phone_that_states_no_accuracy_is_told_from_a_receiver_by_its_masts():
    stops = diary(*[(0, 0, 600), (800, 0, 12), (6000, 0, 500)] * 4, (0, 0, 1))
    fixes = logged(stops, interval_s=3, silent_indoors=True).drop("accuracy_m")
    masts = pl.any_horizontal(seconds().is_between(stop.end + 300, stop.end + 330) for stop in stops[2::3])
    assert len(find_stays(Track.of(moved(fixes, masts, 9000)))) == 12


@given(
    st.lists(
        st.tuples(st.integers(0, 4 * DAY), st.sampled_from([0, 120, 500, 9000]), st.sampled_from("ab")), max_size=80
    )
)
def test_stays_are_in_order_and_apart_whatever_the_fixes(fixes):
    rows = [
        (datetime.fromtimestamp(MONDAY + time, UTC), *offset(*LEEDS, east, 0), device)
        for time, east, device in sorted(fixes)
    ]
    frame = pl.DataFrame(rows, {"time": TIME, "lat": float, "lon": float, "device": str}, orient="row")
    stays = find_stays(Track.of(frame))
    assert (stays.start < stays.end).all()
    assert (stays.end[:-1] <= stays.start[1:]).all()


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
