"""Recommendations: how well they predict, how fast `serve` gives them and cards, and some lists to read."""

import asyncio
import random
import statistics
import time

import aiohttp
import polars as pl
from common import analysed_home, arguments, command, core_home, fresh_home, serving, show, timed

READERS = "BillNye ConanOBrien DisneyPixar ManUtd OconEsteban RandPaul TechCrunch TheEconomist billboard michiokaku"


def _scores(kb):
    scores, seconds = timed(kb.evaluate.recommendations)
    for row in scores.summary.to_dicts():
        lead = "" if row["lead_low"] is None else f"; graphkb leads by {row['lead_low']:.3f} to {row['lead_high']:.3f}"
        show(
            f"{row['method']}, {row['people']} people",
            f"AUC {row['auc']:.3f}, MRR {row['mrr']:.3f}, nDCG {row['ndcg']:.3f}{lead}",
        )
    show("evaluate recommendations", f"{seconds:.1f} s")


def accounts(args):
    with analysed_home(args) as kb:
        _scores(kb)


def listeners(args):
    """Each artist is one action, since the data has no times."""
    people = pl.read_ndjson(
        args.data / "activity/lastfm.jsonl.gz", schema={"id": pl.String, "plays": pl.List(pl.List(pl.String))}
    )
    plays = people.head(round(len(people) * args.scale)).explode("plays")
    with fresh_home() as kb:
        kb.load(
            plays.select(
                user="id",
                time=pl.lit("2011-05-01T12:00:00Z"),
                action=pl.lit("listen"),
                creator=pl.col("plays").list.first(),
            )
        )
        _scores(kb)


def _readers(kb, args):
    if not args.home:
        kb.load(pl.read_ndjson(args.data / "posts/timelines.jsonl.gz").filter(pl.col("user").is_in(READERS.split())))
    kb.analyze(enrichment="none")


def articles(args):
    """The first ten for ten accounts, to be judged by reading."""
    with core_home(args) as kb:
        _readers(kb, args)
        for user in READERS.split():
            show(user, "; ".join(kb.recommend(user, kind="articles")["title"]))


async def _clients(origin, token, paths, clients, seconds):
    async def client(session):
        times, end = [], time.perf_counter() + seconds
        while (began := time.perf_counter()) < end:
            async with session.get(origin + random.choice(paths), raise_for_status=True) as answer:
                await answer.read()
            times.append(time.perf_counter() - began)
        return times

    async with aiohttp.ClientSession(headers={"Authorization": f"Bearer {token}"}) as session:
        times = sorted(
            each for some in await asyncio.gather(*(client(session) for _ in range(clients))) for each in some
        )
    return f"median {1000 * statistics.median(times):.0f} ms, at most {1000 * times[-1]:.0f} ms, of {len(times):,}"


def speed(args):
    """With the New York Times' items of 2019 to 2021. The clients ask without a pause, on the same machine."""
    with core_home(args) as kb:
        _readers(kb, args)
        kb.load(args.data / "news/nyt_2019-09_2021-12.jsonl.gz", news=True)
        kb.analyze()
        users = READERS.split()
        show("the first recommend, which embeds what is not yet", command(kb.home, "recommend", users[0]))
        for words in (["recommend"], ["recommend", "--kind", "articles"], ["card"]):
            show(" ".join(words), command(kb.home, *words, users[1]))
        token = kb.add_token(everyone=True, post_text=True).rows[0]["token"]
        with serving(kb.home) as (_, browser):

            def measure(what, name, clients, seconds, more=""):
                paths = [f"api/{name}?user={user}{more}" for user in users]
                show(what, asyncio.run(_clients(browser.origin, token, paths, clients, seconds)))

            time.sleep(15)
            items = kb.query("MATCH (news:News) RETURN count(news) AS items").rows[0]["items"]
            measure(f"serve: recommend among {items:,} items", "recommend", 1, 10)
            measure("serve: recommend --hours 19-23", "recommend", 1, 10, "&hours=19-23")
            for busy in (False, True):
                if busy:
                    posts = pl.read_ndjson(args.data / "posts/timelines.jsonl.gz").select("time", "text")
                    kb.load(posts.sample(20_000, seed=0), user="newcomer")
                    time.sleep(1)
                for name, more in (("card", ""), ("profile", "&by=interests")):
                    measure(f"serve: {name}, 20 clients{', while an analysis runs' * busy}", name, 20, 8, more)
            show(
                "that analysis was still running",
                "out of date" in browser.get(browser.origin + "posts?user=newcomer").text,
            )
        kb.unload("data frame", user="newcomer")


if __name__ == "__main__":
    arguments(__doc__, {each.__name__: each for each in (accounts, listeners, articles, speed)})
