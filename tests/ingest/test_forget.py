import json

import pytest
from helpers import DAY, GOAL, JAZZ, MONDAY, column, commute, diary, fixes_csv, found_in, logged, posts, tables

from graphkb import GraphkbError, KnowledgeBase
from graphkb.server import java

# Long and of mixed characters, since Neo4j packs the bits of short strings.
NAME, WORD = "Zoë Xylophonova-Quetzalcoatl, of the 3rd house on the left?", "zyzzyvaxylopolistquetzal"
TEXT = f"{JAZZ}, and a très rare {WORD} that only she would ever think of using!"
OWN_FILES = [
    "exports/figure.svg",
    "scratch/notes.txt",
    "fitted/model.rds",
    "users/list.csv",
    "training/mine.parquet.txt",
]


def crash(*_):
    raise KeyboardInterrupt


def test_forgetting_leaves_no_trace_even_after_a_crash_and_loses_nothing_else(spare, write, notes, monkeypatch):
    for name in OWN_FILES:
        write(f"spare/{name}", "mine")
    spare.load(
        write("ada.jsonl", posts("ada", JAZZ, GOAL)), write("c.csv", "user,time,venue\nada,2025-03-03T12:00Z,Office\n")
    )
    spare.load(write("ada.csv", fixes_csv(logged(commute(3), interval_s=600))))
    spare.correct("name", spare.places().filter(role="home")["place"].item(), "Nest")
    kept = tables(spare)

    spare.run(
        write(f"{WORD}.jsonl", posts(NAME, TEXT)), write("f.csv", fixes_csv(logged(commute(2), interval_s=600), NAME))
    )
    spare.load(write(f"{WORD}-2019.jsonl", posts(NAME, GOAL)), since="2030-01-01")
    spare.load(
        write(f"{WORD}-and-ada.csv", f'user,time,venue\nada,2025-03-03T12:00Z,Office\n"{NAME}",2025-03-03,Bar\n')
    )
    spare.set_attributes(write("people.jsonl", [{"user": NAME, "remark": TEXT}]))
    spare.load(write("reply.jsonl", posts(NAME, "Yes", start=0.5e9, author_replied_to="ada")))
    assert len(spare.ties()) == 1
    spare.train(write("l.jsonl", [{"text": TEXT, "label": "music"}]))
    spare.profile(NAME, "words")
    spare.report(NAME, out=spare.home / "exports/hers.html")
    spare.query(
        """MATCH (ada:User {name: 'ada'}), (zoe:User {name: $name}) SET ada.arm = 'control', zoe.arm = $text
        CREATE (ada)-[:CODED_AS]->(:Code {name: 'amateur'})<-[:CODED_AS]-(zoe),
               (zoe)-[:GAVE]->(:Interview)-[:HAS]->(:Answer {text: $text})
        WITH ada MATCH (place:Place {name: 'Nest'}) SET place.floor = 3""",
        {"name": NAME, "text": TEXT},
        write=True,
    )
    assert {file.relative_to(spare.home).parts[0] for file in found_in(spare.home, WORD)} >= {
        "neo4j",
        "users",
        "training",
        "exports",
    }
    with pytest.raises(GraphkbError, match=r"would be lost: Place.floor \(1\)"):
        spare.forget(NAME)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(java, "run_admin", crash)
        spare.forget(NAME, drop_additions=True)
    assert len(spare.posts()) == 2
    assert "Finishing a deletion" in notes
    spare.forget(NAME)
    assert (tables(spare), len(spare.ties())) == (kept, 0)
    assert found_in(spare.home, WORD) == found_in(spare.home, "Xylophonova") == []
    assert WORD not in json.dumps(spare.manifest())
    assert column(spare, "MATCH (u:User)-[:CODED_AS]->(c) RETURN [u.arm, c.name]") == [["control", "amateur"]]
    assert [(spare.home / name).read_text() for name in OWN_FILES] == ["mine"] * len(OWN_FILES)
    assert "left them: figure.svg" in notes
    assert {each.name for each in (spare.home / "users").iterdir()} == {
        spare._store.home.user_path("ada").name,
        "list.csv",
    }

    spare.query("MATCH (u:User)-->(code:Code) REMOVE u.arm DETACH DELETE code", write=True)
    wrong = write("wrong.jsonl", posts("ada", TEXT, start=10**9))
    spare.load(wrong)
    spare.mark(posts("ada", TEXT, start=10**9)[0]["id"], "right", "music")
    spare.train()
    spare.run(wrong)
    assert "training" in {file.parent.name for file in found_in(spare.home, WORD)}
    spare.profile("ada", "words")
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(java, "run_admin", crash)
        spare.unload(wrong, erase=True)
    spare.unload(wrong, erase=True)
    assert found_in(spare.home, WORD) == []


def test_narrowing_consent_erases_by_default_and_an_open_explorer_outlives_that(spare, write, notes):
    clinic = diary((0, 0, 60), (3000, 0, 90), (0, 0, 60), start=MONDAY + 10 * DAY)
    spare.load(
        write("ada.jsonl", posts("ada", JAZZ) + posts("ada", TEXT, start=MONDAY + 10 * DAY)),
        write("ada.csv", fixes_csv(logged([*commute(2), *clinic], interval_s=120))),
    )
    places = spare.places()
    spare.correct("name", places.filter(role="home")["place"].item(), "Nest")
    spare.correct("name", places.sort("lon")["place"][-1], f"The {WORD} ward, on the très long third floor")
    with KnowledgeBase(spare.home) as other:
        pages = other.pages()
        assert "Nest" in pages.get("places", {}).body
        spare.set_attributes(write("people.csv", "user,consent_until\nada,2025-03-09\n"), agree=lambda _: True)
        assert found_in(spare.home, WORD) == []
        assert "ada" in pages.get("", {}).body
    assert ([row["name"] for row in spare.corrections().rows], "Deleted 1 correction" in notes) == (["Nest"], True)
