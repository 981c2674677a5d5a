"""From a sample, through its coders, to estimates."""

import polars as pl
import pytest
from helpers import DAY, JAZZ, MONDAY, posts
from studying import BOOK, filled, load_study

from graphkb import GraphkbError


@pytest.fixture
def study(kb, write):
    load_study(kb, write)
    return kb


@pytest.fixture
def give(kb, write):
    return lambda sheet, coder=None: kb.mark(file=write("sheet.csv", sheet.write_csv()), topics="book", coder=coder)


def test_checked_posts_correct_what_the_classifier_cannot_see(study, give, notes, cli, tmp_path):
    unchecked = study.estimate(topics="book").filter(topic="secret").row(0, named=True)
    assert [unchecked[name] for name in ("posts", "checked", "machine_share", "share")] == [160, 0, 0, None]
    assert study.compare("arm", topics="book").filter(measure="topic_secret")["checked"].to_list() == [0, 0]
    assert "No post is checked" in notes and "shares are unchecked" in notes

    sheet = study.sample(topics="book", size=120, purpose="check", by="arm")
    assert sheet.columns == ["sample", "user", "id", "text", "labels"]
    assert sheet["user"].is_in(["p0", "p2", "p4", "p6"]).sum() == 60
    assert study.sample(topics="book", size=120, purpose="check", by="arm").equals(sheet)
    give(filled(sheet))
    notes.notes.clear()
    rows = study.estimate(topics="book", by="arm", plot=tmp_path / "arms.svg")
    compared = study.compare("arm", topics="book")
    for group, true in (("a", 0.1), ("b", 0.3)):
        row = rows.filter(topic="secret", group=group).row(0, named=True)
        assert (row["posts"], row["checked"], row["machine_share"]) == (80, 60, 0)
        assert row["low"] < true < row["high"] and row["share"] == pytest.approx(true, abs=0.06)
        of_people = compared.filter(measure="topic_secret", group=group).row(0, named=True)
        assert (of_people["mean"], of_people["checked"]) == (pytest.approx(row["share"]), 60)
    assert rows.filter(topic="secret", group="b")["difference_low"].item() > 0
    # A classifier that is right narrows the interval.
    widths = rows.filter(group="b").select(pl.col("high") - pl.col("low")).to_series()
    assert widths[0] < widths[2] and "unchecked" not in notes
    assert "the classifier alone" in (tmp_path / "arms.svg").read_text()
    assert study.evaluate.topics(topics="book").details["topics"]["recall"].to_list() == pytest.approx(
        [1, 1, 0], abs=0.1
    )
    by_day = cli(study, "estimate", "--topics", "book", "--every", "day", "--by", "arm", "--format", "json").json
    assert sum(row["posts"] for row in by_day) == 3 * 160
    assert {(row["checked"] == 0, row["share"] is None) for row in by_day} <= {(True, True), (False, False)}


def test_an_estimate_speaks_of_the_posts_that_could_have_been_drawn(study, give, write, notes):
    sheet = filled(study.sample(topics="book", size=40, purpose="check"))
    give(sheet.with_columns(labels=pl.when(pl.int_range(40) >= 3).then("labels")))
    study.load(late := write("late.jsonl", posts("p0", *[f"{JAZZ} #{n}" for n in range(40)], start=MONDAY + 400 * DAY)))
    study.rename_user("p1", "renamed")
    first = study.estimate(topics="book").row(0, named=True)
    assert (first["posts"], first["checked"], first["machine_share"]) == (160, 37, 0.2)
    assert "Left out: 40 posts" in notes and "Left blank: 3 rows" in notes
    # A sample that nobody codes speaks for nothing.
    later = study.sample(topics="book", size=60, purpose="check")
    assert study.estimate(topics="book").row(0, named=True) == first
    assert set(later["id"]).isdisjoint(sheet["id"])
    give(filled(later))
    both = study.estimate(topics="book").row(0, named=True)
    assert (both["posts"], both["checked"], both["share"]) == (200, 97, pytest.approx(0.36, abs=0.02))
    study.unload(late, agree=lambda _: True)
    assert study.estimate(topics="book")["posts"][0] == 160
    study.add_codebook(write("book.toml", BOOK + '[topics.new]\ndescription = "baking"'))
    assert study.estimate(topics="book").filter(topic="new").select("checked", "share").rows() == [(0, None)]


def test_coders_are_compared_and_a_dispute_takes_their_mean_until_it_is_settled(study, give, notes):
    sheet = filled(study.sample(topics="book", size=160, purpose="check"))
    give(sheet, "Kim")
    with pytest.raises(GraphkbError, match="by two coders"):
        study.agreement(topics="book")
    missed = (pl.col("labels") == "secret") & ((pl.col("labels") == "secret").cum_sum() <= 16)
    give(sheet.with_columns(labels=pl.when(missed).then(pl.lit("None")).otherwise("labels")), "lee")
    rows = study.agreement(topics="book")
    assert rows.select("coders", "posts", "alpha").rows() == [
        *[(2, 160, 1)] * 2,
        (2, 160, round(1 - 16 * 319 / (48 * 272), 4)),
    ]
    assert rows["low"][2] < rows["alpha"][2] < rows["high"][2] and "In dispute: 16 posts" in notes
    assert study.estimate(topics="book")["share"][2] == 24 / 160
    disputes = study.agreement(topics="book", disputes=True)
    assert set(disputes["said"]) == {"kim: secret, lee: none"}
    give(filled(disputes)[1:], "Adjudicator")
    study.mark(disputes["id"][0], "right", "secret", topics="book", coder="adjudicator")
    assert study.estimate(topics="book")["share"][2] == 32 / 160
    assert study.agreement(topics="book").equals(rows) and study.agreement(topics="book", disputes=True).is_empty()


def test_a_check_sample_is_never_trained_on(study, give, write, notes):
    training = filled(study.sample(topics="book", size=30, purpose="training"))
    check = filled(study.sample(topics="book", size=100, purpose="check"))
    assert set(training["id"]).isdisjoint(check["id"])
    give(pl.concat([training, check]))
    examples = study.train(topics="book")["examples"].to_list()
    assert examples == [training["labels"].str.contains(name).sum() for name in ("concerts", "football", "secret")]
    for command in (study.train, study.evaluate.topics):
        with pytest.raises(GraphkbError, match="mark --file"):
            command(write("s.csv", check.write_csv()), topics="book")
    study.mark(check["id"][0], "right", "secret", topics="book")
    assert (
        study.train(write("s.csv", check.drop("sample").write_csv()), topics="book")["examples"].to_list() == examples
    )
    assert "Not learned from: 100 posts" in notes
    assert study.estimate(topics="book").select("posts", "checked").row(0) == (160, 100)


def test_a_sheet_as_a_spreadsheet_saves_it_gives_the_same_marks_and_a_doubtful_one_none(kb, write, cli, tmp_path):
    texts = ["=1+1 is two", "@ben hello; there", "two\nlines", "same", "same"]
    rows = [row | {"id": f"1{n}34567890123456789"} for n, row in enumerate(posts("007", *texts))]
    kb.load(write("p.jsonl", rows))
    kb.add_codebook(write("book.toml", BOOK))
    assert not cli(kb, "sample", "--topics", "book", "--size", 5, "--for", "check", "--out", tmp_path / "s.csv").status
    sheet = pl.read_csv(tmp_path / "s.csv", infer_schema=False).with_columns(labels=pl.lit("Football ; concerts"))
    for labels, message in (
        ("footbal", "s.csv:2: unknown topic"),
        ("none;football", "cannot go with"),
        ("", "no row has"),
    ):
        with pytest.raises(GraphkbError, match=message):
            kb.mark(file=write("s.csv", sheet.with_columns(labels=pl.lit(labels)).write_csv()), topics="book")
    with pytest.raises(GraphkbError, match="there twice"):
        twice = pl.concat([sheet, sheet.with_columns(labels=pl.lit("none"))])
        kb.mark(file=write("s.csv", twice.write_csv()), topics="book")
    assert kb.marks(topics="book").rows == []
    spoilt = sheet.with_columns(id=pl.lit("1.23457E+18"), user=pl.lit("7")).rename(str.title).reverse()
    kb.mark(
        file=write("s.csv", "Coded by me\n\n" + spoilt.write_csv(separator=";", line_terminator="\r\n")), topics="book"
    )
    assert sorted((row["text"], row["topic"]) for row in kb.marks(topics="book").rows) == sorted(
        (text, topic) for text in texts for topic in ("concerts", "football")
    )


def test_a_sample_is_refused_while_some_texts_are_hidden(kb, write):
    kb.load(write("p.jsonl", posts("ada", JAZZ) + posts("ben", "Hush", audience_unknown=True)))
    kb.load(write("q.jsonl", posts("cy", "Private", public=False)))
    with pytest.raises(GraphkbError, match="--unknown-audience"):
        kb.sample(size=5, purpose="check")
    assert sorted(kb.sample(size=5, purpose="check", unknown_audience=True)["user"]) == ["ada", "ben"]
    with pytest.raises(GraphkbError, match="no post left"):
        kb.sample(size=5, purpose="training", unknown_audience=True)
