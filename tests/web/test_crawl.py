"""Every page and form of the explorer, on the demo and on homes that lack something."""

import re
from collections import deque
from importlib import resources
from urllib.parse import parse_qsl, urlencode, urlsplit

import pytest
import requests
from helpers import GOAL, HOSTILE, JAZZ, MONDAY, commute, fixes_csv, logged, posts, small_wiki
from selectolax.lexbor import LexborHTMLParser

from graphkb import Explorer
from graphkb.demo.cohort import iso
from graphkb.pages.scope import CARRIED
from graphkb.pages.site import PAGES
from graphkb.store.queries import catalogue

SOURCE = "".join(file.read_text(encoding="utf-8") for file in resources.files("graphkb.pages").rglob("*.py"))
SECOND_PAGES = dict.fromkeys(re.findall(r'"(\w*page)"', SOURCE), 2)
ONE_DAY = {"since": "2025-03-04", "until": "2025-03-04"}
TYPED = {"q": HOSTILE, "value": HOSTILE, "start": "2025-03-09T10:00", "end": "2025-03-09T11:00"}
ODD = '<b>a&b="c"</b> #1/é?'


def filled_in(form):
    """What a form sends with its first button, once its empty fields are typed into."""
    values = {}
    for field in form.css("input[name], select[name]") + form.css("button")[:1]:
        chosen = field.css_first("option[selected]") or field.css_first("option") or field
        if name := field.attributes.get("name"):
            values[name] = chosen.attributes.get("value", chosen.text()) or TYPED.get(name, "")
    return values


def walk(kb, *filters, queries, most=3, writing=False):
    """Follow each kind of link and send each kind of form, and then open each page with each filter.

    A page is opened with at `most` so many sets of arguments, and of the catalogue only some `queries`.
    """
    with Explorer(kb) as explorer, requests.Session() as browser:
        origin = browser.get(explorer.address).url.rstrip("/")
        waiting, seen, firsts, changes = deque([("/", {})]), set(), {}, {}

        def opened(answer):
            assert answer.status_code == 200, (answer.url, answer.text[-1500:])
            page = LexborHTMLParser(answer.text if "html" in answer.headers["Content-Type"] else "")
            assert not page.css("script:not([src]), [role=alert]:not(.warning)"), answer.url
            assert "Neo." not in "".join(each.text() for each in page.css("[role=alert]")), answer.url
            return page

        while waiting:
            path, given = waiting.popleft()
            which = given.get("name") if path == "/query" else given.get("kind")
            if which not in queries if path == "/query" else sum(each[:2] == (path, which) for each in seen) >= most:
                continue
            if (shape := (path, which, frozenset(given.keys() - {*CARRIED, "order", "sort", "by"}))) in seen:
                continue
            seen.add(shape)
            firsts.setdefault(path, given)
            page = opened(browser.get(f"{origin}{path}?{urlencode(given)}"))
            links = [urlsplit(link.attributes["href"]) for link in page.css('a[href^="/"]')]
            # The downloads of one query stand for all.
            waiting += (
                (to.path, dict(parse_qsl(to.query))) for to in links if to.path not in firsts or "." not in to.path
            )
            waiting += [("/neighbours.json", given)] * (path == "/graph")
            for form in page.css("form"):
                action, values = form.attributes["action"], filled_in(form)
                if form.attributes.get("method") == "post":
                    changes.setdefault((action, values.get("action"), frozenset(values)), values)
                else:
                    waiting.append((action, {name: value for name, value in values.items() if value}))
        for path, given in firsts.items():
            for more in (SECOND_PAGES | ONE_DAY, {"until": "1999-01-01"}, *filters):
                if not ("topics" in more and {"topic", "kind"} & given.keys()):
                    opened(browser.get(f"{origin}{path}?{urlencode(given | more)}"))
        # What deletes comes last, since the other forms need what it takes away.
        order = sorted(changes, key=lambda key: (key[1] in ("ignore", "merge"), "delete" in key[2], key[1] == "ignore"))
        for key in order if writing else ():
            answer = browser.post(origin + key[0], changes[key], headers={"Origin": origin})
            assert answer.status_code in (200, 400), (key, answer.text[-1500:])
        opened(browser.get(f"{origin}/corrections"))
        return {path[1:] for path in firsts}


def test_no_page_of_the_demo_fails(demo):
    # The demo has no sample to code.
    filters = {"attribute": "arm", "group": "app", "topics": "tone"}
    assert walk(demo, filters, queries=["user_words", "topic_posts"], most=99) >= PAGES.keys() - {"code"}


HOMES = {
    "nothing": "queries",
    "fixes": "place",
    "posts": "topic",
    "activity": "day",
    "wiki posts fixes activity, not analysed": "post",
    "wiki posts fixes activity, hostile": "code",
}
"""What each home holds, and a page that it must lead to."""


@pytest.mark.parametrize("held", HOMES)
def test_no_page_of_an_odd_home_fails(kb, write, held):
    user, tail = (ODD, HOSTILE) if "hostile" in held else ("ada", "")
    heard = {"user": user, "time": iso(MONDAY), "action": "listen", "title": f"Slow Tide {tail}"}
    files = {
        "wiki": small_wiki(write),
        "posts": write("p.jsonl", posts(user, f"{JAZZ} {tail}", f"{GOAL} @ben") + posts("ben", f"{JAZZ} {tail}")),
        "fixes": write("f.csv", fixes_csv(logged(commute(3), interval_s=120), user)),
        "activity": write("a.jsonl", [heard]),
    }
    if chosen := [file for name, file in files.items() if name in held]:
        kb.load(*chosen)
    if "not analysed" not in held and chosen:
        kb.analyze()
    if tail:
        kb.set_attributes(write("u.jsonl", [{"user": user, "arm": HOSTILE}, {"user": "ben", "arm": ODD}]))
        kb.sample(size=2, purpose="check")
    # The homes share the catalogue's forms out, since planning a query takes long.
    queries = list(catalogue())[list(HOMES).index(held) :: len(HOMES)]
    assert HOMES[held] in walk(
        kb, *[{"attribute": "arm", "group": HOSTILE}] * bool(tail), queries=queries, writing=bool(tail)
    )
