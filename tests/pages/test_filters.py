"""Which people and days a page is about, and how it compares groups."""

import json
import re
from datetime import date, timedelta

import polars as pl
import pytest
from crawling import get, parsed
from helpers import GOAL, JAZZ, column, posts

from graphkb.pages.charts import Calendar


def href(page, selector):
    return page.css_first(selector).attributes["href"]


def test_fourteen_groups_have_the_shares_and_intervals_of_compare_and_more_are_explained(kb, write, two):
    users = [f"user{number:02}" for number in range(43)]
    texts = [[JAZZ] * (1 + number % 4) + [GOAL] * (1 + number % 3) for number in range(43)]
    kb.load(write("p.jsonl", [row for user, own in zip(users, texts, strict=True) for row in posts(user, *own)]))
    sites = [*(f"site {number % 14}" for number in range(42)), None]
    kb.set_attributes(write("a.csv", pl.DataFrame({"user": users, "badge": users, "site": sites}).write_csv()))
    kb.analyze(topics=two)
    pages, rows = kb.pages(), kb.compare("site")
    section = parsed(pages, "/").css_first("#groups")
    shown = {
        (topic.css_first("h3").text(), row.css_first("span").text()): re.findall(r"\d+", row.css_first("small").text())
        for topic in section.css(".things > div")
        for row in topic.css(".share")
    }
    assert len(shown) == 28 and "1 person with no site" in section.text()
    for (topic, group), figures in shown.items():
        expected = rows.filter(measure=f"topic_{topic}", group=group).select(pl.col("mean", "low", "high") * 100)
        assert list(map(int, figures)) == pytest.approx(expected.row(0), abs=0.51)
    assert parsed(pages, "/?attribute=site&group=site+3").css_first("#groups .things").text() == (
        section.css_first(".things").text()
    )
    assert "badge has 43 values, and a comparison takes 2 to 20 groups" in get(pages, href(section, ".links a"))


def test_a_filter_is_shown_wherever_it_holds(demo):
    pages, seen = demo.pages(), set()
    waiting = [f"/?{who}&since=2025-03-10&topics=tone" for who in ("attribute=arm&group=app", "user=ada")]
    while waiting:
        page = parsed(pages, address := waiting.pop())
        header = page.css_first("header")
        assert ("group=app" in address) == ("arm: app ×" in header.text()), address
        assert ("topics=tone" in address) == ("codebook: tone" in header.text()), address
        assert "since=2025-03-10" not in address or re.search('from 10 Mar 2025|value="2025-03-10"', header.html), (
            address
        )
        assert all(user in header.text() for user in re.findall(r"[?&]user=(\w+)", address)), address
        for link in (each.attributes["href"] for each in page.css('a[href^="/"]')):
            shape = (path := link.partition("?")[0], "user=" in link, "group=" in link)
            if shape not in seen and "." not in path:
                seen.add(shape)
                waiting.append(link)
    assert {("/corrections", False, True), ("/post", False, False), ("/day", True, False)} <= seen


def test_a_tie_leads_out_of_a_group_for_good(demo):
    pages = demo.pages()
    person = parsed(pages, href(parsed(pages, "/?attribute=age&group=up+to+37"), '#ties a[href*="user=ben"]'))
    assert "ben" in parsed(pages, href(person, "#similar .shared a")).css_first("#holders").text()


def test_the_graph_keeps_to_the_chosen_people_but_for_the_one_around_a_person(demo):
    def around(address, kind):
        return {node["name"] for node in json.loads(get(pages, address))["nodes"] if node["kind"] == kind}

    pages, hers = demo.pages(), set(column(demo, "MATCH (:User {name: 'ada'})-[:POSTED]->(post) RETURN post.key"))
    for start in ("/neighbours.json?kind=topic&name=music", "/neighbours.json?kind=article&name=Mara+Quill"):
        assert set() < around(f"{start}&user=ada", "post") <= hers
        assert (around(f"{start}&user=ada", "user"), around(start, "user")) == ({"ada"}, {"ada", "chiara"})
    assert href(parsed(pages, "/person?user=ada"), 'header a[href^="/graph"]') == "/graph?kind=user&name=ada"


@pytest.mark.parametrize(
    ("first", "days", "labels"),
    [
        (date(2021, 2, 28), 5, ["28 Feb 2021", "1 Mar 2021"]),
        (date(2020, 12, 22), 100, ["22 to 27 Dec 2020", "28 Dec 2020 to 3 Jan 2021", "4 to 10 Jan 2021"]),
        (date(2021, 2, 10), 500, ["10 to 28 Feb 2021", "Mar 2021"]),
        (date(2021, 2, 10), 2000, ["10 Feb to 31 Mar 2021", "Apr to Jun 2021"]),
        (date(2021, 2, 1), 6000, ["Feb to Dec 2021", "2022"]),
    ],
)
def test_a_bar_is_named_by_the_days_that_it_opens(first, days, labels):
    periods = Calendar.of(pl.Series([first, first + timedelta(days)])).periods
    assert [period["label"] for period in periods[: len(labels)]] == labels
