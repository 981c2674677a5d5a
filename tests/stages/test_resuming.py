"""Work on positions resumes from the earliest change, and gives what working on everything at once gives."""

from itertools import pairwise

import numpy as np
import polars as pl
import pytest
from helpers import DAY, HOUR, JAZZ, LEEDS, MONDAY, column, commute, fixes_csv, logged, posts

from graphkb.core.settings import PlaceSettings
from graphkb.demo.cohort import iso
from graphkb.demo.tracks import Stop, offset
from graphkb.stages.places import detection as visits
from graphkb.stages.places.checkins import CHECKINS
from graphkb.stages.trips import detection as trips
from graphkb.store.chapters import Chapter

DAYS = 40
THE_DAY = (pl.col("time").dt.epoch("s") - MONDAY) // DAY
CAFE, TOKYO = offset(*LEEDS, 0, 3000), (35.68, 139.77)


@pytest.fixture
def short_chapters(monkeypatch):
    monkeypatch.setitem(vars(visits.CHAPTERS), "days", 6)
    monkeypatch.setitem(vars(visits.CHAPTERS), "margin_s", 3 * DAY)
    monkeypatch.setitem(vars(trips.CHAPTERS), "days", 4)


def invented_life(random):
    """Working days, some with an errand, and some days at home. The logger strays, and is off for some hours."""
    stops, arrived = [], MONDAY
    for midnight in MONDAY + DAY * np.flatnonzero(random.random(DAYS) < 0.8):
        errand = CAFE if random.random() < 0.4 else offset(*LEEDS, *random.uniform(-4000, 4000, 2))
        stops += [
            Stop("home", *LEEDS, arrived, midnight + 8 * HOUR),
            Stop("work", *offset(*LEEDS, 2000, 0), midnight + 8.4 * HOUR, midnight + 17 * HOUR),
            Stop("errand", *errand, midnight + 17.5 * HOUR, midnight + random.uniform(17.6, 19) * HOUR),
        ]
        arrived = midnight + 19.5 * HOUR
    fixes = logged(stops, interval_s=120, jump_share=0.002).with_columns(pl.lit(None, pl.Int64).alias("utc_offset_min"))
    return fixes.filter(
        ~((pl.col("time").dt.epoch("s") - MONDAY) // (6 * HOUR)).is_in(random.choice(4.0 * np.arange(DAYS), 8) + 2)
    )


def results(kb):
    """A place keeps the id that it got first, so places are told apart by their positions."""
    kb.analyze()
    shown = "place {.*, id: null}"
    queries = [
        f"MATCH (visit:Visit)-[:AT]->(place) RETURN [visit {{.*}}, {shown}] ORDER BY visit.start",
        "MATCH (a)-[n:NEXT]->(b) RETURN [a.location.x, b.location.x, n.count] AS row ORDER BY row",
        "MATCH (trip:Trip)-[:HAS_LEG]->(leg) RETURN [trip {.*}, leg {.*}, [(a)-[:THEN]->(trip) | a.key], "
        "[(trip)-[:THEN]->(b) | b.key]] ORDER BY leg.start",
    ]
    return [column(kb, query) for query in queries] + [kb.panel(every="day").to_dicts()]


@pytest.mark.parametrize("seed", range(2))
def test_any_pieces_in_any_order_give_the_results_of_all_at_once(kb, write, wipe, short_chapters, seed):
    random = np.random.default_rng(seed)
    fixes = invented_life(random)
    edges = [0, *np.sort(random.choice(len(fixes), 4)), len(fixes)]
    pieces = [write(f"{a}.csv", fixes_csv(fixes[a:b])) for a, b in pairwise(edges)]
    checkins = [
        {"user": "ada", "time": iso(MONDAY + day * DAY + 17.55 * HOUR), "venue": "Café", "lat": CAFE[0], "lon": CAFE[1]}
        for day in range(1, DAYS, 7)
    ]
    pieces.append(write("checkins.jsonl", checkins))
    abroad = logged(commute(3, start=MONDAY + random.integers(DAYS // 2) * DAY, origin=TOKYO), interval_s=70)
    mistake = write("mistake.csv", fixes_csv(abroad))

    def ignore_work():
        kb.correct("ignore", kb.places().sort("intensity_s")["place"][-2])

    for number, piece in enumerate(random.permutation([*pieces, mistake])):
        kb.load(piece)
        kb.analyze("days" if number % 2 else "places")
    ignore_work()
    kb.analyze("days")
    kb.correct("undo", kb.corrections("ada").rows[0]["key"])
    kb.unload(mistake)
    kb.unload(again := pieces[random.integers(5)])
    kb.analyze("days")
    kb.load(again)
    in_pieces = results(kb)
    ignore_work()
    corrected = results(kb)

    wipe()
    kb.load(*pieces)
    assert results(kb) == in_pieces
    ignore_work()
    assert results(kb) == corrected != in_pieces
    assert all(len(table) > 8 for table in in_pieces)


def test_chapters_neither_cut_nor_lose_a_visit(short_chapters):
    whole = visits.Movements(invented_life(np.random.default_rng(2)), pl.DataFrame(schema=CHECKINS), PlaceSettings())
    ends = MONDAY + DAY * np.arange(6, DAYS - 3, 6)
    chapters = list(map(Chapter, [-np.inf, *ends], [*ends, np.inf], [*map(str, ends), None]))
    at_once, in_chapters = (visits.find_visits(each) for each in (whole, whole._replace(chapters=chapters)))
    assert in_chapters["chapter"].n_unique() == len(chapters)
    assert in_chapters.select("start", "lat", "lon").equals(at_once.select("start", "lat", "lon"))


def test_one_more_day_is_as_little_work_after_two_years_as_after_a_few_months(kb, write):
    fixes = logged(commute(732), interval_s=600).with_columns(user=pl.lit("ada"))
    kb.load(write("posts.jsonl", posts("ada", *[JAZZ] * 366, step=2 * DAY)))
    for day in (120, 730):
        kb.load(write(f"before-{day}.csv", fixes_csv(fixes.filter(day > THE_DAY))))
        kb.analyze("trips")
        kb.analyze("clock")
        kb.load(write(f"{day}.csv", fixes_csv(fixes.filter(day == THE_DAY))))
        done = {report.stage: report for report in kb.analyze("trips") + kb.analyze("clock")}
        # An open chapter, with its margins, from the start of a month.
        assert 0 < done["places"].records <= 144 * (45 + 2 * 7 + 31)
        assert 0 < done["trips"].records <= 144 * (10 + 2 * 1 + 31)
        assert 0 < done["clock"].records <= 4
        assert 0 < done["places"].written <= 3 and 0 < done["trips"].written <= 3


def test_a_posts_local_time_follows_the_fixes_of_its_days_as_they_come_and_go(kb, write):
    def hours():
        kb.analyze("clock")
        return column(kb, "MATCH (post)-[:POSTED_AT]->(hour) RETURN hour.hour ORDER BY post.time")

    kb.load(write("posts.jsonl", posts("ada", *[JAZZ] * 4, start=MONDAY + 50 * DAY, step=4 * DAY)))
    kb.load(write("home.csv", fixes_csv(logged(commute(9), interval_s=600))))
    assert hours() == [1, 1, 1, 1]
    abroad = write("abroad.csv", fixes_csv(logged(commute(2, start=MONDAY + 55 * DAY, origin=TOKYO), interval_s=600)))
    kb.load(abroad)
    assert hours() == [1, 9, 9, 1]
    kb.unload(abroad)
    assert hours() == [1, 1, 1, 1]


def test_what_is_kept_of_closed_chapters_goes_with_the_fixes(kb, write, short_chapters):
    kb.load(first := write("a.csv", fixes_csv(logged(commute(12), interval_s=300))))
    kb.load(write("b.csv", fixes_csv(logged(commute(1, start=MONDAY + 20 * DAY)))))
    kb.analyze("trips")
    assert len(list(kb.home.rglob("closed-*"))) == 2
    kb.unload(first)
    assert not list(kb.home.rglob("closed-*"))
