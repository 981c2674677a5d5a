import polars as pl
import pytest
from crawling import crawl, get
from helpers import DAY, JAZZ, MONDAY, column, firsts, posts
from studying import BOOK, BOTH, load_study

from graphkb import GraphkbError


def test_a_codebook_lives_beside_the_main_set_and_a_post_counts_under_each_of_its_topics(kb, write, cli, two):
    load_study(kb, write, people=2, each=10)
    kb.analyze(topics=two)
    assert cli(kb, "codebook", "list", "--format", "json").json == [{"name": "book", "topics": 3, "marks": 0}]
    assert set(kb.profile()["term"]) == {"music", "sports"}
    assert set(kb.profile(topics="book")["term"]) == {"concerts", "football"}
    for topics, names in ((None, ("music", "sports")), ("book", ("concerts", "football"))):
        (both,) = kb.posts("p0", topics=topics).filter(pl.col("text").str.starts_with(BOTH))["topics"].to_list()
        assert sorted(each["topic"] for each in both) == list(names)
        shares = [f"topic_{name}" for name in names] + ["unlabelled_share"]
        for table in (kb.panel("p0", every="year", topics=topics), kb.users(topics=topics).head(1)):
            assert table.select(shares).rows() == [(0.2, 0.2, 0.7)]
        assert kb.compare("arm", topics=topics).filter(measure=shares[1])["mean"].to_list() == [0.2, 0.2]
        scores = kb.evaluate.topics(write("l.csv", f'text,labels\n"{BOTH}",{";".join(names)}\n'), topics=topics)
        assert scores.details["topics"]["recall"].to_list()[:2] == [1, 1]
        page = get(kb.pages(), f"/topic?topic={names[1]}&topics={topics or ''}")
        assert "Posts <small>4</small>" in page and page.count("2 posts") >= 2
    assert len(dict(crawl(kb.pages(), "/?topics=book", "/codebooks"))) > 20


def test_only_the_codebook_that_changed_is_labelled_again_and_a_removed_one_leaves_its_marks(kb, write, monkeypatch):
    from graphkb.stages.topics.in_context import ContextLabeller

    load_study(kb, write, people=1, each=100)
    kb.add_codebook(write("other.toml", '[topics.jazz]\ndescription = "jazz"\n'))
    kb.analyze("codebooks")
    before, labelled, usual = kb.posts(topics="other"), [], ContextLabeller.label_rows
    spy = lambda self, timelines, rows, advance: (  # noqa: E731
        labelled.append((self.classifier.topics[0], len(rows))) or usual(self, timelines, rows, advance)
    )
    monkeypatch.setattr(ContextLabeller, "label_rows", spy)
    kb.mark(before["id"][0], "right", "secret", topics="book")
    kb.add_codebook(write("book.toml", BOOK.replace("concerts]", "gigs]")))
    kb.analyze("codebooks")
    assert kb.posts(topics="other").equals(before)
    kb.load(write("new.jsonl", posts("p0", JAZZ, start=MONDAY + 999 * DAY)))
    kb.analyze("codebooks")
    assert labelled == [("gigs", 100), ("gigs", 1), ("jazz", 1)]
    assert firsts(kb.posts(topics="book"))[-1] == "gigs"

    kb.remove_codebook("book")
    assert column(kb, "MATCH ()-[:CODED]->(topic) RETURN DISTINCT topic.name") == ["jazz"]
    with pytest.raises(GraphkbError, match="unknown codebook 'book'"):
        kb.panel(topics="book")
    kb.add_codebook(write("book.toml", BOOK))
    assert kb.codebooks().rows[0] == {"name": "book", "topics": 3, "marks": 1}
    # Another main set replaces every topic in the graph, and a codebook may become the main set.
    kb.analyze("codebooks")
    kb.analyze(topics="other")
    assert [firsts(kb.posts(topics=name))[0] for name in (None, "book")] == ["jazz", "concerts"]
    assert [row["name"] for row in kb.codebooks().rows] == ["book"]


def test_what_cannot_be_a_codebook_is_refused(kb, write):
    for name, text, message in (
        ("thesis5", BOOK, "built-in"),
        ("t", "[topics.a]\n", "no description, categories or examples"),
        ("t", '[topics.a]\nexamples = "x"\ncounterexamples = "x"', "as an example and as a counterexample"),
    ):
        with pytest.raises(GraphkbError, match=message):
            kb.add_codebook(write(f"{name}.toml", text))
    kb.add_codebook(write("book.toml", BOOK))
    with pytest.raises(GraphkbError, match="not stored as it is now"):
        kb.estimate(topics=write("book.toml", BOOK + "[topics.more]\ndescription = 'x'"))
