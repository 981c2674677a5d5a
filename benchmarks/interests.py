"""People's first interests in their last 600 posts: their score, what an export keeps, and lists to be read."""

import json
import subprocess
import sys

import numpy as np
import polars as pl
from common import arguments, core_home, fresh_home, show
from rdflib import Graph

from graphkb.pages import sections
from graphkb.pages.scope import Scope
from graphkb.read.viewer import Viewer

_EXPORTED = "SELECT ?user ?title WHERE { ?who foaf:name ?user ; wi:preference/wi:topic/skos:prefLabel ?title }"
_NOUNS = """
MATCH (post:PublicOwnPost)-[link:REFERS_TO WHERE link.weight > 0]->(article)
WITH post, article, substring(post.text, link.start, link.end - link.start) AS words
WHERE words = toLower(words) AND NOT article.title =~ '.+\\p{Lu}.*' AND NOT post.text CONTAINS '#' + words
RETURN words, article.title AS title, post.text AS text ORDER BY post.key, words
"""


def load_latest(kb, args):
    timelines = pl.read_ndjson(args.data / "posts/timelines.jsonl.gz").sort("time").group_by("user").tail(600)
    timelines.write_ndjson(file := kb.home.with_name("latest.jsonl"))
    kb.load(file)


def score(kb, args):
    kb.profile(by="interests", top=15).select("user", "term").write_csv(file := kb.home.with_name("interests.csv"))
    scorer = [sys.executable, args.data.parent / "tools/score_interests.py", args.data / "posts/interests.json", file]
    show("the 24 listed accounts", subprocess.run(scorer, capture_output=True, text=True, check=True).stdout.strip())


def core(args):
    """With the `core` wiki. Ten accounts that are not listed, and 50 links of common nouns, are drawn by lot."""
    listed = json.loads((args.data / "posts/interests.json").read_text(encoding="utf-8"))["accounts"]
    random = np.random.default_rng(0)
    with core_home(args) as kb:
        load_latest(kb, args)
        score(kb, args)
        exported = {tuple(map(str, row)) for row in Graph().parse(data=kb.export()).query(_EXPORTED)}
        first = (
            kb.profile(by="interests").filter(kind="article").group_by("user").head(10).select("user", "term").rows()
        )
        dropped = [term for user, term in first if (user, term) not in exported]
        show("first ten articles that an export keeps", f"{1 - len(dropped) / len(first):.3f} of {len(first)}")
        show("it drops", "; ".join(sorted(set(dropped))))
        show("it keeps", "; ".join(sorted({term for _, term in first} - set(dropped))))
        for user in map(str, random.choice(sorted(set(kb.users()["user"]) - set(listed)), 10, replace=False)):
            show(user, "; ".join(kb.profile(user, by="interests", top=10)["term"]))
            themes = sections.themes(Scope(kb._store, Viewer("onlookers"), "person", {"user": user}, served=False))
            show("  themes", " | ".join(f"{theme['name']} ({theme['posts']})" for theme in themes.rows[:5]))
        nouns = kb.query(_NOUNS).rows
        show("links of common nouns", len(nouns))
        for row in random.choice(nouns, 50, replace=False):
            show(f"  {row['words']}: {row['title']}", " ".join(row["text"].split())[:200])


def no_wiki(args):
    """Phrases alone."""
    with fresh_home() as kb:
        load_latest(kb, args)
        score(kb, args)


if __name__ == "__main__":
    arguments(__doc__, {"core": core, "no-wiki": no_wiki})
