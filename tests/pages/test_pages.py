"""The explorer's pages, without a server or a browser."""

import json
import re
from collections import Counter
from urllib.parse import parse_qsl, urlsplit

import polars as pl
import pytest
from crawling import crawl, forms, get, parsed
from helpers import GOAL, HOSTILE, JAZZ, column, posts, whole_graph
from selectolax.lexbor import LexborHTMLParser

from graphkb import GraphkbError
from graphkb.pages.listing import with_parameters
from graphkb.pages.site import PAGES


def test_every_page_can_be_reached_and_none_writes_or_analyses(demo):
    before = demo.query("MATCH (n) RETURN count(n) AS nodes, COUNT { ()-->() } AS links").rows
    reached = {urlsplit(address).path[1:] for address, _ in crawl(demo.pages(), "/search?q=jazz")}
    # The demo has no sample to code.
    assert reached >= PAGES.keys() - {"code"}
    assert demo.query("MATCH (n) RETURN count(n) AS nodes, COUNT { ()-->() } AS links").rows == before


@pytest.mark.parametrize(
    "address",
    [
        "/?attribute=arm&group=app",
        "/person?user=ada",
        "/person?user=ada&since=2025-03-10&until=2025-03-23",
        "/interest?category=Music",
    ],
)
def test_a_number_of_posts_leads_to_that_many(demo, address):
    pages, checked = demo.pages(), Counter()
    for link in parsed(pages, address).css('a[href^="/posts"]'):
        target = link.attributes["href"]
        shape = frozenset(dict(parse_qsl(urlsplit(target).query)))
        if (claimed := re.search(r"([\d,]+)( posts?)?$", link.text(separator=" ").strip())) and checked[shape] < 3:
            checked[shape] += 1
            assert parsed(pages, target).css_first("#posts h2 small").text() == claimed[1], target
    assert len(checked) >= 2


def test_pages_of_a_list_hold_each_row_once_and_its_cypher_gives_the_same(demo):
    pages, address, keys = demo.pages(), "/posts?user=ada&topic=music", []
    while address:
        page = parsed(pages, address)
        keys += (shown := [post.id.removeprefix("post-") for post in page.css("article.post")])
        address = (after := page.css_first("a[rel=next]")) and after.attributes["href"]
    assert len(keys) == len(set(keys)) == int(page.css_first("h2 small").text()) > 25
    assert [each["key"] for each in demo.query(page.css_first(".cypher pre").text()).rows] == shown
    assert "has no page 9" in get(pages, "/posts?user=ada&topic=music&page=9")


def test_every_cypher_that_is_shown_is_one_statement_that_runs_as_it_stands(demo):
    pages, shown = demo.pages(activity=True), {}
    for _, body in crawl(pages, "/search?q=jazz"):
        for each in LexborHTMLParser(body).css(".cypher pre"):
            # Lists are put together from steps, each under its comment.
            steps = re.findall(r"(?m)^//.*", each.text())
            if not shown.keys() >= set(steps):
                shown |= dict.fromkeys(steps, each.text())
    assert len(shown) > 30
    for cypher in set(shown.values()):
        assert demo.query(cypher).columns
    for name, body in forms(pages):
        page = LexborHTMLParser(body)
        count = page.css_first("#answer h2").text().split()[0]
        assert f"{len(demo.query(page.css_first('.cypher pre').text()).rows):,}" == count, name


def test_a_value_stays_a_value_in_the_cypher_that_is_shown(kb):
    for value in (HOSTILE + " $top // \\ \n\0 \\u005c", ["a", "'"], None, True, 3):
        assert column(kb, with_parameters("// $unset\nRETURN $value", {"value": value})) == [value]


def test_people_are_sorted_and_filtered_by_an_attribute(demo):
    def people(address):
        return [cell.text() for cell in parsed(demo.pages(), address).css("#people td:first-child")]

    users = demo.users()
    assert (
        people("/?attribute=arm&group=control&sort=-age")
        == users.filter(arm="control").sort("age", descending=True)["user"].to_list()
    )
    assert people("/?attribute=age&group=up+to+37") == users.filter(pl.col("age") <= 37)["user"].to_list()


def test_each_form_of_the_catalogue_has_an_answer_as_it_is_filled_in(demo):
    answers = {name: re.search(r"<h2>([\d,]+) rows?</h2>", body) for name, body in forms(demo.pages(activity=True))}
    assert all(answers.values())
    # The demo's map has no venues, and its busiest person has no second topic.
    assert {name for name, found in answers.items() if found[1] == "0"} <= {
        "kinds_of_place",
        "topics_together",
    }
    everything = json.loads(get(demo.pages(), "/query.json?name=user_words&p.user=ada"))
    assert everything == demo.query("user_words", {"user": "ada"}).rows
    assert get(demo.pages(), "/query.csv?name=user_words&p.user=ada").count("\n") == len(everything) + 1 > 50


def test_a_form_s_long_answer_has_a_next_page_and_downloads_whole_from_it(demo):
    pages, everything = demo.pages(), demo.query("user_words", {"user": "ada"}).rows
    first = parsed(pages, "/query?name=user_words&p.user=ada")
    second = parsed(pages, first.css_first("a[rel=next]").attributes["href"])
    assert [cell.text() for cell in second.css("#answer td:first-child")] == [row["term"] for row in everything[50:100]]
    download = second.css_first('a[href^="/query.json"]').attributes["href"]
    assert json.loads(get(pages, download)) == everything


def test_an_empty_home_and_one_that_is_being_analysed_say_so_and_show_what_is_stored(kb, write):
    assert "Nobody is here yet" in dict(crawl(kb.pages(), "/search?q=jazz"))["/"]
    kb.load(write("a.jsonl", posts("ada", JAZZ, GOAL)))
    before = whole_graph(kb)
    with kb._store.writing("analyze"):
        shown = dict(crawl(kb.pages(), "/search?q=jazz"))
    assert "The results of ada are missing or out of date: texts, languages" in shown["/person?user=ada"]
    assert JAZZ in shown["/posts"]
    assert whole_graph(kb) == before


@pytest.mark.parametrize(
    ("address", "message"),
    [
        ("/person?user=nobody", "there is no person 'nobody'"),
        ("/person", "lacks its user"),
        ("/?since=March", "not a date"),
        ("/?since=2025-04-01&until=2025-03-01", "before it starts"),
        ("/posts?page=-1", "whole number"),
        ("/posts?hours=25", "range of hours"),
        ("/?sort=height", "unknown column"),
        ("/place?place=p0", "no such place"),
        ("/graph?kind=../users&name=ada", "unknown kind"),
        ("/graph?kind=user&name=nobody", "there is no person 'nobody'"),
        ("/graph?kind=topic&name=nothing", "a topic 'nothing'"),
        ("/neighbours.json?kind=article&name=Nothing", "has no article 'Nothing'"),
        ("/graph?kind=category&name=Nothing", "has no category 'Nothing'"),
        ("/?by=height", "unknown attribute"),
        ("/streets.json?box=1,2", "a box is"),
    ],
)
def test_a_wrong_address_gets_a_message(demo, address, message):
    with pytest.raises(GraphkbError, match=message):
        get(demo.pages(), address)
