"""Loggers that are silent at rest, or off: what is seen, what is assumed, and what follows from that."""

from itertools import pairwise

import numpy as np
import polars as pl
import pytest
from helpers import DAY, HOUR, LEEDS, MONDAY, commute, fixes_csv, logged
from hypothesis import given
from hypothesis import strategies as st

from graphkb.demo.tracks import Stop, offset
from graphkb.stages.places.assumed import assumed_in, observed_s, spans_of
from graphkb.stages.places.stays import find_stays
from graphkb.stages.places.track import Track

HOURS = (pl.col("time").dt.epoch("s") - MONDAY) / HOUR


def journeys(stops):
    """A receiver that is on only between stops."""
    moving = pl.any_horizontal(pl.col("time").dt.epoch("s").is_between(a.end, b.start + 20) for a, b in pairwise(stops))
    return logged(stops, interval_s=10).filter(moving).drop("accuracy_m")


@given(st.sets(st.integers(0, 20_000), max_size=12), st.integers(0, 9000), st.integers(0, 11_000))
def test_time_is_assumed_where_no_fix_of_its_own_is_within_a_quarter_of_an_hour(fixes, start, length):
    seconds, moments = np.array(sorted(fixes), float), start + 0.5 + np.arange(length)
    edges = assumed_in(start, start + length, seconds)
    own = seconds[(seconds >= start - 1) & (seconds <= start + length + 1)]
    seen = (np.abs(moments[:, None] - own) < 900).any(axis=1)
    assert observed_s(length, edges) == seen.sum()
    assert not any(seen[(moments > since) & (moments < until)].any() for since, until in spans_of(edges, start))


@pytest.mark.parametrize("off", [(88, 90), (88, 105)], ids=["the way home", "both ways"])
def test_a_journey_that_is_not_logged_makes_no_night_at_the_office(off):
    stays = find_stays(Track.of(journeys(commute(8, work=(4000, 0))).remove(HOURS.is_between(*off))))
    thursday = np.searchsorted(stays.start, MONDAY + 82 * HOUR) - 1
    assert (stays.end[thursday] - MONDAY) / HOUR == pytest.approx(89, abs=0.3)


def test_a_late_first_fix_costs_no_night():
    fixes = journeys(commute(8, work=(4000, 0)))
    assert len(find_stays(Track.of(fixes.remove(HOURS.is_between(80, 80.15))))) == len(find_stays(Track.of(fixes)))


def test_a_student_who_stays_late_has_one_home_though_the_receiver_is_often_off_at_the_gate(kb, write):
    stops, institute = [], offset(*LEEDS, 0, 900)
    for day in range(28):
        midnight, door = MONDAY + day * DAY, offset(*LEEDS, 0, 270 * (day % 3 == 0))
        leaves = midnight + (27.5 if day % 2 else 22) * HOUR
        stops += [
            Stop("", *institute, midnight + 10 * HOUR, leaves),
            Stop("", *door, leaves + 600, midnight + 33.8 * HOUR),
        ]
    kb.load(write("f.csv", fixes_csv(journeys(stops))))
    assert sorted(kb.places()["role"]) == ["home", "work"]


def test_visits_and_the_panel_tell_what_is_seen_from_what_is_assumed(kb, write):
    stops = commute(7)
    indoors = [*stops[:4], Stop("", *LEEDS, stops[4].start, stops[8].end), *stops[9:]]
    quiet = logged(indoors, silent_indoors=True)
    kb.load(write("a.csv", fixes_csv(logged(stops, interval_s=300))), write("b.csv", fixes_csv(quiet, "ben")))
    share = pl.col("observed_s") / (pl.col("end") - pl.col("start")).dt.total_seconds()
    assert kb.visits("ada").select(share).to_series().min() == 1
    assert 0 < kb.visits("ben").select(share).to_series().max() < 0.1
    thursday = kb.panel(every="day", since="2025-03-06", until="2025-03-06")
    assert thursday.select("tracked_hours", "observed_hours").rows() == [(24, 24), (24, 0)]
    assert thursday["distance_m"].is_null().to_list() == [False, True]

    kb.set_attributes(write("people.csv", "user,arm\nada,a\nben,b\n"))
    travelled = kb.compare("arm").filter(measure="distance_m")["mean"]
    assert travelled[1] == pytest.approx(travelled[0], rel=0.2)
    assert kb.compare("arm", least_hours=100).filter(measure="home_hours")["mean"].is_null().to_list() == [False, True]
