"""An invented study with a codebook, whose true labels are known."""

import polars as pl
from helpers import DAY, GOAL, JAZZ, MONDAY, posts

BOOK = """
[topics.concerts]
description = "concerts, jazz and live music"
[topics.football]
description = "football matches and goals"
[topics.secret]
description = "zqx"
"""
BOTH = "A jazz concert with a saxophone solo, and then the football match with a penalty goal"
TRUTH = {
    JAZZ: "concerts",
    GOAL: "football",
    BOTH: "concerts;football",
    "Nothing came in the post": "none",
    "The printer is out of paper": "secret",
}
"""No classifier can tell the last."""


def load_study(kb, write, people=8, each=20):
    """In the arm `b`, the secret topic is three times as common."""
    rows, texts = [], list(TRUTH)
    for number in range(people):
        own = (texts + [texts[3]] * 3 + [texts[3 + number % 2]] * 2) * (each // 10)
        rows += posts(
            f"p{number}", *(f"{text} #{chr(97 + number)}{n}" for n, text in enumerate(own)), start=MONDAY, step=2 * DAY
        )
    kb.load(write("study.jsonl", rows))
    kb.set_attributes(write("arms.csv", "user,arm\n" + "".join(f"p{n},{'ab'[n % 2]}\n" for n in range(people))))
    kb.add_codebook(write("book.toml", BOOK))


def true_labels(text):
    return TRUTH[text.partition(" #")[0]]


def filled(sheet):
    return sheet.with_columns(labels=pl.Series(map(true_labels, sheet["text"])))
