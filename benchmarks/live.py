"""`serve` under load, with invented phones and a stand-in for Mastodon. The phones run on the same machine."""

import asyncio
import itertools
import random
import statistics
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path

import aiohttp
import numpy as np
import polars as pl
import psutil
import requests
from common import analysed_home, arguments, fresh_home, serving, show

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from helpers import DAY, commute, free_port, logged, write_file
from networks import Mastodon
from phones import until

from graphkb.demo.cohort import iso


def _phones(kb, port, count):
    url = f"http://127.0.0.1:{port}"
    return [kb.add_device(f"p{number}", app="owntracks", url=url).rows[0]["url"] for number in range(count)]


def _message(seconds, lat, lon):
    return {
        "_type": "location",
        "tst": round(seconds),
        "lat": round(lat, 6),
        "lon": round(lon, 6),
        "acc": 10,
        "tid": "ph",
    }


async def _at_a_rate(urls, rate, seconds, first):
    """Each request has its own connection, and is timed from when it was due. One that is refused takes for ever."""

    async def send(session, number, due):
        fix = _message(first + number // len(urls) * 60, 53.8 + number % len(urls) / 1e3, -1.5 + random.random() / 1e4)
        with suppress(aiohttp.ClientError):
            async with session.post(urls[number % len(urls)], json=fix) as answer:
                if answer.status == 200:
                    return time.perf_counter() - due
        return np.inf

    async with aiohttp.ClientSession(connector=aiohttp.TCPConnector(limit=0, force_close=True)) as session:
        began, sent = time.perf_counter(), []
        for number in range(round(rate * seconds)):
            await asyncio.sleep((due := began + number / rate) - time.perf_counter())
            sent.append(asyncio.create_task(send(session, number, due)))
        return np.array(await asyncio.gather(*sent))


def _stored(kb):
    return kb.query("MATCH (user:User) RETURN sum(user.fixes) AS fixes").rows[0]["fixes"]


def phones(args):
    """1,000 phones send a fix a minute for ten minutes, and then faster and faster, while all is analysed."""
    with fresh_home() as kb:
        urls, total, first = _phones(kb, port := free_port(), round(1000 * args.scale)), 0, time.time() - DAY
        with serving(kb.home, port) as (process, _):
            for rate, seconds in (
                (len(urls) / 60, 600 * args.scale),
                *((each, 15) for each in (250, 500, 750, 1000, 1500)),
            ):
                times = asyncio.run(_at_a_rate(urls, rate, seconds, first))
                total, first = total + np.isfinite(times).sum(), first + 60 * (len(times) // len(urls) + 1)
                median, most = 1000 * np.quantile(times, [0.5, 0.99], method="higher")
                said = f"median {median:.0f} ms, 99% within {most:.0f} ms, {np.isinf(times).sum()} refused"
                show(f"{len(times):,} requests, {rate:.0f} a second", said)
                if most > 100:
                    break
            began = time.perf_counter()
            until(lambda: _stored(kb) >= total or time.sleep(2), 900)
            show(
                "acknowledged, and stored", f"{total:,} and {_stored(kb):,}, {time.perf_counter() - began:.0f} s later"
            )
            show("memory of serve", f"{psutil.Process(process.pid).memory_info().rss / 1e9:.2f} GB")


def delay(args):
    """From a new post or fix to the page that shows its results, in the main job's home. It is unloaded afterwards."""
    with analysed_home(args) as kb, Mastodon().running() as network:
        users = kb.users()
        writer, mover = (users.sort(name, nulls_last=False)["user"][-1] for name in ("posts", "fixes"))
        device = kb.add_device(mover, app="owntracks", url=f"http://127.0.0.1:{(port := free_port())}").rows[0]
        follow = kb.add_follow(writer, network.address)["follow"][0]
        with serving(kb.home, port) as (process, browser):

            def shown(page, text):
                began = time.perf_counter()
                until(
                    lambda: (
                        (text in (body := browser.get(browser.origin + page).text) and "out of date" not in body)
                        or time.sleep(0.2)
                    )
                )
                return time.perf_counter() - began

            time.sleep(20)
            posts, fixes, now = [], [], time.time() // DAY * DAY - DAY / 2
            for number in range(10):
                time.sleep(4 * random.random())
                network.post(f"A saxophone solo at the jazz concert, encore{number}", created_at=iso(now + number))
                posts.append(shown(f"posts?user={writer}&topic=music&since={iso(now)[:10]}", f"encore{number}"))
                requests.post(device["url"], json=_message(now + 60 * number, 53.8, -1.5 - number / 1e5))
                fixes.append(shown(f"fixes?user={mover}&since={iso(now)[:10]}", f"{-1.5 - number / 1e5:.5f}"))
            for what, times in (("post", posts), ("fix", fixes)):
                show(
                    f"a new {what} to its page, analysed",
                    f"median {statistics.median(times):.1f} s, at most {max(times):.1f} s",
                )
            time.sleep(10)
            ours, theirs = psutil.Process(process.pid), kb._store.server.process()
            for each in (ours, theirs):
                each.cpu_percent()
            time.sleep(60)
            show(
                "idle for a minute with one follow, of a core",
                f"serve {ours.cpu_percent():.1f}%, Neo4j {theirs.cpu_percent():.1f}%",
            )
        kb.unload(device["device"], follow)


def _logs(people, days):
    logs = (logged(commute(days, work=(2000, 300 * seed)), seed, interval_s=60) for seed in range(people))
    return [[_message(*row) for row in log.select(pl.col("time").dt.epoch("s"), "lat", "lon").rows()] for log in logs]


def _tables(kb):
    kb.analyze()
    ids = ("place", "trip", "origin", "destination")
    return [
        each.drop(ids, strict=False).rows() for each in (kb.fixes(), kb.visits(), kb.places(), kb.trips(), kb.panel())
    ]


def kills(args):
    """Five phones send all the time, and try again as the apps do. `serve` and Neo4j are killed in turn."""
    logs, done, count = _logs(5, 30), threading.Event(), round(50 * args.scale)
    sent = [0] * len(logs)

    def phone(number, url):
        while not done.wait(0.1):
            with suppress(requests.RequestException):
                sent[number] += requests.post(url, json=logs[number][sent[number]], timeout=10).status_code == 200

    with fresh_home() as kb, fresh_home() as files:
        urls = _phones(kb, port := free_port(), len(logs))
        threads = [threading.Thread(target=phone, args=each) for each in enumerate(urls)]
        for thread in threads:
            thread.start()
        for _ in range(count // 2):
            with serving(kb.home, port):
                time.sleep(0.5 + 2 * random.random())
                until(kb._store.server.process).kill()
                time.sleep(2 * random.random())
                if random.random() < 0.5:
                    continue
                kb.close()
                before = _stored(kb)
                until(lambda before=before: _stored(kb) > before)
                time.sleep(random.random())
        with serving(kb.home, port):
            time.sleep(2)
            done.set()
            for thread in threads:
                thread.join()
        kb.sync()
        show(f"after {count} kills: acknowledged, and stored", f"{sum(sent):,} and {len(kb.fixes()):,}")
        for number, log in enumerate(logs):
            files.load(write_file(files.home.with_name(f"{number}.jsonl"), log[: sent[number]]), user=f"p{number}")
        show(
            "fixes, visits, places, trips and panel equal those of files",
            [a == b for a, b in zip(_tables(kb), _tables(files), strict=True)],
        )


def month(args):
    """Five phones and an account, six hours at a time. Each part is analysed before the next is sent."""
    logs, words = _logs(5, 30), ["jazz", "football", "bread", "planet", "election", "garden", "train", "novel"]
    with fresh_home() as kb, Mastodon().running() as network, requests.Session() as session:
        urls, memory = _phones(kb, port := free_port(), len(logs)), []
        kb.add_follow("p0", network.address)
        parts = [
            [list(some) for _, some in itertools.groupby(log, lambda fix: fix["tst"] // (DAY // 4))] for log in logs
        ]
        with serving(kb.home, port) as (process, browser):
            for part in zip(*parts, strict=False):
                for url, fixes in zip(urls, part, strict=True):
                    session.post(url, json=fixes).raise_for_status()
                network.post(
                    "Thinking about " + " and ".join(random.sample(words, 3)), created_at=iso(part[0][0]["tst"])
                )
                until(
                    lambda: not kb.devices()["waiting"].sum() and "out of date" not in browser.get(browser.origin).text
                )
                memory.append(psutil.Process(process.pid).memory_info().rss / 1e6)
        show(
            f"{_stored(kb):,} fixes; MB of serve, every five days",
            [round(max(memory[at - 20 : at])) for at in range(20, 121, 20)],
        )


if __name__ == "__main__":
    arguments(__doc__, {each.__name__: each for each in (phones, delay, kills, month)})
