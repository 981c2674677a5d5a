"""Each post is worked on once, and the results do not depend on how the records came."""

import random

import pytest
from helpers import (
    DAY,
    GOAL,
    HOUR,
    ITALIAN,
    JAZZ,
    MONDAY,
    column,
    commute,
    fixes_csv,
    logged,
    posts,
    small_wiki,
    whole_graph,
)

from graphkb.core import steps
from graphkb.core.steps import last_step
from graphkb.store.facts import has_facts
from graphkb.store.files import FACTS
from graphkb.store.stages import STAGES, Grain, Links, Nodes, derived

PEOPLE = ["ada", "ben", "cy"]
TEXTS = [
    *(JAZZ, GOAL, ITALIAN),
    *("Mara Quill at the piano tonight #jazz", "Northgate Rovers won the league #derby", "Che bella serata"),
    *("What a brilliant performance", "That solo was too long #jazz", "A late goal in the second half #derby"),
]
ON_POSTS = [name for name, stage in STAGES.items() if stage.grain is Grain.RECORD]


def invented(chance, count):
    """Posts of three people in three days. Some are not public, and some reply to or mention another person."""
    rows = []
    for number in range(count):
        user, more = chance.choice(PEOPLE), {"source": "forum", "public": chance.random() > 0.15}
        if rows and chance.random() < 0.3:
            more["reply_to"] = chance.choice(rows)["id"]
        text = f"{chance.choice(TEXTS)} {chance.choice(['', 'again', 'today', '@ben', '@ada'])}"
        rows += posts(user, text, start=MONDAY + number * 3 * DAY / count, **more)
    return rows


def results(kb):
    """The tables, and all that the stages have put into the graph."""
    kb.analyze()
    labels = [
        "User",
        "Post",
        "News",
        "Article",
        "Category",
        *(each.label for each in derived() if isinstance(each, Nodes)),
    ]
    types = [each.type for each in derived() if isinstance(each, Links) and each.type != "ANALYSED"]
    name = "coalesce({0}.key, {0}.name, {0}.title, {0}.text, {0}.code, {0}.hour, [{0}.context, {0}.rank], {0}.start)"
    links = kb.query(
        "MATCH (a:$any($labels))-[link:$any($types)]->(b) WHERE NOT a:Place AND NOT b:Place "
        f"RETURN {name.format('a')} AS a, type(link) AS type, properties(link) AS link, {name.format('b')} AS b",
        {"labels": labels, "types": types},
    )
    tables = [
        kb.users(),
        kb.posts(),
        kb.visits().drop("place"),
        kb.places().drop("place"),
        kb.profile(),
        kb.similar(),
        kb.ties(),
        kb.panel(),
    ]
    return [each.to_dicts() for each in tables], sorted(
        repr([row["a"], row["type"], sorted(row["link"].items()), row["b"]]) for row in links.rows
    )


@pytest.mark.parametrize("seed", range(2))
def test_loading_in_any_pieces_and_order_gives_the_same_as_loading_at_once(kb, write, wipe, two, monkeypatch, seed):
    monkeypatch.setattr(steps, "_FIRST_STEP", 8)
    chance = random.Random(seed)
    rows, fixes = invented(chance, 60), logged(commute(3), seed, interval_s=300)
    ends = sorted(chance.sample(range(1, len(rows)), 3))
    pieces = [write(f"{start}.jsonl", rows[start:end]) for start, end in zip([0, *ends], [*ends, None], strict=True)]
    middle = chance.randrange(len(fixes))
    pieces += [write("early.csv", fixes_csv(fixes[:middle])), write("late.csv", fixes_csv(fixes[middle:]))]
    pieces.append(
        write(
            "news.jsonl",
            [
                {"time": "2025-03-02", "title": f"Jazz festival saxophone {word}", "source": "Courier"}
                for word in ("solo", "concert")
            ],
        )
    )
    mistakes = [
        write("wrong.jsonl", posts("ben", *chance.sample(TEXTS, 5), start=MONDAY - DAY) + posts("dan", f"{JAZZ} @ada")),
        write("wrong.csv", fixes_csv(logged(commute(1, work=(0, 900), start=MONDAY - DAY), interval_s=300))),
    ]
    edited, hidden = (row["id"] for row in chance.sample(rows, 2))

    def put_right():
        change = "MATCH (one:Post {id: $edited}), (other:Post {id: $hidden}) SET one.text = $text, other.public = false"
        kb.query(change, {"edited": edited, "hidden": hidden, "text": f"{GOAL} @cy"}, write=True)
        kb.correct("name", kb.places("ada").sort("lon")["place"][-1], "The office")
        kb.correct_link("ben", "derby", "Saxophone")

    kb.analyze(topics=two)
    for piece in chance.sample(pieces + mistakes, len(pieces + mistakes)):
        kb.load(piece)
        kb.analyze(*chance.choice([(), (), ("links",), ("topics",)]))
    kb.unload(*mistakes)
    kb.analyze()
    put_right()
    in_pieces = results(kb)
    wipe()
    kb.load(small_wiki(write), *pieces)
    put_right()
    kb.analyze(topics=two)
    at_once = results(kb)
    assert in_pieces[0] == at_once[0]
    assert in_pieces[1] == at_once[1]
    assert all(
        any(f"'{type}'" in link for link in at_once[1])
        for type in ("ABOUT", "DURING", "REPLIES_TO", "REFERS_TO", "SAYS")
    )


def test_a_later_post_is_all_that_is_worked_on_until_the_context_takes_a_step(kb, write, two):
    def add(name, first, count):
        texts = (f"{TEXTS[number % 2]} number {number}" for number in range(first, first + count))
        kb.load(write(f"{name}.jsonl", posts("ada", *texts, start=MONDAY + first * HOUR)))
        return {report.stage: report for report in kb.analyze(topics=two)}

    def stored():
        return set(
            column(kb, "MATCH (:Post|Theme)-[link]->() RETURN elementId(link) + toString(coalesce(link.score, 0))")
        )

    kb.load(write("ben.jsonl", posts("ben", JAZZ, GOAL)))
    kb.add_codebook(write("book.toml", '[topics.tunes]\ndescription = "jazz, bands and concerts"'))
    add("first", 0, 110)
    before, reports = stored(), add("few", 110, 3)
    # Phrases are looked for in all the posts since the context.
    assert {name: reports[name].records for name in ON_POSTS} == dict.fromkeys(ON_POSTS, 3) | {"links": 13}
    assert max(reports[name].written for name in ON_POSTS) == 3
    assert {report.analysed for report in reports.values()} == {0, 1}
    assert before < stored()
    reports = add("step", 113, 12)
    again = {"links": 125, "topics": 125, "codebooks": 125}
    records = {name: reports[name].records for name in ON_POSTS}
    # Names follow the links that the new context has changed.
    assert 12 <= records["entities"] < 125
    assert records == dict.fromkeys(ON_POSTS, 12) | again | {"entities": records["entities"]}


def test_the_context_grows_in_steps_of_a_quarter():
    assert sorted({last_step(count) for count in range(99, 200)}) == [99, 100, 125, 156, 195]


def test_a_lost_file_of_facts_is_made_again(kb, write, two):
    kb.load(write("a.jsonl", posts("ada", JAZZ, GOAL)))
    kb.analyze(topics=two)
    before = whole_graph(kb, ["Post", "Topic", "Word"])
    kb._store.home.remove(FACTS)
    assert kb.analyze("links")[-1].written == 0 and has_facts(kb._store.home, "ada")
    assert (kb.panel()["topic_music"].to_list(), whole_graph(kb, ["Post", "Topic", "Word"])) == ([0.5], before)


def test_a_bilingual_persons_words_are_in_each_posts_own_language(kb, write):
    kb.load(write("a.jsonl", posts("ada", JAZZ, GOAL, "The band played all of the songs", ITALIAN)))
    kb.analyze("words")
    words = set(column(kb, "MATCH (word:Word) RETURN word.text"))
    assert "juventus" in words and not words & {"la", "ha", "con", "un", "di", "the", "of"}


def test_a_new_post_redoes_the_ties_of_those_who_name_it_and_of_nobody_else(kb, write, monkeypatch):
    from graphkb.stages.ties import stage

    redone, interactions = [], stage.interactions
    monkeypatch.setattr(stage, "interactions", lambda user, *more: (redone.append(user), interactions(user, *more))[1])
    (late,) = posts("ada", GOAL, start=MONDAY + DAY)
    reply = posts("ben", "Well said", start=MONDAY + 2 * DAY, reply_to=late["id"])
    kb.load(write("a.jsonl", posts("ada", JAZZ) + reply + posts("cy", "Hello @ada")))
    assert kb.ties().select("user", "other").rows() == [("cy", "ada")]
    redone.clear()
    kb.load(write("b.jsonl", [late]))
    assert (sorted(kb.ties()["user"]), sorted(redone)) == (["ben", "cy"], ["ada", "ben"])
