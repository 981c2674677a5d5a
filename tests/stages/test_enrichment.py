import json
import math
import time
from http.server import BaseHTTPRequestHandler
from urllib.parse import parse_qs, urlsplit

import pytest
from helpers import DAY, GOAL, JAZZ, MONDAY, column, posts, serving
from hypothesis import given
from hypothesis import strategies as st

from graphkb import GraphkbError
from graphkb.stages.topics.news import NewsSearch
from graphkb.stages.topics.terms import choose_terms, dynamic_cutoff, rank_terms

ENRICHED = "MATCH (p:Post)-[:USES {enriched: true}]->(w) RETURN w.text ORDER BY w.text"
JAZZ_NEWS = ["Saxophone solo thrills jazz concert festival", "Jazz festival concert ends with saxophone solo"]


def test_terms_are_ranked_by_equation_5_3():
    documents = [["vote", "vote", "tax", "rare"], ["vote", "tax"], ["vote", "other"]]
    vote, tax = (0.5 + 0.5 + 0.5) / 3 * math.log(3) - 0.2 * 0.1, (0.25 + 0.5) / 3 * math.log(2)
    assert rank_terms(documents, lambda word: 0.1 * (word == "vote")) == [
        ("vote", 1.0),
        ("tax", pytest.approx(tax / vote)),
    ]
    assert rank_terms(documents[:1], lambda _: 0) == []


def test_strategies_and_cut_offs():
    ranked = list(zip("abcdefgh", [1, 0.95, 0.9, 0.4, 0.38, 0.36, 0.34, 0.1], strict=True))
    assert choose_terms("a", ranked, "append", "fixed") == list("bcdef")
    assert choose_terms("a", ranked, "merge", "fixed") == list("abcde")
    assert (
        choose_terms("a", ranked, "merge", "threshold") == choose_terms("a", ranked, "merge", "dynamic") == list("abc")
    )


@given(st.lists(st.floats(0.01, 1), min_size=1, max_size=60))
def test_the_dynamic_cut_off_keeps_one_to_ten_words(scores):
    assert 1 <= dynamic_cutoff(sorted(scores, reverse=True)) <= min(10, len(scores))


def test_only_matching_news_of_the_week_enriches_by_default_and_changes_no_label(kb, write, two):
    kb.load(write("a.jsonl", posts("ada", JAZZ, GOAL + """ ") OR title:* ~ \\ AND [""")))
    kb.analyze("topics", topics=two)
    before = kb.posts()["topics"].to_list()
    news = [
        ("2025-03-01", "Saxophone solo thrills jazz concert festival"),
        ("2025-03-02", "Jazz festival concert ends with saxophone solo"),
    ]
    news += [
        ("2025-01-01", "Saxophone solo at old jazz concert archive"),
        ("2025-03-09", "Jazz concert saxophone solo archive"),
    ]
    news += [("2025-03-01", "Tax goal missed by ministers"), ("2025-03-02", "Ministers set new tax goal")]
    kb.load(write("n.jsonl", [{"time": time, "title": title, "source": "Courier"} for time, title in news]))
    enriched = "MATCH (p:Post)-[:USES {enriched: true}]->(w) RETURN w.text ORDER BY w.text"
    kb.analyze("topics")
    assert column(kb, enriched) == ["festival"]
    assert sorted(column(kb, "MATCH ()-[:ENRICHED_BY]->(n) RETURN n.title")) == sorted(title for _, title in news[:2])
    assert kb.posts()["topics"].to_list() == before
    assert column(kb, "MATCH (:Word {text: 'festival'})<-[u]-() RETURN u.weight") == [1 / 5]
    kb.analyze("topics", enrichment="append", cutoff="fixed")
    assert column(kb, enriched) == ["festival", "ministers", "tax"]
    kb.analyze("topics", news_part="body")
    assert column(kb, enriched) == []


def test_new_news_redoes_only_the_posts_whose_window_it_falls_in(kb, write, two, monkeypatch):
    def load_news(day, titles):
        return kb.load(write(f"{day}.jsonl", [{"time": day, "title": title, "source": "Courier"} for title in titles]))

    def analysed():
        searched.clear()
        return kb.analyze("words", topics=two)[-1].records, searched

    searched, items = [], NewsSearch.items
    monkeypatch.setattr(
        NewsSearch, "items", lambda self, some: (searched.extend(post.text for post in some), items(self, some))[1]
    )
    kb.load(write("a.jsonl", posts("ada", JAZZ, GOAL, step=100 * DAY) + posts("ben", GOAL, start=MONDAY + 300 * DAY)))
    load_news("2025-03-01", JAZZ_NEWS)
    assert analysed() == (3, [JAZZ])
    load_news("2025-06-10", ["Penalty goal wins football match derby", "Derby football match ends in penalty goal"])
    assert analysed() == (1, [GOAL])
    assert column(kb, ENRICHED) == ["derby", "festival"]
    load_news("2024-01-01", ["Long before any post"])
    assert analysed() == (0, [])
    kb.unload(kb.loads().filter(kind="news")["load"][0])
    assert (analysed()[1], column(kb, ENRICHED)) == ([], ["derby"])


def searxng(asked, status=200, body=None):
    """A stand-in that answers as SearXNG's documentation says."""
    results = [
        {"url": f"https://example.org/{n}", "title": title, "content": None} for n, title in enumerate(JAZZ_NEWS)
    ]
    results += [{"url": "", "title": f"{title} archive", "publishedDate": "2030-01-01T00:00:00"} for title in JAZZ_NEWS]

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append((urlsplit(self.path).path, parse_qs(urlsplit(self.path).query)))
            self.send_response(status)
            self.send_header("Location", "/elsewhere")
            self.end_headers()
            self.wfile.write(body or json.dumps({"results": results}).encode())

    return serving(Handler)


def test_web_search_enriches_when_asked_says_so_and_is_never_recorded(kb, write, cli, two, tmp_path):
    asked, file = [], write("l.jsonl", posts("ada", JAZZ, label="music"))
    with searxng(asked) as url:
        done = cli(kb, "classify", "--file", file, "--enrich-from", url, "--format", "json")
        assert (done.json[0]["enriched"], "words are sent to 127.0.0.1" in done.err) == (["festival"], True)
        assert asked == [("/search", {"q": ["wonderful saxophone solo jazz concert"], "format": ["json"]})]
        arms = kb.study.topics(file, topics=two, enrich_from=f"{url}/search").summary
        assert arms["experiment"].unique(maintain_order=True).to_list() == ["enrichment", "cutoff", "topic-set"]
        assert {"merge", "dynamic"} <= set(arms["arm"])
        assert cli(kb, "analyze", "--enrich-from", url).status == 2
        assert kb.classify(JAZZ)["enriched"].to_list() == [[]]
        assert len(asked) == 2
    assert "127.0.0.1" not in json.dumps(kb.manifest())


@pytest.mark.parametrize(
    ("status", "body", "message"),
    [(403, None, "search.formats"), (302, None, "status 302"), (200, b"<html>", "does not answer as a SearXNG")],
)
def test_a_server_that_gives_no_results_is_an_error_and_is_asked_once(spare, status, body, message):
    asked = []
    with searxng(asked, status, body) as url, pytest.raises(GraphkbError, match=message):
        spare.classify(JAZZ, enrich_from=url)
    assert len(asked) == 1


def test_blocked_engines_are_reported_and_soon_end_the_search(spare, notes):
    asked, body = [], json.dumps({"results": [], "unresponsive_engines": [["brave", "CAPTCHA"]]}).encode()
    with searxng(asked, body=body) as url:
        spare.classify(JAZZ, enrich_from=url)
        assert "left 1 text unenriched" in notes
        start = time.monotonic()
        with pytest.raises(GraphkbError, match=r"3 searches in a row.*brave: CAPTCHA"):
            spare.classify(*(f"{JAZZ} {word}" for word in ("today", "tonight", "indoors", "outdoors")), enrich_from=url)
    assert (len(asked), time.monotonic() - start >= 2) == (4, True)
