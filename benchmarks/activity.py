"""Activity: the speed of loading and analysing it, the topics of videos, and the links of artists."""

import html
import json
import random
from datetime import UTC, datetime, timedelta

import polars as pl
from common import arguments, command, core_home, fresh_home, show, timed

from graphkb.core.settings import TopicSettings
from graphkb.stages.links.lexicon import short_title
from graphkb.stages.links.linker import lexicon_of
from graphkb.store.status import current_wiki
from graphkb.text.embedding import load_embedder
from graphkb.text.phrases import phrase_key

ACTIONS, ITEMS = 200_000, 50_000
TOPICS = {"Music": "music", "Sports": "sports", "Gaming": "video_games"}
CATCH_ALLS = ["Entertainment", "People & Blogs"]
START = datetime(2020, 1, 1, tzinfo=UTC)


def _videos(args):
    return pl.read_ndjson(args.data / "activity/youtube.jsonl.gz")


def _history(args, actions, seed=0):
    """Generated watches. Each title is the start of one real English title and the end of another."""
    chance, videos = random.Random(seed), _videos(args).filter(pl.col("text").str.contains(r"^[ -~]+$"))
    titles = [title.split() for title in videos["text"]]
    items = []
    for number in range(actions * ITEMS // ACTIONS):
        first, second = chance.sample(titles, 2)
        title = " ".join(first[: len(first) // 2 + 1] + second[len(second) // 2 :])
        items.append((f"v{seed}x{number:09}", title, f"Channel {int(chance.paretovariate(0.25)) % 5000}"))
    chosen = items + chance.choices(items, k=actions - len(items))
    return [(START + timedelta(minutes=7 * number), *item) for number, item in enumerate(chosen)]


def _as_json(history):
    return json.dumps(
        [
            {
                "header": "YouTube",
                "title": f"Watched {title}",
                "titleUrl": f"https://www.youtube.com/watch?v={id}",
                "subtitles": [{"name": channel, "url": "https://www.youtube.com/channel/1"}],
                "time": time.isoformat(),
                "products": ["YouTube"],
            }
            for time, id, title, channel in history
        ]
    )


def _as_html(history):
    return "<html><body>" + "".join(
        '<div class="outer-cell"><p class="mdl-typography--title">YouTube<br></p><div class="content-cell">Watched\xa0'
        f'<a href="https://www.youtube.com/watch?v={id}">{html.escape(title)}</a><br>'
        f'<a href="https://www.youtube.com/channel/1">{channel}</a><br>{time:%b %d, %Y, %I:%M:%S %p} UTC<br></div>'
        '<div class="content-cell"><b>Products:</b><br>&emsp;YouTube<br></div></div>'
        for time, id, title, channel in history
    )


def speed(args):
    """One long history, with Simple English Wikipedia. Its topics are fitted and the server runs beforehand."""
    history = _history(args, round(ACTIONS * args.scale))
    with fresh_home() as kb:
        kb.load(args.data / "wikipedia/simplewiki")
        kb.classify("Hello")
        for name, content in (("html", _as_html(history)), ("json", _as_json(history))):
            (file := kb.home.with_name(f"watch-history.{name}")).write_text(content, encoding="utf-8")
            show(f"load {len(history):,} actions as {name}", command(kb.home, "load", file, "--user", name))
        analysis = command(kb.home, "analyze", "--user", "json")
        show("analyze one of the two", analysis)
        show("profile --by interests", command(kb.home, "profile", "json", "--by", "interests"))
        show("profile --hours 19-23", command(kb.home, "profile", "json", "--hours", "19-23"))
    texts = sorted({f"{title} · {channel}" for _, _, title, channel in history})
    embedder = load_embedder(TopicSettings.model)
    seconds = 5 * timed(lambda: embedder.embed(texts[::5]))[1]
    show(
        f"embedding its {len(texts):,} items alone, from one in 5",
        f"{seconds:.1f} s; {analysis.seconds / seconds:.1f} times",
    )


def people(args):
    """Histories of 400 actions each, for some people and for ten times as many."""
    for count in (round(10 * args.scale), round(100 * args.scale)):
        with fresh_home() as kb:
            kb.classify("Hello")
            rows = [(f"p{seed}", "watch", *row) for seed in range(count) for row in _history(args, 400, seed)]
            pl.DataFrame(rows, ["user", "action", "time", "id", "title", "creator"], orient="row").write_csv(
                file := kb.home.with_name("seen.csv")
            )
            show(f"run for {count:,} people", command(kb.home, "run", file, "--only", "days"))


def _analysed(kb, user, rows):
    kb.load(rows.with_columns(user=pl.lit(user), time=START))
    kb.analyze("items", user)


def accuracy(args):
    """Videos by their first label, as one person's history; and 260 artists with a page of their name."""
    videos = _videos(args).explode("labels")
    artists = pl.read_ndjson(args.data / "activity/lastfm.jsonl.gz").select(
        creator=pl.col("plays").explode().list.first()
    )
    with core_home(args) as kb:
        _analysed(kb, "viewer", videos.select(action=pl.lit("watch"), title="text", creator="channel"))
        query = """MATCH (:User {name: 'viewer'})-->(item:Item)-[:ABOUT {rank: 1}]->(topic)
                   RETURN item.title AS title, topic.name AS topic"""
        found = {row["title"]: row["topic"] for row in kb.query(query).rows}
        judged = videos.remove(pl.col("labels").is_in(CATCH_ALLS))
        pairs = [
            (TOPICS.get(label), found.get(" ".join(text.split()))) for text, label in judged["text", "labels"].rows()
        ]
        for name, topics in ({"all three": TOPICS.values()} | {each: [each] for each in TOPICS.values()}).items():
            right = sum(true == given and true in topics for true, given in pairs)
            true, given = (sum(pair[side] in topics for pair in pairs) for side in (0, 1))
            show(
                f"{name}: precision, recall, F1",
                f"{right / given:.3f}, {right / true:.3f}, {2 * right / (true + given):.3f}",
            )

        _analysed(kb, "listener", artists.unique().with_columns(action=pl.lit("listen"), title=pl.lit("A song")))
        query = """MATCH (:User {name: 'listener'})-->(item:Item)
                   RETURN item.creator AS name,
                          [(item)-[:REFERS_TO]->(article) | article.title][0] AS title ORDER BY name"""
        linked = {row["name"]: row["title"] for row in kb.query(query).rows}
        show("artists with a link", f"{sum(map(bool, linked.values())):,} of {len(linked):,}")
        lexicon = lexicon_of(kb._store, current_wiki(kb._store))
        names = artists.unique().with_columns(key=phrase_key(pl.col("creator")))
        pages = names.join(lexicon.senses(names["key"]), on="key").filter(key=phrase_key(short_title(pl.col("title"))))
        drawn = pages.group_by("creator").agg(pl.col("title").unique().sort()).sort("creator").sample(260, seed=7)
        for name, titles in drawn.iter_rows():
            show(f"  {name}", linked[name] or f"none of {'; '.join(titles)}")


if __name__ == "__main__":
    arguments(__doc__, {each.__name__: each for each in (speed, people, accuracy)})
