"""Interests in people's own words, links with the whole person in view, and putting both right. All is invented."""

import json

import pytest
from crawling import get, parsed
from helpers import DAY, MONDAY, column, posts
from rdflib import Graph
from things import write_things

from graphkb import GraphkbError
from graphkb.core import steps
from graphkb.core.errors import NotFound

BOOK = [
    "Finished another chapter of The Salt Orchard before breakfast",
    "My editor thinks The Salt Orchard needs a darker ending",
    "The cover for #TheSaltOrchard has arrived from the printer",
    "Signing copies of The Salt Orchard at the bookshop",
    "A reader asked why The Salt Orchard has no map",
]
CHATTER = [
    "Good morning everyone, see you tomorrow",
    "Thanks so much, what an amazing weekend",
    "So excited for tomorrow, have an amazing day",
    "That was amazing, more tomorrow I hope",
]
METAL = [
    "Mercury is a toxic liquid metal, and it builds up in fish",
    "Old thermometers leak mercury, a toxic metal",
    "Tuna and other big fish are full of Mercury",
    "We tested the river water for Mercury again",
]
DRIVER = ["A great lap by Omar Dessai", "Omar Dessai won the race at Monza", "What a start from Dessai in the rain"]


def interests(kb, user="ada", **options):
    return {row["term"]: row for row in kb.profile(user, by="interests", **options).to_dicts()}


def linked(kb, words):
    query = (
        "MATCH (post)-[link:REFERS_TO]->(article) "
        "WHERE toLower(substring(post.text, link.start, link.end - link.start)) = $words RETURN article.title AS title"
    )
    return [row["title"] for row in kb.query(query, {"words": words}).rows]


def test_with_no_wiki_what_a_person_keeps_writing_about_is_one_phrase_in_all_its_spellings(kb, write):
    signed = [f"{text}, says Ada Brook" for text in ("Write on", "Read more novels", "Tea helps", "Edit at dawn")]
    kb.load(write("a.jsonl", posts("adabrook", *BOOK, *CHATTER, *signed, step=DAY)))
    found = interests(kb, "adabrook")
    assert next(iter(found)) == "The Salt Orchard"
    book = found.pop("The Salt Orchard")
    assert (book["kind"], book["posts"], book["first"].day, book["last"].day) == ("phrase", 5, 3, 7)
    assert all(row["weight"] < 0.1 for row in found.values())
    why = kb.query("why_interest", {"user": "adabrook", "interest": "The Salt Orchard"}).rows
    assert {row["words"] for row in why} == {"The Salt Orchard", "TheSaltOrchard"}


def test_phrases_are_found_in_other_languages(kb, write):
    spanish = [
        "Hoy he terminado otro capítulo de Huerto Salado en la biblioteca",
        "La portada de Huerto Salado ya está en la imprenta",
        "Mañana firmo ejemplares de Huerto Salado con mis amigos",
    ]
    japanese = [
        "今日は盆栽の手入れをしました",
        "新しい盆栽を買ってきた",
        "祖父から盆栽をもらいました",
        "雨なので盆栽は軒下へ",
    ]
    kb.load(write("a.jsonl", posts("ana", *spanish, step=DAY) + posts("ken", *japanese, step=DAY)))
    assert (list(interests(kb, "ana")), list(interests(kb, "ken"))) == (["Huerto Salado"], ["盆栽"])


def test_a_person_means_one_thing_by_a_name_and_a_surname_is_whom_they_name_in_full(kb, write):
    kb.load(
        write_things(write), write("a.jsonl", posts("ada", *METAL, "Mercury is in the sky again", *DRIVER, step=DAY))
    )
    assert [link["title"] for link in kb.link("Mercury is in the sky again")["links"][0]] != ["Mercury (element)"]
    assert interests(kb)["Omar Dessai"]["posts"] == 3
    assert linked(kb, "mercury") == ["Mercury (element)"] * 5


def test_a_later_post_gets_the_meanings_of_the_context_and_a_later_phrase_is_found(kb, write, monkeypatch):
    monkeypatch.setattr(steps, "_FIRST_STEP", 20)
    kb.load(write_things(write), write("a.jsonl", posts("ada", *METAL, *BOOK, *(CHATTER * 3)[:11], step=DAY)))
    kb.analyze("links")
    kiln = [
        "Loading the Wrenfield Kiln at dawn",
        "Smoke from the Wrenfield Kiln, and #thesaltorchard",
        "Our Wrenfield Kiln cracked",
    ]
    kb.load(write("b.jsonl", posts("ada", "Mercury is in the sky again", *kiln, start=MONDAY + 30 * DAY, step=DAY)))
    assert kb.analyze("links")[-1].written == 4
    found = interests(kb)
    assert [found[term]["posts"] for term in ("Mercury (element)", "The Salt Orchard", "Wrenfield Kiln")] == [5, 6, 3]
    kb.unload(kb.loads()["load"][-1])
    assert "Wrenfield Kiln" not in column(kb, "MATCH (phrase:Phrase) RETURN phrase.text")


def test_links_and_interests_can_be_put_right_and_that_can_be_undone(kb, write):
    kb.load(write_things(write), write("a.jsonl", posts("ada", *METAL, *BOOK, *DRIVER, step=DAY)))
    before = interests(kb)
    kb.correct_link("ada", "MERCURY", "mercury_(planet)")
    assert linked(kb, "mercury") == ["Mercury (planet)"] * 4
    kb.correct_link("ada", "mercury", None)
    kb.load(write("b.jsonl", posts("ada", "Mercury is the smallest planet", start=MONDAY + 40 * DAY)))
    assert not any("ercury" in term for term in interests(kb)) and linked(kb, "mercury") == []
    kb.correct_interest("ada", "the salt orchard", join="Omar Dessai")
    assert interests(kb)["Omar Dessai"]["posts"] == 8 and "The Salt Orchard" not in interests(kb)
    kb.rename_user("ada", "eve")
    kb.correct_interest("eve", "Omar Dessai")
    assert "Omar Dessai" not in interests(kb, "eve") and linked(kb, "omar dessai") == ["Omar Dessai"] * 2

    rows = kb.corrections().rows
    assert [(row["action"], row["meaning"]) for row in rows] == [
        *(("link", "Mercury (planet)"), ("link", None), ("join", "Omar Dessai"), ("hide", None))
    ]
    page = parsed(kb.pages(), "/corrections").css_first("#interests").text(separator=" ")
    assert "means nothing" in " ".join(page.split())
    kb.unload(kb.loads()["load"][-1])
    for row in rows:
        kb.correct("undo", row["key"])
    assert list(interests(kb, "eve")) == list(before)
    for wrong, message in (
        (lambda: kb.correct_link("eve", "Mercury", "Mercury (plant)"), "Mercury \\(planet\\)"),
        (lambda: kb.correct_link("eve", "?!", None), "one to 7 words"),
        (lambda: kb.correct_interest("eve", "The Salt Orchid"), "The Salt Orchard"),
        (lambda: kb.correct_interest("eve", "Omar Dessai", join="omar dessai"), "two different"),
    ):
        with pytest.raises(GraphkbError, match=message):
            wrong()


def test_new_rising_and_fading_interests_are_named_where_there_are_enough_posts(kb, write):
    early = [f"{(METAL + DRIVER[:2])[day % 6]} {day}" for day in range(88)]
    late = [f"{(BOOK + METAL[:2])[day % 7]} {day}" for day in range(88)]
    year = MONDAY + 304 * DAY
    rows = posts("ada", *early, start=year, step=DAY) + posts("ada", *late, start=year + 90 * DAY, step=DAY)
    kb.load(write_things(write), write("a.jsonl", rows + posts("ben", *BOOK, start=year + 87 * DAY, step=DAY)))
    table = kb.profile(by="interests", every="quarter", top=3).drop_nulls("change")
    changes = {
        term: (user, period.month, change)
        for user, period, term, change in table.select("user", "period", "term", "change").rows()
    }
    assert changes["The Salt Orchard"] == ("ada", 4, "new") and changes["Omar Dessai"] == ("ada", 4, "fading")
    assert set(table["user"]) == {"ada"}
    kb.analyze()
    lines = [each.text() for each in parsed(kb.pages(), "/person?user=ada").css("#specific p.shared")]
    assert any(line.startswith("Fading") and "Omar Dessai" in line for line in lines)
    chart = parsed(kb.pages(), "/interest?user=ada&article=Omar+Dessai").css_first("#time").text()
    assert "Jun 2026" in chart


def test_a_phrase_is_shown_only_where_the_words_of_its_posts_are(kb, write):
    friends = [{"timestamp": MONDAY + day * DAY, "data": [{"post": text}]} for day, text in enumerate(BOOK)]
    kb.load(write("a.jsonl", posts("ada", *BOOK, step=DAY)))
    kb.load(write("your_posts_1.json", json.dumps(friends)), user="ben")
    kb.analyze()
    pages, key = kb.pages(), write("key", "k" * 32)
    page = parsed(pages, "/interest?user=ada&phrase=The+Salt+Orchard")
    assert len(page.css("mark")) == 5 and "Salt" in get(pages, "/person?user=ada")
    assert "Salt" not in get(pages, "/person?user=ben") + kb.report("ben") + kb.export("ben", post_text=True)
    for phrase in ("The+Salt+Orchard", "Nothing+Such"):
        with pytest.raises(NotFound, match="no such phrase"):
            get(pages, f"/interest?user=ben&phrase={phrase}")
    assert (
        "Salt"
        not in kb.export() + kb.export(pseudonymise=key) + kb.profile(by="interests", pseudonymise=key).write_ndjson()
    )
    query = "SELECT ?name ?first WHERE { ?i gkb:kind 'phrase' ; gkb:first ?first ; wi:topic/skos:prefLabel ?name }"
    found = Graph().parse(data=kb.export(post_text=True)).query(query)
    assert [tuple(map(str, row)) for row in found] == [("The Salt Orchard", "2025-03-03")]


def test_an_apps_stock_sentence_is_no_words_of_the_person_and_a_headline_is(kb, write):
    shared = [f"Just posted a photo https://pictures.example/{n}" for n in range(4)]
    story = [f"Council plans new flood barrier for harbour https://news.example/{n}" for n in range(4)]
    kb.load(
        write(
            "a.jsonl",
            posts("ada", *shared, *story, "Just posted a photo @ Otterby https://pictures.example/9", step=DAY),
        )
    )
    words = set(kb.profile("ada", by="words")["term"])
    assert {"flood", "otterby"} <= words and not {"photo", "posted"} & words


def test_search_gives_the_posts_that_hold_the_words_first_and_each_text_once(kb, write):
    lunch = "Lunch was late because Mr Okoro-Pell rang"
    rows = posts("ada", *DRIVER, *METAL, lunch, lunch, step=DAY) + posts("ben", "Pell mell into the racing season")
    kb.load(write("a.jsonl", rows))
    kb.set_attributes(write("people.csv", "user,arm\nada,app\nben,control\n"))
    found = kb.search("PELL", top=20)
    assert found["has_words"].to_list() == [True] * 2 + [False] * 7 and found["text"].is_unique().all()
    assert kb.search("pell", group="arm=App")["text"][0] == lunch
    assert set(kb.search("pell", since="2025-03-04", until="2025-03-05")["text"]) == set(DRIVER[1:])
    with pytest.raises(GraphkbError, match="control"):
        kb.search("pell", group="arm=kontrol")
    assert [each.text() for each in parsed(kb.pages(), "/search?q=pell").css("mark")] == ["Pell"] * 2
