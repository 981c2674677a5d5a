"""Links and topics do not fall much below what they score now, on tweets that people have labelled."""

import gzip
import json

import polars as pl


def read(file):
    with gzip.open(file, "rt", encoding="utf-8") as lines:
        return list(map(json.loads, lines))


def test_links_of_real_tweets(kb, write, shared):
    """The wiki has the names of `core` that occur in the tweets, with all of their meanings."""
    tweets = [row for row in read(shared / "data/links/derczynski.jsonl.gz") if row["split"] == "test"]
    core, said = shared / "data/wikipedia/core", " ".join(row["text"] for row in tweets).lower()
    aliases = pl.read_csv(
        core / "aliases.tsv.gz", separator="\t", has_header=False, quote_char=None, infer_schema=False
    )
    text, title, _ = aliases.get_columns()
    names = pl.Series([said]).str.extract_many(text.str.to_lowercase().unique().implode(), overlapping=True)[0]
    aliases = aliases.filter(text.str.to_lowercase().is_in(names.implode()))
    titles = set(aliases[title.name])
    write("some/aliases.tsv", aliases.write_csv(separator="\t", include_header=False, quote_style="never"))
    articles = [row for row in read(core / "articles.jsonl.gz") if row["title"] in titles]
    kb.load(write("some/articles.jsonl", articles).parent)
    found, true = (
        {(row, link["title"]) for row, links in enumerate(each) for link in links if link["title"]}
        for each in (kb.link(*(row["text"] for row in tweets))["links"], (row["links"] for row in tweets))
    )
    assert 2 * len(found & true) / (len(found) + len(true)) > 0.4


def test_topics_of_real_tweets(kb, write, shared):
    tweets = [row for row in read(shared / "data/posts/tweettopic_single.jsonl.gz") if row["split"] == "train_2021"]
    topics = (shared / "data/posts/tweettopic-topics.toml").read_text(encoding="utf-8")
    scores = kb.evaluate.topics(write("t.jsonl", tweets), topics=write("t.toml", f"exhaustive = true\n{topics}"))
    assert scores.summary["accuracy"].item() > 0.83
    assert scores.summary["macro_f1"].item() > 0.69
