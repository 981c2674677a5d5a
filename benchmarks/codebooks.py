"""Narrow topic sets, each with real texts and people's labels of them: for development, and for the figures."""

import hashlib
import tomllib
from contextlib import ExitStack
from pathlib import Path
from typing import NamedTuple
from unittest import mock

import numpy as np
import polars as pl
import tomlkit

from graphkb.core.topic_sets import load_topic_set
from graphkb.stages.topics import descriptions, semantic

LANGUAGES = ("en", "es", "ja", "el")
NEWS_ITEMS, POSTS_AN_ACCOUNT = 12_000, 12


class Task(NamedTuple):
    file: Path
    source: str
    rows: pl.DataFrame
    """With `text`, and `labels` that are topics of the file."""

    @property
    def truth(self):
        names = load_topic_set(str(self.file)).names
        return np.array([[name in labels for name in names] for labels in self.rows["labels"].to_list()])


def _task(file, source, rows):
    book = tomllib.loads(file.read_text(encoding="utf-8"))
    if "rows" in book:
        labels = [[name for name, some in book["rows"].items() if row in some] for row in range(len(rows))]
        rows = rows.with_columns(labels=pl.Series(labels, dtype=pl.List(pl.String)))
    truth = book.get("truth") or {name: [name] for name in book["topics"]}
    topic_of = {label.lower(): name for name, labels in truth.items() for label in labels}
    topics = pl.element().str.to_lowercase().replace_strict(topic_of, default=None).drop_nulls().unique()
    return Task(file, source, rows.select("text", pl.col("labels").list.eval(topics)))


def _read(data, name):
    return pl.read_ndjson(data / f"{name}.jsonl.gz", infer_schema_length=None)


def development(data):
    """The sets in the folder `topic_sets`. Of the figures' texts, they use X-Topic's, with its other labels."""
    tested = _read(data, "codebooks/issues-news")["id"].implode()
    news = _read(data, "news/nyt_2019-09_2021-12").filter(
        ~pl.col("id").is_in(tested), pl.col("keywords").list.len() > 0
    )
    news = news.sample(NEWS_ITEMS, seed=0).select(text=pl.col("title") + ". " + pl.col("text"), labels="keywords")
    posts = _read(data, "posts/timelines")
    posts = posts.sort(pl.Series(hashlib.sha256(id.encode()).hexdigest() for id in posts["id"]))
    sources = {
        "accounts": {"accounts": posts.filter(pl.int_range(pl.len()).over("user") < POSTS_AN_ACCOUNT)},
        "nyt": {"nyt": news},
        "xtopic": {f"xtopic_{language}": _read(data, f"posts/xtopic_{language}") for language in LANGUAGES},
        "tweettopic": {"train_2020": _read(data, "posts/tweettopic_single").filter(split="train_2020")},
    }
    return [
        _task(file, name, rows)
        for file in sorted(Path(__file__).with_name("topic_sets").glob("*.toml"))
        for name, rows in sources[tomllib.loads(file.read_text(encoding="utf-8"))["source"]].items()
    ]


def figures(data):
    hobbies = [
        _task(data / "codebooks/hobbies.toml", f"xtopic_{language}", _read(data, f"posts/xtopic_{language}"))
        for language in LANGUAGES
    ]
    return [_task(data / "codebooks/issues.toml", "issues-news", _read(data, "codebooks/issues-news")), *hobbies]


def categories(data, size=5000):
    """The codebooks whose topics are not all subjects of a wiki, each on rows that are drawn by lot."""
    spelled = pl.col("labels").list.eval(pl.element().str.to_lowercase().str.replace_all(" ", "_"))
    tables = {"disasters": _read(data, "codebooks/humaid"), "policy": _read(data, "codebooks/cap_sotu")}
    return [
        _task(
            data / f"codebooks/{name}.toml",
            name,
            rows.sample(min(size, len(rows)), seed=0, shuffle=True).with_columns(spelled),
        )
        for name, rows in tables.items()
    ]


def without_examples():
    """While this holds, the invented posts of `subjects.txt` move no topic's anchors. Its rivals keep theirs."""
    stack = ExitStack()
    stack.enter_context(mock.patch.object(semantic, "as_posted", lambda names, embed: 0.0))
    stack.enter_context(mock.patch.object(descriptions, "posts_by_subject", dict))
    return stack


def renamed(file, folder):
    """A copy of a topic file, for which a home fits a classifier anew."""
    copy = Path(folder, f"{file.stem}-bare.toml")
    copy.write_bytes(file.read_bytes())
    return copy


def described(file, folder):
    """A copy in which each topic has a description, made of its anchors if need be, and nothing else."""
    topics = {
        topic.name: {"description": list(topic.description) or " and ".join(topic.categories).lower()}
        for topic in load_topic_set(str(file)).topics
    }
    copy = Path(folder, f"{file.stem}-described.toml")
    copy.write_text(tomlkit.dumps({"topics": topics}), encoding="utf-8")
    return copy


def calibration_error(scores, right):
    """The expected calibration error, over ten bins of equal width."""
    bins = np.minimum(np.asarray(scores) * 10, 9).astype(int)
    return np.abs(np.bincount(bins, np.subtract(scores, right))).sum() / len(scores)
