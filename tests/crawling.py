"""Going through the explorer's pages, without a server or a browser."""

from collections import deque
from urllib.parse import parse_qsl, urlsplit

from selectolax.lexbor import LexborHTMLParser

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
