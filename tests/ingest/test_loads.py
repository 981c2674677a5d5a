"""Loads are records: they are listed, corrected and taken back."""

import json
import random

import exports
import pandas as pd
import polars as pl
import pytest
from helpers import (
    DAY,
    GOAL,
    JAZZ,
    MONDAY,
    column,
    commute,
    fixes_csv,
    logged,
    posts,
    saved_on,
    small_wiki,
    whole_graph,
)

from graphkb import GraphkbError

SOURCE = ["User", "Post", "CheckIn", "News", "Account", "Load", "Deletion"]
LOCAL = {
    "posts": "time,text\n2025-07-01 10:00,Sea\n2025-07-02 10:00,Sand\n",
    "fixes": "time,lat,lon\n2025-07-01 10:00,45,9\n2025-07-02 10:00,45,9\n",
    "checkins": "time,venue\n2025-07-01 10:00,Bar\n2025-07-02 10:00,Bar\n",
    "news": "time,title,source\n2025-07-01 10:00,Heat,Courier\n2025-07-02 10:00,Rain,Courier\n",
}


def hours(kb, kind):
    if kind == "fixes":
        return kb.fixes()["time"].dt.hour().to_list()
    return column(kb, "MATCH (n:Post|CheckIn|News) RETURN coalesce(n.time, n.start).hour")


@pytest.mark.parametrize("kind", LOCAL)
def test_another_time_zone_corrects_the_earlier_reading(kb, write, notes, kind):
    file = write("a.csv", LOCAL[kind])
    kb.load(file, user="ada")
    kb.load(file, user="ada", timezone="Europe/Rome")
    assert hours(kb, kind) == [8, 8]
    assert kb.loads().select("kind", "records", "options").rows() == [(kind, 2, '{"timezone": "Europe/Rome"}')]
    assert "Replaced the earlier reading" in notes


def test_another_date_order_or_column_corrects_too_and_keeps_what_analysts_added(kb, write):
    file = write("a.csv", "id,time,text,Inhalt,who,shown\n1,03/04/2025,x,Jazz,ada,no\n2,04/04/2025,y,Goal,ben,yes\n")
    kb.load(file, date_order="month-first", columns={"public": "shown"}, user="ada")
    kb.query("MATCH (p:Post {id: '1'}) SET p.theme = 'art' CREATE (p)-[:CODED_AS]->(:Code)", write=True)
    kb.load(file, date_order="day-first", columns={"text": "Inhalt"}, user="ada")
    assert kb.posts().select(pl.col("time").dt.month(), "text", "public").rows() == [
        (4, "Jazz", True),
        (4, "Goal", True),
    ]
    assert column(kb, "MATCH (p:Post)-[:CODED_AS]->() RETURN [p.text, p.theme]") == [["Jazz", "art"]]
    kb.unload(file)
    kb.load(file, date_order="day-first")
    kb.load(file, date_order="day-first", columns={"user": "who"})
    assert kb.users().select("user", "posts").rows() == [("ada", 1), ("ben", 1)]


def test_a_reading_that_fails_replaces_nothing(kb, write):
    file = write("a.csv", "time,text,note\n2025-07-01,Sea,never\n")
    kb.load(file)
    before = whole_graph(kb)
    assert kb.load(file, columns={"time": "note"}).failures
    assert whole_graph(kb) == before


def test_another_window_adds_and_names_the_load_that_stays(kb, write, notes):
    file = write("a.csv", LOCAL["posts"])
    kb.load(file, user="ada", until="2025-07-01")
    kb.load(file, user="ada", since="2025-07-02")
    assert kb.posts()["text"].to_list() == ["Sea", "Sand"]
    assert f"their records stay: {kb.loads()['load'][0]}" in notes


def test_another_user_adds_and_unloading_removes_the_wrong_one_with_its_results(kb, write, cli):
    files = (
        write("in/p.csv", f"time,text\n2025-03-03T10:00Z,{JAZZ} #zyzzyva\n"),
        write("in/f.csv", fixes_csv(logged(commute(2), interval_s=300))),
    )
    kb.load(*files, user="ada")
    kb.analyze()
    right = whole_graph(kb)
    kb.load(*files, write("b.csv", "time,text\n2025-03-03,quetzal @someone\n"), user="eve")
    kb.analyze()
    assert "nothing was taken back" in cli(kb, "unload", files[0].parent, "--user", "eve").err
    assert cli(kb, "unload", files[0].parent, "--user", "eve", "--yes").status == 0
    assert (kb.users()["places"].to_list(), column(kb, "MATCH (p:Place) RETURN count(p)")) == ([2, None], [2])
    kb.unload(*kb.loads("eve")["load"])
    kb.analyze()
    assert whole_graph(kb) == right
    assert [folder.name for folder in (kb.home / "users").iterdir()] == [kb._store.home.user_path("ada").name]


def test_an_archive_that_was_loaded_for_the_wrong_person_is_free_again(kb, write):
    (folder,) = {write(f"x/{name}", text).parents[1] for name, text in exports.x_archive().items()}
    kb.load(folder, user="eve")
    assert "`unload`" in kb.load(folder, user="ida").failures[0][1]
    kb.unload(folder)
    kb.load(folder, user="ida")
    assert kb.users().select("user", "posts").rows() == [("ida", 3)]


@pytest.mark.parametrize("seed", range(4))
def test_unloading_leaves_what_the_other_loads_alone_would_have_stored(kb, wipe, write, seed):
    chance, files = random.Random(seed), []
    for number in range(5):
        rows = [
            {"id": id, "user": user, "time": f"2025-03-0{id}", "text": chance.choice(["Jazz", "Goal", "Go…"])}
            | {"public": chance.random() < 0.8, "edited": chance.choice([None, None, "2025-04-01", "2025-05-01"])}
            | chance.choice([{}, {"lat": 1.5, "lon": -0.1}])
            for id in (1, 2, 3)
            for user in ("ada", "ben")
            if chance.random() < 0.7
        ]
        fixes = [
            {"user": "ada", "time": f"2025-0{month}-01", "lat": 1, "lon": 2, "accuracy": number}
            for month in chance.sample(range(1, 5), 2)
        ]
        files += [
            saved_on(chance.randrange(3), write(f"{kind}{number}.jsonl", each))
            for kind, each in (("p", rows), ("f", fixes))
        ]
    gone = chance.sample(files, 4)
    kb.load(*files)
    kb.unload(*gone)
    left = whole_graph(kb, SOURCE), kb.fixes().rows()
    kb.query("MATCH (n:Absent) DELETE n", write=True)
    assert whole_graph(kb, SOURCE) == left[0]
    wipe()
    kb.load(*(file for file in files if file not in gone))
    assert (whole_graph(kb, SOURCE), kb.fixes().rows()) == left


def test_records_that_come_back_are_analysed_again(kb, write):
    kept, file = write("a.jsonl", posts("ada", GOAL)), write("b.jsonl", posts("ada", JAZZ, start=MONDAY + DAY))
    kb.load(kept, file)
    kb.analyze("topics")
    kb.unload(file)
    kb.load(file)
    assert set(kb.profile("ada")["term"]) == {"music", "sports"}


def test_a_copy_of_what_is_stored_makes_nothing_stale(kb, write):
    rows, log = posts("ada", JAZZ), fixes_csv(logged(commute(1), interval_s=600))
    kb.load(write("a.jsonl", rows), write("a.csv", log))
    kb.analyze()
    kb.load(write("b.json", json.dumps(rows)), write("b.csv", log + "\n"))
    assert ({stage.analysed for stage in kb.analyze()}, kb.loads()["records"].to_list()) == ({0}, [1, 144] * 2)


@pytest.mark.parametrize("edit_time", ["2025-04-15", ""])
@pytest.mark.parametrize("order", [1, -1])
def test_an_edit_outlasts_an_older_export(kb, write, edit_time, order):
    old = saved_on(30 if edit_time else 0, write("old.csv", "id,time,edited_at,text\n1,2025-03-01,,Off sick\n"))
    new = saved_on(9, write("new.csv", f"id,time,edited_at,text\n1,2025-03-01,{edit_time},No rehearsal\n"))
    for file in (*[old, new][::order], old):
        kb.load(file)
    assert kb.posts()["text"].to_list() == ["No rehearsal"]


@pytest.mark.parametrize("order", [1, -1])
def test_a_deletion_outlasts_an_older_export_until_it_is_unloaded(kb, write, order):
    made = write("monday.jsonl", [exports.event("create", key, exports.SKEET) for key in ("3k", "3l")])
    deleted = write("tuesday.jsonl", [exports.event("delete", "3k")])
    for file in (*[made, deleted][::order], made):
        kb.load(file, user="ada")
    kb.load(deleted, user="ada")
    assert ([id[-2:] for id in kb.posts()["id"]], len(kb.loads())) == (["3l"], 2)
    kb.unload(deleted)
    assert kb.load(made, user="ada").files[0].added == 1


def test_a_wiki_is_unloaded_whole_and_labels_follow(kb, write):
    wiki = small_wiki(write)
    kb.load(wiki, write("a.jsonl", posts("ada", JAZZ)))
    kb.analyze("topics")
    with pytest.raises(GraphkbError, match="goes whole"):
        kb.unload(wiki / "categories.tsv")
    kb.unload(wiki)
    kb.analyze("topics")
    assert (kb.posts()["topics"][0][0]["evidence"], column(kb, "MATCH (n:Wiki|Article|Category) RETURN n")) == (
        None,
        [],
    )
    assert kb.loads()["kind"].to_list() == ["posts"]


@pytest.mark.parametrize("library", [pl, pd])
def test_a_data_frame_loads_like_a_table(kb, library):
    times = pd.to_datetime(["2025-07-01 10:00", "2025-07-01 11:00"]).to_pydatetime().tolist()
    frame = library.DataFrame(
        {"Created At": times, "text": ['a "b",\nc', "=1"], "public": [True, False], "id": [2**62, 7]}
    )
    kb.load(frame, user="ada")
    kb.load(frame, user="ada", timezone="Europe/Rome")
    assert kb.posts().select("id", pl.col("time").dt.hour(), "text", "public").rows() == [
        (str(2**62), 8, 'a "b",\nc', True),
        ("7", 9, "=1", False),
    ]
    assert kb.loads()["path"].to_list() == ["data frame"]


def test_titled_texts_that_are_given_as_someone_s_are_their_posts(kb, write):
    blog = write("study/ada/blog.csv", "time,title,text,url\n2019-05-04,Old,a,u1\n2025-02-10,New,b,u2\n")
    write("study/ada/news.csv", "time,title,outlet\n2025-02-10,Bridge reopens,Courier\n")
    write("study/headlines.csv", "time,title\n2025-02-10,Rain\n")
    kb.load(blog, news=True)
    kb.load(blog.parents[1], user_from_folder=True, since="2025-01-01", news=True)
    assert kb.posts().select("user", "text").rows() == [("ada", "New\n\nb")]
    assert sorted(column(kb, "MATCH (n:News) RETURN n.title")) == ["Bridge reopens", "Rain"]
    assert "is no news" in kb.load(blog, news=True).failures[0][1]
