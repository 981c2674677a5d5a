"""Activity, from a file to profiles, panels, estimates and pages."""

import random

import polars as pl
import pytest
from crawling import get
from helpers import DAY, GOAL, HOUR, JAZZ, MONDAY, TWO_TOPICS, column, commute, fixes_csv, found_in, logged, posts
from things import write_things

from graphkb import GraphkbError
from graphkb.demo.cohort import iso


def did(action, title, creator=None, day=0, hour=20, user="ada", **more):
    time = iso(MONDAY + day * DAY + hour * HOUR)
    return {"user": user, "time": time, "action": action, "title": title, "creator": creator, **more}


def plays(artist, days, times=1, hour=20, user="ada"):
    return [
        did("listen", f"Track {number % 3}", artist, day, hour + number / 15, user, duration_s=200)
        for day in days
        for number in range(times)
    ]


@pytest.fixture
def things(kb, write):
    kb.load(write_things(write))
    kb.analyze(topics=write("two.toml", TWO_TOPICS))
    return lambda rows, name="seen.csv": kb.load(write(name, pl.DataFrame(rows, infer_schema_length=None).write_csv()))


def interests(kb, user="ada", **options):
    return kb.profile(user, "interests", **options).select("term", "kind").rows()


def test_someone_with_no_posts_gets_a_profile_in_which_one_album_does_not_drown_the_rest(kb, things, notes):
    things(plays("John Tarrant", range(8), 2) + plays("Jaguar", [8, 9], 45, 12))
    # The wiki has a cat and a maker of cars by that name, and no band.
    assert interests(kb) == [("John Tarrant", "article"), ("Jaguar", "phrase")]
    assert any("'ada' has no posts" in note for note in notes.notes)
    assert kb.profile("ada")["term"].to_list() == ["music"]
    assert kb.profile("ada", source="posts").is_empty()
    with pytest.raises(GraphkbError, match="none by words"):
        kb.profile("ada", "words")


def test_posts_activity_or_both_count_and_people_are_compared_by_them(kb, things, write):
    kb.load(write("posts.jsonl", posts("ada", *(f"{GOAL} {n}" for n in range(5)))))
    matches = [did("watch", f"{GOAL} {day}", "Touchline", day, user="cy") for day in range(4)]
    things(plays("John Tarrant", range(4)) + plays("Freddie Mercury", range(4), user="ben") + matches)
    topics = {source: set(kb.profile("ada", source=source)["term"]) for source in (None, "activity", "all")}
    assert topics == {None: {"sports"}, "activity": {"music"}, "all": {"music", "sports"}}
    assert kb.profile().select("user", "term").rows() == [("ada", "sports"), ("ben", "music"), ("cy", "sports")]
    assert kb.similar("ada", source="activity")["other"][0] == "ben"
    assert [list(row.values()) for row in kb.query("written_and_taken_in", {"user": "ada"}).rows] == [
        ["music", 0, 0.0, 4, 1.0],
        ["sports", 5, 1.0, 0, 0.0],
    ]


def test_activity_is_chosen_by_place_and_by_local_hours(kb, things, write):
    kb.load(write("fixes.csv", fixes_csv(logged(commute(10), interval_s=300))))
    things(plays("John Tarrant", range(5), hour=11) + plays("Freddie Mercury", range(5), hour=21))
    things(plays("Ottilie Voss", range(5), hour=8.15), "road.csv")
    things(plays("John Tarrant", range(5), hour=11, user="ben"), "ben.csv")
    kb.set_timezone("ben", "Asia/Tokyo")
    assert interests(kb, at="work") == [("John Tarrant", "article")]
    assert interests(kb, at="way to work") == [("Ottilie Voss", "phrase")]
    assert interests(kb, hours="20-23") == [("Freddie Mercury", "article")]
    assert interests(kb, "ben", hours="20-23") == [("John Tarrant", "article")]


def test_themes_are_found_in_activity(kb, things):
    lessons = [did("watch", f"Saxophone embouchure lesson {day}", "Late Set", day, 7) for day in range(25)]
    things(lessons + [did("watch", f"Sourdough starter recipe {day}", "Crumb", day, 21) for day in range(25)])
    themes = kb.concepts("ada", "time", source="activity").filter(facet="concept")
    assert {"saxophone" in words for words in themes.group_by("theme").agg("term")["term"].to_list()} == {True, False}


def test_an_item_is_read_once_and_any_order_of_loading_gives_the_same(kb, things, wipe, write):
    rows = plays("John Tarrant", range(3), 3) + [did("watch", f"{JAZZ} {day}", "Late Set", day) for day in range(4)]

    def results():
        graph = "MATCH (item:Item)-[link]-(other) RETURN [item.title, type(link), properties(link), other.name] AS row"
        return (
            kb.analyze() and sorted(map(str, column(kb, graph))),
            kb.profile("ada", "interests").rows(),
            kb.panel().rows(),
        )

    things(rows)
    whole = results()
    things(plays("John Tarrant", [5]), "more.csv")
    assert [(each.records, each.written) for each in kb.analyze() if each.stage == "items"] == [(0, 1)]
    wipe()
    kb.load(write_things(write))
    random.Random(0).shuffle(rows)
    for number in range(3):
        things(rows[number::3], f"part{number}.csv")
        kb.analyze(topics="thesis5" if number == 1 else write("two.toml", TWO_TOPICS))
    assert results() == whole


def test_descriptions_give_bare_addresses_a_text(kb, things, write, notes):
    things([did("watch", None, day=day, url=f"https://www.tiktokv.com/share/video/730{day}/") for day in range(3)])
    assert kb.profile("ada").is_empty()
    assert any("No text is known for 3 of 3 actions" in note for note in notes.notes)
    table = f"ID;URL;Description\n7300;;{GOAL}\n;https://www.tiktok.com/@a/video/7301?x=1;{GOAL} again\n"
    kb.load(write("videos.csv", table), descriptions=True)
    assert kb.activity()["title"].to_list() == [GOAL, f"{GOAL} again", None]
    assert kb.panel().select("watch_count", "watch_hours", "watch_topic_sports").rows() == [(3, None, 1.0)]


def test_the_panel_has_counts_hours_and_shares_of_each_action(kb, things):
    watches = [did("watch", GOAL, day=0, hour=hour) for hour in (1, 2, 3)] + [did("watch", JAZZ, day=1)]
    things(watches + plays("John Tarrant", [0, 14], 9))
    names = ("watch_count", "watch_topic_sports", "listen_count", "listen_hours")
    assert kb.panel().select(names).rows() == [(4, 0.75, 9, 0.5), (None, None, 0, 0.0), (None, None, 9, 0.5)]
    assert set(kb.panel().columns) == set(kb.dictionary("panel")["column"])


def test_estimates_weigh_an_item_by_how_often_it_was_seen_and_coded_items_teach(kb, things, write):
    seen = [did("watch", f"{GOAL} {day % 2}", day=day) for day in range(30)]
    things(seen + [did("watch", f"{JAZZ} {day}", day=day, hour=9) for day in range(10)])

    def code(size, purpose):
        sheet = kb.sample(size=size, purpose=purpose, source="activity")
        labels = pl.when(pl.col("text").str.contains("goal")).then(pl.lit("sports")).otherwise(pl.lit("music"))
        kb.mark(file=write("sheet.csv", sheet.with_columns(labels=labels).write_csv()))
        return sheet["sample"][0]

    code(12, "training")
    kb.train()
    assert found_in(kb.home / "training", "penalty goal")
    page = f"/code?sample={code(28, 'check')}&post=1"
    shares = kb.estimate(source="activity")
    assert shares.select("topic", "posts", "machine_share").rows() == [("music", 40, 0.25), ("sports", 40, 0.75)]
    assert shares["share"].to_list() == pytest.approx([0.25, 0.75], abs=0.05)
    assert [
        "jazz" in body or "penalty" in body for body in (get(kb.pages(activity=asked), page) for asked in (False, True))
    ] == [False, True]
    kb.unload(kb.loads().filter(kind="activity")["load"][0])
    assert not found_in(kb.home / "training", "penalty goal")


def test_unloading_and_renaming_leave_nothing_behind(kb, things):
    things(plays("Quietword", range(3)))
    kb.analyze()
    kb.rename_user("ada", "ben")
    things(plays("Quietword", range(2)), "again.csv")
    assert interests(kb, "ben") == [("Quietword", "phrase")]
    assert found_in(kb.home / "users", "Quietword")
    kb.correct_interest("ben", "quietword")
    assert interests(kb, "ben") == []
    kb.correct("undo", kb.corrections().rows[0]["key"])
    for load in kb.loads().filter(kind="activity")["load"]:
        kb.unload(load)
    assert not found_in(kb.home / "users", "Quietword")
    assert column(kb, "MATCH (node:Item|Creator|Clarification|User) RETURN node") == []
