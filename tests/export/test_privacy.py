"""What an export and a report leave out by default."""

import json
import random
import re

import pytest
from helpers import DAY, GOAL, JAZZ, MONDAY, posts, small_wiki
from rdflib import Graph
from things import write_things

from graphkb.text.ordinary import ordinary_words

HABITS = [
    "Took the dog from our flat in Baker Street to Thistlecombe {} #dogs",
    "violin lesson with sarah and Mr Potter {} #violin",
    "Spare tomato plants, write to honey.badger@postbox.example {} #garden",
]


def test_a_default_export_has_a_person_s_ordinary_words_and_none_of_their_names(kb, write):
    chance = random.Random(0)
    texts = [habit.format(chance.choice(["today", "again", "soon", "later"])) for _ in range(12) for habit in HABITS]
    kb.load(write("a.jsonl", posts("ada", *texts, step=8 * 3600)))
    default, asked = (kb.export(format="nt", post_text=flag).lower() for flag in (False, True))
    names = ["baker", "thistlecombe", "sarah", "potter", "honey", "badger", "postbox"]
    assert [word for word in names if word in default] == []
    assert [word for word in ("violin", "tomato", "#dogs") if f'"{word}"' not in default] == []
    assert all(f'"{word}"' in asked for word in names[:4])


@pytest.mark.parametrize(
    ("text", "language", "ordinary"),
    [
        ("we met on cherry tree lane for coffee", "en", {"coffee"}),
        ("Coffee with Rose. Cherry pie too", "en", {"coffee", "cherry"}),
        ("un pane in via delle rose", "it", {"pane"}),
        ("coffee", "tlh", set()),
    ],
)
def test_a_word_is_ordinary_only_if_nothing_suggests_a_name(text, language, ordinary):
    asked = {"coffee", "cherry", "tree", "rose", "pane"} & set(text.lower().replace(".", "").split())
    assert ordinary_words(asked, [text], [language]) == ordinary


def test_posts_of_an_unknown_audience_count_but_no_file_shows_their_words(kb, write):
    texts = [f"{JAZZ} with my cousin #encore", f"{GOAL} after the divorce #derby"] * 15
    rows = [{"timestamp": int(MONDAY) + 43_200 * n, "data": [{"post": text}]} for n, text in enumerate(texts)]
    kb.load(
        write("your_posts_1.json", json.dumps(rows)),
        write("a.jsonl", posts("ada", "What a saxophone solo")),
        user="ada",
    )
    assert {"music", "sports"} <= set(kb.profile()["term"])
    files = kb.report() + kb.export(post_text=True) + kb.export(exact_places=True)
    assert "cousin" in str(kb.query("user_themes", {"user": "ada"}).rows)
    assert [word for word in ("cousin", "divorce", "encore", "What a saxophone") if word in files] == [
        "What a saxophone"
    ]


@pytest.mark.parametrize(("wiki", "linked"), [("simplewiki", False), ("enwiki", True)])
def test_only_english_wikipedia_s_categories_link_to_dbpedia(kb, write, wiki, linked):
    kb.load(small_wiki(write, wiki), write("a.jsonl", posts("ada", JAZZ)))
    text = kb.export(format="nt")
    assert ('"Jazz"' in text, "dbpedia.org/resource/Category:Jazz" in text) == (True, linked)


def test_pseudonymised_posts_loads_and_manifest_name_nobody(kb, write, tmp_path):
    file = write(
        "philippa.csv",
        "time,text,source,language\n2025-03-01,a,https://philippa.example,Philippa's\n2025-03-02,b,Mastodon,en\n",
    )
    kb.load(file, user="Philippa")
    for answer in (lambda **key: kb.posts(**key).rows(), lambda **key: kb.loads(**key).rows(), kb.manifest):
        assert "philippa" in str(answer()).lower()
        assert "philippa" not in str(answer(pseudonymise=tmp_path / "key")).lower()
    assert kb.posts(pseudonymise=tmp_path / "key").select("source", "language").row(1) == ("Mastodon", "en")
    assert kb.manifest(pseudonymise=tmp_path / "key")["inputs"][0]["sha256"] == kb.loads()["sha256"].item()


def test_exported_interests_rest_on_posts_of_a_known_audience_unless_asked(kb, write, cli):
    drivers = ["Go Lena Hartvig", "Go Omar Dessai"]
    friends = [{"timestamp": int(MONDAY) + DAY * n, "data": [{"post": text}]} for n, text in enumerate(drivers * 4)]
    kb.load(write_things(write), write("a.jsonl", posts("ada", *[drivers[0]] * 3, start=MONDAY + 20 * DAY, step=DAY)))
    kb.load(write("your_posts_1.json", json.dumps(friends)), user="ada")

    def exported(*words):
        outcome = cli(kb, "export", *words)
        counts = 'SELECT ?t ?n WHERE { [] gkb:kind "article" ; gkb:posts ?n ; wi:topic/skos:prefLabel ?t }'
        found = {str(title): int(posts) for title, posts in Graph().parse(data=outcome.out).query(counts)}
        return found, bool(re.search("Left out .*: 8 posts .* --unknown-audience", outcome.err))

    assert exported() == ({"Lena Hartvig": 3}, True)
    assert exported("--unknown-audience") == ({"Lena Hartvig": 7, "Omar Dessai": 4}, False)
    sheet = cli(kb, "evaluate", "topics", "--sample", 99, "--out", write("x", "").with_name("sheet.csv"))
    assert re.search("Left out of the sheet: 8 posts .* --unknown-audience", sheet.err)
    # To list a post under a word would give that word away.
    listed = [kb.pages(flag).get("posts", {"word": "dessai"}).body.count("<article") for flag in (False, True)]
    assert listed == [0, 4]
