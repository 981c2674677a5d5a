from helpers import DAY, HOUR, LEEDS, MONDAY

from graphkb.demo.tracks import offset
from graphkb.stages.places.roles import find_roles

FAR = {"hotel", "beach", "cottage"}


def roles(*spells):
    """Each spell is a number of days and a function from the weekday to that day's (place, from, until)."""
    visits, day = [], 0
    for days, plan in spells:
        for _ in range(days):
            for place, since, until in plan(day % 7):
                start, end = (1000 * (MONDAY + day * DAY + hour * HOUR) for hour in (since, until))
                lat, lon = offset(*LEEDS, 300_000 if place in FAR else 1000 * len(place), 0)
                where = {"place": place, "lat": lat, "lon": lon, "category": None, "assumed": []}
                visits.append(where | {"start": start, "end": end, "utc_offset_min": 0})
            day += 1
    return {
        place: (role, *(f"{first:%m-%d}/{last:%m-%d}" for first, last in periods))
        for place, (role, periods) in find_roles(visits, {}).items()
    }


def names(*spells):
    return {place: found[0] for place, found in roles(*spells).items()}


def life(home, out=None, weekdays=range(5), hours=(9, 17)):
    def plan(weekday):
        if out and weekday in weekdays:
            return [(home, 0, hours[0] - 0.5), (out, *hours), (home, hours[1] + 0.5, 24)]
        return [(home, 0, 24)]

    return plan


WORKING, HOLIDAY = life("flat", "office"), life("hotel", "beach", range(7), (10, 16))


def test_a_move_gives_two_homes_with_their_dates_and_a_holiday_does_not():
    assert roles((20, WORKING), (14, HOLIDAY), (20, WORKING), (6, life("house", "office"))) == {
        "flat": ("home", "03-03/04-25"),
        "house": ("home", "04-26/05-01"),
        "office": ("work", "03-03/05-01"),
    }


def test_a_holiday_is_no_home_even_at_the_end_of_a_log_or_as_most_of_it():
    usual = {"flat": "home", "office": "work"}
    assert names((12, WORKING), (21, HOLIDAY)) == names((5, WORKING), (21, HOLIDAY), (4, WORKING)) == usual
    assert names((3, life("flat")), (16, HOLIDAY), (3, life("flat"))) == {"flat": "home"}


def test_someone_who_moves_back_has_two_periods():
    assert roles((30, WORKING), (90, life("cottage")), (30, WORKING))["flat"] == ("home", "03-03/04-01", "07-01/07-30")


def test_weekends_at_one_place_make_a_second_home():
    assert names(*[(5, WORKING), (2, life("cottage"))] * 4) == {"flat": "home", "cottage": "home", "office": "work"}
    assert "cottage" not in names(*[(26, WORKING), (2, life("cottage"))] * 3)


def test_someone_with_no_job_has_no_work_place():
    for pastime in (
        life("flat", "club", [2], (10, 14)),
        life("flat", "club", [5, 6]),
        life("flat", "club", hours=(9, 10)),
    ):
        assert names((84, pastime)) == {"flat": "home"}
    assert names((84, life("flat", "office", [1]))) == {"flat": "home", "office": "work"}


def test_a_night_worker_lives_where_they_sleep_by_day():
    def nights(weekday):
        morning, evening = weekday in range(1, 6), weekday in range(5)
        return [("ward", 0, 6)] * morning + [("flat", 6.5 * morning, 24 - 2.5 * evening)] + [("ward", 22, 24)] * evening

    usual = {"flat": "home", "ward": "work"}
    assert names((21, nights)) == names(*[(7, nights), (7, life("flat", "ward"))] * 3) == usual


def test_nights_at_a_partners_are_not_shifts():
    def plan(weekday):
        return [("partner", 0, 10), ("flat", 10.5, 21), ("partner", 21.5, 24)] if weekday < 3 else [("flat", 0, 24)]

    assert names((42, plan)) == {"flat": "home", "partner": "home"}


def test_no_visits_give_no_roles():
    assert find_roles([], {}) == {}
