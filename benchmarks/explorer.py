"""How long the explorer's pages take, over HTTP, on the main job's result or on the home that is given.

For ten times the people, give the home that `main_job.py --only growth --home HOME` keeps.
"""

import random
import statistics
import time
from collections import defaultdict
from urllib.parse import urlencode, urlsplit

import requests
from common import analysed_home, arguments, show, timed
from selectolax.lexbor import LexborHTMLParser

from graphkb import Explorer

LOOKS = 25
"""At each kind of page."""
SEARCHES = ["football", "a new album", "election results", "climate", "recipe for dinner", "space launch"]


def pages(args):
    """From a server that has just started. A reader follows links by lot, after the largest page of each kind."""
    with analysed_home(args) as kb:
        people, topics = kb.users(), kb.query("topics").frame().sort("posts")["topic"]
        writer, mover = (people.sort(column)["user"][-1] for column in ("posts", "fixes"))
        show("people; posts", f"{len(people):,}; {people['posts'].sum():,}")
        waiting = defaultdict(list)
        for page, values in [
            *(("search", {"q": text}) for text in SEARCHES),
            *((page, {"user": user}) for page in ("person", "posts", "places") for user in (writer, mover)),
            *((page, {"topic": topics[-1]}) for page in ("topic", "posts")),
            ("graph", {"kind": "topic", "name": topics[-1]}),
            *((page, period) for page in ("", "posts") for period in ({"since": "2020-01-01"}, {})),
        ]:
            waiting[f"/{page}"].append(f"/{page}?{urlencode(values)}")
        kb.db.stop()
        with Explorer(kb) as explorer, requests.Session() as browser:
            origin = explorer.address.partition("/?")[0]
            show(
                "the first page, while the others are prepared",
                f"{timed(lambda: browser.get(explorer.address))[1]:.2f} s",
            )
            time.sleep(30)
            seconds = _follow(browser, origin, waiting)
        kb.db.stop()
    for page, each in sorted(seconds.items()):
        worst = max(each, key=each.get)
        show(
            f"{page}: looks, median, worst",
            f"{len(each)}, {statistics.median(each.values()):.2f} s, {each[worst]:.2f} s  {worst[:70]}",
        )
    everything = [value for each in seconds.values() for value in each.values()]
    show(
        "all: looks, median, worst",
        f"{len(everything)}, {statistics.median(everything):.2f} s, {max(everything):.2f} s",
    )


def _follow(browser, origin, first):
    """The catalogue's forms are left out, since they take as long as their queries, and so are downloads."""
    chance, found, seconds = random.Random(0), defaultdict(set), defaultdict(dict)
    for _ in range(LOOKS):
        for page in sorted(first.keys() | found.keys()):
            if not (left := first[page] or sorted(found[page] - seconds[page].keys())):
                continue
            address = left.pop() if first[page] else chance.choice(left)
            response, seconds[page][address] = timed(lambda address=address: browser.get(origin + address))
            response.raise_for_status()
            for link in LexborHTMLParser(response.text).css('a[href^="/"]'):
                target = link.attributes["href"].partition("#")[0]
                if (path := urlsplit(target).path) != "/query" and "." not in path:
                    found[path].add(target)
    return seconds


if __name__ == "__main__":
    arguments(__doc__, {"pages": pages})
