"""The explorer's pages, without a server or a browser."""

import json
import re
from collections import Counter, deque
from urllib.parse import parse_qsl, urlsplit

import polars as pl
import pytest
from helpers import GOAL, JAZZ, posts, small_wiki, whole_graph
from selectolax.lexbor import LexborHTMLParser

from graphkb import GraphkbError
from graphkb.pages.groups import grouped
from graphkb.pages.site import PAGES
from graphkb.store.queries import catalogue


def get(pages, address):
    parts = urlsplit(address)
    return pages.get(parts.path[1:], dict(parse_qsl(parts.query))).body


def parsed(pages, address):
    return LexborHTMLParser(get(pages, address))


def crawl(pages, *starts):
    """Each page that links lead to, once for each set of arguments."""
    waiting, seen = deque(["/", *starts]), set()
    while waiting:
        parts = urlsplit(address := waiting.popleft())
        given = dict(parse_qsl(parts.query))
        shape = (
            parts.path,
            given.get("kind"),
            frozenset(given.keys() - {"user", "since", "until", "order", "attribute", "group"}),
        )
        if shape not in seen:
            seen.add(shape)
            yield address, (body := get(pages, address))
            waiting += (link.attributes["href"] for link in LexborHTMLParser(body).css('a[href^="/"]'))


def forms(pages):
    """The answer of each query's form, as it is filled in at first."""
    for name in catalogue():
        form = parsed(pages, f"/query?name={name}")
        values = {each.attributes["name"]: each.attributes["value"] or "" for each in form.css(".fields input")}
        if chosen := form.css_first(".fields option[selected]"):
            values["p.user"] = chosen.attributes["value"]
        yield name, pages.get("query", values | {"name": name}).body


def test_every_page_can_be_reached_and_none_writes_or_analyses(demo):
    before = demo.query("MATCH (n) RETURN count(n) AS nodes, COUNT { ()-->() } AS links").rows
    reached = {urlsplit(address).path[1:] for address, _ in crawl(demo.pages(), "/search?q=jazz")}
    assert reached >= PAGES.keys()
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
    setting, _, cypher = page.css_first(".cypher pre").text().partition(";\n")
    (row,) = demo.query(f"RETURN {setting.removeprefix(':param ')} AS parameters").rows
    assert [each["key"] for each in demo.query(cypher, row["parameters"]).rows] == shown
    assert "has no page 9" in get(pages, "/posts?user=ada&topic=music&page=9")


def test_people_are_sorted_and_filtered_by_an_attribute(demo):
    def people(address):
        return [cell.text() for cell in parsed(demo.pages(), address).css("#people td:first-child")]

    users = demo.users()
    assert (
        people("/?attribute=arm&group=control&sort=-age")
        == users.filter(arm="control").sort("age", descending=True)["user"].to_list()
    )
    assert people("/?attribute=age&group=23+to+29") == users.filter(pl.col("age") < 30)["user"].to_list()
    assert grouped(pl.Series([1, 2, None, 1])).to_list() == ["1", "2", "(no value)", "1"]


def test_each_form_of_the_catalogue_has_an_answer_as_it_is_filled_in(demo):
    answers = {name: re.search(r"<h2>([\d,]+) rows?</h2>", body) for name, body in forms(demo.pages())}
    assert all(answers.values())
    # The demo has no map, and its busiest person has no second topic and no post that news fits.
    assert {name for name, found in answers.items() if found[1] == "0"} <= {
        "kinds_of_place",
        "topics_together",
        "news_behind",
    }
    everything = json.loads(get(demo.pages(), "/query.json?name=user_words&p.user=ada"))
    assert everything == demo.query("user_words", {"user": "ada"}).rows
    assert get(demo.pages(), "/query.csv?name=user_words&p.user=ada").count("\n") == len(everything) + 1 > 50


def test_no_page_form_or_neighbour_shows_a_post_that_is_not_public_or_of_an_unknown_audience(kb, write):
    hidden = [f"{JAZZ} secret #hush @ben {number}" for number in range(25)]
    friends = [
        {"timestamp": 1741000000 + number, "data": [{"post": text}], "title": "Ada"}
        for number, text in enumerate(hidden)
    ]
    kb.load(
        small_wiki(write),
        write(
            "a.jsonl",
            posts("ada", JAZZ, GOAL) + posts("ben", GOAL, JAZZ) + posts("ben", *hidden, start=1e9, public=False),
        ),
    )
    private = kb.query("MATCH (post:Post {public: false}) RETURN post.key AS key, post.id AS id").rows[0]
    kb.analyze()
    assert not [name for name, body in forms(kb.pages()) if re.search("secret|hush", body)]
    kb.load(write("your_posts_1.json", json.dumps(friends)), user="ada")
    kb.analyze()
    pages = kb.pages()
    asked = [
        "/query?name=word_posts&p.word=saxophone",
        "/query?name=user_words&p.user=ben&p.posts=" + json.dumps({private["key"]: 1}),
    ]
    asked += [f"/query?name={name}&p.id={id}" for name in ("why_label", "thread") for id in private.values()]
    asked += [
        f"/neighbours.json?kind={kind}&name={name}"
        for kind, name in (("user", "ben"), ("user", "ada"), ("topic", "music"), ("article", "Saxophone"))
    ]
    shown = [
        *crawl(pages, "/search?q=saxophone", "/person?user=ben"),
        *forms(pages),
        *((each, get(pages, each)) for each in asked),
    ]
    assert [address for address, body in shown if re.search("secret|hush", body)] == []
    for address in (f"/post?post={private['key']}", f"/graph?kind=post&name={private['key']}"):
        with pytest.raises(GraphkbError, match="no such public post"):
            get(pages, address)
    assert "secret" in get(kb.pages(unknown_audience=True), "/posts?user=ada")
    assert "secret" not in get(kb.pages(unknown_audience=True), "/posts?user=ben")


def test_an_empty_home_and_one_that_is_being_analysed_say_so_and_show_what_is_stored(kb, write):
    assert "Nobody is here yet" in dict(crawl(kb.pages(), "/search?q=jazz"))["/"]
    kb.load(write("a.jsonl", posts("ada", JAZZ, GOAL)))
    before = whole_graph(kb)
    with kb._store.home.writing():
        shown = dict(crawl(kb.pages(), "/search?q=jazz"))
    assert "The results of ada are missing or out of date: links, topics" in shown["/person?user=ada"]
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
        ("/streets.json?box=1,2", "a box is"),
    ],
)
def test_a_wrong_address_gets_a_message(demo, address, message):
    with pytest.raises(GraphkbError, match=message):
        get(demo.pages(), address)
