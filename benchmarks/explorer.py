"""How long the explorer's pages take, over HTTP, on the main job's result or on the home that is given.

For ten times the people, those who post are copied with their results, in a copy of the home.
"""

import random
import shutil
import statistics
import time
from collections import defaultdict
from urllib.parse import urlencode, urlsplit

import polars as pl
import requests
from common import analysed_home, arguments, fresh_home, show, timed
from selectolax.lexbor import LexborHTMLParser

from graphkb import Explorer
from graphkb.store.files import FACTS
from graphkb.store.home import Home

LOOKS = 15
"""At each kind of page."""
SEARCHES = ["football", "a new album", "election results", "climate", "recipe for dinner", "space launch"]


COPY = """
MATCH (user:User {name: $user})
CREATE (twin:User) SET twin = user {.*, name: user.name + $ending}
WITH user, twin
CALL (user, twin) {
  MATCH (user)-[link:INTERESTED_IN|ACTIVATES|HAS_PHRASE]->(subject)
  CREATE (twin)-[same:$(type(link))]->(subject) SET same = properties(link)
}
CALL (user, twin) {
  MATCH (user)-[:ANALYSED]->(analysis)
  CREATE (twin)-[:ANALYSED]->(same:Analysis) SET same = properties(analysis)
}
CALL (user, twin) {
  MATCH (user)-[:POSTED]->(post)
  WITH twin, post, post {.*, key: post.key + $ending} AS values, labels(post) AS labels,
       [(post)-[link]->(shared WHERE NOT shared:Post) | [type(link), properties(link), shared]] AS links
  CREATE (twin)-[:POSTED]->(copy:$(labels)) SET copy = values
  WITH copy, links
  UNWIND links AS link
  WITH copy, link, link[2] AS shared
  CREATE (copy)-[same:$(link[0])]->(shared) SET same = link[1]
}
CALL (user, twin) {
  MATCH (user)-[:HAS_THEME]->(theme)
  CREATE (twin)-[:HAS_THEME]->(copy:Theme) SET copy = properties(theme)
  WITH theme, copy
  MATCH (theme)-[link]->(part)
  OPTIONAL MATCH (post:Post {key: part.key + $ending})
  WITH copy, link, coalesce(post, part) AS part
  CREATE (copy)-[same:$(type(link))]->(part) SET same = properties(link)
}
"""


def pages(args):
    with analysed_home(args) as kb:
        _measure(kb)


def multiply(original, kb, times):
    """Fill a new home with the original, and with copies of those who post."""
    writers = original.users().filter(pl.col("posts") > 0)["user"]
    original.db.stop()
    shutil.copytree(original.home, kb.home)
    home = Home(kb.home)
    for user, ending in ((user, f"-{copy}") for copy in range(1, times) for user in writers):
        # `query --write` would read every post again, to see what has changed.
        kb._store.graph.run_text(COPY, {"user": user, "ending": ending}, write=True)
        shutil.copytree(home.user_path(user), home.user_path(user + ending))
        index = home.file(FACTS, user=user + ending)
        pl.read_parquet(index).with_columns(pl.col("key") + ending).write_parquet(index)
    show("what the copies still need", {stage.stage: stage.seconds for stage in kb.analyze() if stage.analysed})


def tenfold(args):
    with analysed_home(args) as original, fresh_home() as kb:
        multiply(original, kb, round(10 * args.scale))
        _measure(kb)


def _measure(kb):
    """From a server that has just started. A reader follows links by lot, after the largest page of each kind."""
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
    explorer, starting = timed(lambda: Explorer(kb))
    show("until there is an address, with Neo4j's start", f"{starting:.1f} s")
    with explorer, requests.Session() as browser:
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
    arguments(__doc__, {"pages": pages, "tenfold": tenfold})
