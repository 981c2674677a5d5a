"""Whatever is made from a record goes when the record goes, with no rebuild."""

import json

import numpy as np
import polars as pl
import pytest
from helpers import DAY, GOAL, JAZZ, MONDAY, column, commute, diary, fixes_csv, found_in, logged, posts, saved_on

from graphkb.store import files
from graphkb.store.embeddings import text_keys

SECRET = "The numbat clinic found a lump"
LATE = MONDAY + 9 * DAY


def stays_of(kb, text):
    """The files outside the database that hold a text, or the key of its embedding."""
    key = text_keys([text]).tobytes()
    embedded = [file for file in kb.home.rglob("*.f16") if key in file.read_bytes()]
    return [file.name for file in (*found_in(kb.home, text), *embedded) if "neo4j" not in file.parts]


def by_unloading(kb, write, file):
    kb.unload(file)


def by_consent(kb, write, file):
    kb.set_attributes(write("w.csv", "user,consent_until\nada,2025-03-09\n"), agree=lambda _: True, erase=False)


def by_a_query(kb, write, file):
    kb.query("MATCH (post:Post {text: $text}) DETACH DELETE post", {"text": SECRET}, write=True)


@pytest.mark.parametrize(("remove", "marked"), [(by_unloading, True), (by_consent, False), (by_a_query, False)])
def test_a_post_takes_its_embeddings_its_marks_and_its_copies_along(kb, write, two, remove, marked):
    late = posts("ada", SECRET, start=LATE)
    labels = [{"text": text, "label": "sports"} for text in ("A corner kick", *[SECRET] * (not marked))]
    kb.analyze(topics=two)
    kb.train(write("labels.jsonl", labels))
    kb.load(write("early.jsonl", posts("ada", JAZZ, GOAL)), file := write("late.jsonl", late))
    kb.mark(posts("ada", JAZZ)[0]["id"], "right", "music")
    if marked:
        kb.mark(late[0]["id"], "right", "sports")
        kb.train()
    kb.profile("ada", "words")
    kb.report("ada", out=kb.home / "ada.html")
    assert len(stays_of(kb, SECRET)) >= 3 and stays_of(kb, "numbat")
    remove(kb, write, file)
    assert stays_of(kb, SECRET) == stays_of(kb, "numbat") == []
    assert column(kb, "MATCH (word:Word {text: 'numbat'}) RETURN word") == []
    (embeddings,) = kb._store.home.files(files.POST_EMBEDDINGS, "ada")
    kept = np.fromfile(embeddings, [("key", "<u8"), ("vector", "<f2", 384)])["key"]
    assert set(kept) == set(text_keys([JAZZ, GOAL]))
    assert len(pl.read_parquet(kb._store.home.file(files.MARKS, user="ada"))) == 1
    assert kb.train().select("topic", "examples").rows() == [("music", 1), ("sports", 1)]
    assert kb.search("saxophone")["text"].to_list() == [JAZZ, GOAL]


def test_taking_back_an_edit_takes_its_words_along(kb, write):
    kb.load(saved_on(1, write("first.jsonl", posts("ada", JAZZ))))
    kb.load(edit := saved_on(2, write("edit.jsonl", posts("ada", SECRET))))
    kb.analyze("topics")
    kb.unload(edit)
    assert (stays_of(kb, SECRET), column(kb, "MATCH (word:Word) RETURN word.text")) == ([], [])
    assert "saxophone" in kb.profile("ada", "words")["term"]


def test_fixes_take_their_places_along_and_a_correction_is_said_to_stay(kb, write, notes):
    on_the_way = diary((0, 0, 60), (1000, 0, 90), (0, 0, 60), start=LATE)
    kb.load(write("p.jsonl", posts("ada", JAZZ)), write("early.csv", fixes_csv(logged(commute(2), interval_s=30))))
    kb.load(late := write("late.csv", fixes_csv(logged(on_the_way, interval_s=30))))
    home, clinic, work = kb.places().sort("lon")["place"]
    kb.correct("name", home, "Nest")
    kb.correct("name", clinic, "Ward")
    kb.analyze()
    kb.unload(late)
    remembered = json.loads(kb._store.home.file(files.PLACE_IDS, user="ada").read_text())
    assert {place["id"] for place in remembered} == {home, work}
    assert (column(kb, "MATCH (result:Place|Visit|Trip) RETURN result"), "Kept 1 correction" in notes) == ([], True)
    assert kb.search("saxophone")["text"].to_list() == [JAZZ]
    assert kb.places().sort("lon").select("place", "name").rows() == [(home, "Nest"), (work, None)]


def test_unloading_what_another_load_also_brought_keeps_the_results(kb, write):
    fixes = fixes_csv(logged(commute(2), interval_s=600))
    kb.load(write("a.csv", fixes), again := write("b.csv", fixes + "\n"))
    before = len(kb.visits())
    assert kb.unload(again) == 0
    assert column(kb, "MATCH (visit:Visit) RETURN count(visit)") == [before]


@pytest.mark.parametrize("option", [{"timezone": "Europe/Berlin"}, {"columns": {"text": "other"}}])
def test_marks_follow_their_posts_into_a_corrected_reading(kb, write, notes, option):
    file = write("p.csv", f"id,time,text,other\na,2025-03-03 10:00,{JAZZ},Jazz\nb,2025-03-03 11:00,{GOAL},Goal\n")
    kb.load(file, user="ada")
    kb.mark("a", "right", "music")
    kb.mark("b", "none")
    kb.load(file, user="ada", **option)
    now = kb.posts()
    expected = list(zip(now["time"], now["text"], ["right", "none"], strict=True))
    assert [(row["time"], row["text"], row["verdict"]) for row in kb.marks().rows] == expected
    assert " mark" not in notes
