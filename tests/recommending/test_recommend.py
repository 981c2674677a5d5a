"""Recommendations and cards, on people whose tastes are plain."""

import json

import numpy as np
import pytest
from helpers import DAY, HOUR, MONDAY, posts, small_wiki
from hypothesis import given
from hypothesis import strategies as st

from graphkb import GraphkbError
from graphkb.evaluation.recommendations import _measures
from graphkb.recommending.relevance import REPEAT, relevance, varied
from graphkb.text.embedding import unit

JAZZ = [
    f"Mara Quill {what} at the jazz club" for what in ("played piano", "sang two ballads", "led her trio", "improvised")
]
BALL = [
    f"Northgate Rovers {what} in the league" for what in ("scored twice", "lost again", "won away", "sacked the coach")
]
NEWS = {
    "festival": "Pianists from three continents come to the summer jazz festival",
    "festival again": "Pianists from three continents will come to this summer's jazz festival",
    "striker": "Football club signs a new striker before the cup final",
    "written": BALL[0],
    "linked": "A review of the new live album by a jazz quartet",
    "rates": "Central bank raises interest rates",
}


@pytest.fixture
def ada(kb, write):
    rows = posts("ada", *JAZZ, start=MONDAY + 20 * HOUR, step=DAY) + posts(
        "ada", *BALL, start=MONDAY + 9 * HOUR, step=DAY
    )
    rows += posts("ada", "Read this https://www.daily.example/linked?from=app", start=MONDAY + 14 * HOUR)
    kb.load(small_wiki(write), rows)
    return kb


def test_a_list_of_news_covers_the_interests_without_repeats_or_what_is_known(ada):
    ada.load(
        [{"id": id, "title": title, "url": f"https://daily.example/{id}"} for id, title in NEWS.items()], news=True
    )
    rows = ada.recommend("ada")
    ids = [id.removesuffix(" again") for id in rows["id"]]
    assert set(ids[:2]) == {"festival", "striker"} and set(ids[2:]) <= {"rates"}
    assert ada.recommend("ada", hours="19-23")["id"][0].startswith("festival")
    (row,) = ada.recommend("ada", hours="8-12", top=1).to_dicts()
    assert (row["id"], row["interest"], row["path"]) == (
        "striker",
        "Northgate Rovers",
        ["Northgate Rovers", "Football clubs", "Football", "Sports"],
    )
    assert row["posts"][0] in BALL and row["posts"][0] in row["because"] and "Football clubs" in row["because"]
    ada.load([{"id": "derby", "title": "Rovers beat their rivals in the football league's derby"}], news=True)
    assert "derby" in ada.recommend("ada", hours="8-12")["id"]


def test_articles_come_from_the_graph_and_are_new_to_the_person(kb, write):
    wiki = small_wiki(write)
    more = [{"title": "Teo Lark", "text": "Teo Lark is a jazz pianist who leads a trio.", "categories": ["Pianists"]}]
    (wiki / "articles.jsonl").write_text((wiki / "articles.jsonl").read_text() + json.dumps(more[0]) + "\n")
    kb.load(wiki, posts("ada", *JAZZ, step=DAY))
    assert kb.recommend("ada").select("title", "path").rows() == [("Teo Lark", ["Mara Quill", "Pianists", "Teo Lark"])]
    with pytest.raises(GraphkbError, match="no news"):
        kb.recommend("ada", kind="news")


def test_every_row_of_a_table_is_scored_for_its_person_by_relevance_alone(ada, write, cli, notes):
    ada.load([{"user": "ben", "action": "watch", "title": "Why the bank changed interest rates", "time": "2025-03-03"}])
    rows = [{"id": id, "text": text, "user": user} for user in ("ada", "ben", "cy") for id, text in NEWS.items()]
    scored = ada.recommend(file=write("rows.jsonl", [*rows, {"id": "bare", "text": "", "user": "ada"}]))
    assert len(scored) == len(rows) + 1 and "cy" in notes.notes[-1]
    assert scored.group_by("user", maintain_order=True).first().select("user", "id").rows()[:2] == [
        ("ada", "written"),
        ("ben", "rates"),
    ]
    assert scored.filter(id="bare").select("score", "because").row(0) == (0, "it has no text that can be read")
    alone = ada.recommend("ada", file=write("one.csv", f"id;text\nrates;{NEWS['rates']}\n"))
    assert alone["score"][0] == pytest.approx(scored.filter(user="ada", id="rates")["score"][0], abs=1e-4)
    shared = write("shared.jsonl", [{"id": id, "text": text} for id, text in NEWS.items()])
    assert [row["user"] for row in cli(ada, "recommend", "--file", shared, "--top", 1, "--format", "json").json] == [
        "ada",
        "ben",
    ]


def test_the_evaluation_finds_tastes_and_none_where_there_are_none(kb, wipe):
    def aucs(texts):
        kb.load([row for user, own in texts.items() for row in posts(user, *own, step=DAY)])
        return dict(kb.evaluate.recommendations().summary.select("method", "auc").rows())

    jazz, ball = ([f"{text} on day {n}" for n in range(10) for text in each] for each in (JAZZ, BALL))
    found = aucs({"ada": jazz, "ben": ball})
    assert found.pop("popularity") == 0.5 and min(found.values()) > 0.99
    wipe()
    # Each ends by writing as the other began.
    assert aucs({"ada": jazz[:32] + ball[32:], "ben": ball[:32] + jazz[32:]})["graphkb"] < 0.5


def test_listeners_who_are_known_by_their_artists_alone_are_evaluated(kb):
    tastes = {"ada": "Jazz Trio", "ben": "Metal Band"}
    kb.load(
        [
            {"user": user, "action": "listen", "creator": f"{name} {n}"}
            for user, name in tastes.items()
            for n in range(9)
        ]
    )
    assert kb.evaluate.recommendations().summary.select("people", "auc").row(0) == (2, 1)


def test_ties_share_their_ranks():
    assert _measures(np.array([[3, 1, 2]])) == {"auc": 1, "mrr": 1, "ndcg": 1}
    assert _measures(np.array([[1, 1, 2]])) == pytest.approx(
        {"auc": 0.25, "mrr": 5 / 12, "ndcg": (1 / np.log2(3) + 0.5) / 2}
    )


@given(st.integers(0, 999), st.integers(1, 30))
def test_relevance_lies_between_the_mean_and_the_nearest_and_a_list_has_no_repeat(seed, count):
    random = np.random.default_rng(seed)
    records, texts = (unit(random.normal(size=(size, 4))) for size in (count, 20))
    scores, cosines = relevance(records, np.ones(count), texts), texts @ records.T
    assert (cosines.mean(axis=1) - 1e-4 <= scores).all() and (scores <= cosines.max(axis=1) + 1e-4).all()
    chosen = texts[varied(scores + 1, random.integers(3, size=20).tolist(), texts, 5)]
    assert 0 < len(chosen) <= 5 and np.triu(chosen @ chosen.T, 1).max() < REPEAT


def test_a_card_says_what_it_rests_on_and_keeps_to_its_size(ada, monkeypatch):
    said = json.loads(ada.card("ada", "json"))
    assert (said["posts"], said["first"], said["last"]) == (9, "2025-03-03", "2025-03-06")
    assert {(row["term"], row["posts"]) for row in said["interests"]} == {("Mara Quill", 4), ("Northgate Rovers", 4)}
    assert said["week"]["hours"] == {"night": 0, "morning": 0.44, "afternoon": 0.11, "evening": 0.44}
    whole = ada.card("ada")
    assert "9 public posts from 2025-03-03 to 2025-03-06" in whole and "by time in UTC" in whole
    monkeypatch.setattr("graphkb.export.card.MOST_CHARS", len(whole) - 1)
    assert len(ada.card("ada")) < len(whole)
    ada.rename_user("ada", name := "<b>*ada*</b>" * 40)
    monkeypatch.undo()
    assert ada.card(name).startswith(r"# \<b\>\*ada\*") and len(ada.card(name)) < len(whole) + 100
