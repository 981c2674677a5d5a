"""Invented data, and ways to look at what a knowledge base holds."""

import json
import os
import shutil
import socket
import subprocess
import sys
import threading
import time
from contextlib import ExitStack, contextmanager
from datetime import UTC, datetime
from http.server import ThreadingHTTPServer
from pathlib import Path

import numpy as np
import polars as pl

from graphkb.demo.cohort import iso
from graphkb.demo.tracks import Logger, Stop, offset, record, travel_s
from graphkb_loaders.archives import find_sources
from graphkb_loaders.base import Options
from graphkb_loaders.registry import detect

ROOT = Path(__file__).parent.parent
FORMATS = ROOT / "tests" / "store" / "formats"
MONDAY = datetime(2025, 3, 3, tzinfo=UTC).timestamp()
HOUR, DAY = 3600, 86_400
LEEDS = (53.8, -1.55)
HOSTILE = "<script>window.pwned=1</script> \"quoted\" 'jazz' \\u0022 } ; DROP ALL # +a:(b) {{7*7}} é😀"

LINKS = [
    ("Jazz", "Genres"),
    ("Genres", "Jazz"),
    ("Genres", "Music"),
    ("Pianists", "Jazz"),
    ("Pianists", "People"),
    ("Football", "Sports"),
    ("Football clubs", "Football"),
    ("Football songs", "Football"),
    ("Football songs", "Genres"),
    ("Music stubs", "Music"),
    ("Obscure", "Music stubs"),
]
ARTICLES = [
    {"title": "Saxophone", "text": "The saxophone is a jazz instrument for a solo.", "categories": ["Jazz"]},
    {"title": "Mara Quill", "text": "Mara Quill plays jazz piano at concerts.", "categories": ["Pianists"]},
    {"title": "Penalty kick", "text": "A penalty is a kick at goal in a football match.", "categories": ["Football"]},
    {"title": "Northgate Rovers", "text": "A football club that won the league.", "categories": ["Football clubs"]},
]
TWO_TOPICS = '[topics.music]\ncategories = ["Music"]\n[topics.sports]\ncategories = ["Sports"]\n'
JAZZ, GOAL = "A wonderful saxophone solo at the jazz concert", "He scored a penalty goal in the football match"


def write_file(path, content):
    """Write bytes or text as they are, a list as JSON Lines, and a dictionary as JSON."""
    path.parent.mkdir(parents=True, exist_ok=True)
    if isinstance(content, list):
        content = "".join(json.dumps(row) + "\n" for row in content)
    elif isinstance(content, dict):
        content = json.dumps(content, indent=2)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def saved_on(day, path):
    """Give a file the date on which it was saved, in days after MONDAY."""
    os.utime(path, (MONDAY + day * DAY,) * 2)
    return path


def found_in(home, needle):
    """The files of a home that hold a text."""

    def content(file):
        return repr(pl.read_parquet(file).rows()).encode() if file.suffix == ".parquet" else file.read_bytes()

    return [
        file
        for file in home.rglob("*")
        if file.is_file() and file.suffix != ".jar" and needle.encode() in content(file)
    ]


def small_wiki(write, name="tinywiki"):
    write(f"{name}/categories.tsv", "".join(f"{child}\t{parent}\n" for child, parent in LINKS))
    return write(f"{name}/articles.jsonl", ARTICLES).parent


def posts(user, *texts, start=MONDAY, step=HOUR, **more):
    return [
        {"id": f"{user}{round(start)}-{n}", "user": user, "time": iso(start + n * step), "text": text, **more}
        for n, text in enumerate(texts)
    ]


def diary(*entries, origin=LEEDS, start=MONDAY):
    """Stops from (metres east, metres north, minutes), with the time that it takes to travel between them."""
    stops = []
    for east, north, minutes in entries:
        spot = offset(*origin, east, north)
        start += travel_s((stops[-1].lat, stops[-1].lon), spot) if stops else 0
        stops.append(Stop(f"{east},{north}", *spot, start, start + 60 * minutes))
        start = stops[-1].end
    return stops


def commute(days, home=(0, 0), work=(2000, 0), start=MONDAY, origin=LEEDS, zone_hours=0):
    """At home until 8:00, and at work from 8:20 to 17:00, on a clock that is `zone_hours` ahead of UTC."""
    stops, at_home, at_work = [], offset(*origin, *home), offset(*origin, *work)
    arrived = midnight = start - zone_hours * HOUR
    for day in range(days):
        midnight = start + day * DAY - zone_hours * HOUR
        stops += [
            Stop("home", *at_home, arrived, midnight + 8 * HOUR),
            Stop("work", *at_work, midnight + 8.33 * HOUR, midnight + 17 * HOUR),
        ]
        arrived = midnight + 17.33 * HOUR
    return [*stops, Stop("home", *at_home, arrived, midnight + DAY)]


def logged(stops, seed=0, **logger):
    return record(stops, Logger(**logger), np.random.default_rng(seed))


def fixes_csv(fixes, user="ada"):
    return fixes.with_columns(user=pl.lit(user)).write_csv(datetime_format="%Y-%m-%dT%H:%M:%SZ")


def read(path, **options):
    """What the loaders make of a file or archive: each table's rows, and the skipped lines."""
    tables, skipped = {}, []
    with ExitStack() as stack:
        (source,) = find_sources(path, stack).sources
        for batch in detect(source, Options(**options)).batches():
            tables.setdefault(batch.table, []).extend(batch.rows.to_dicts())
            skipped += batch.skipped
    return tables, skipped


def empty(kb):
    kb.query("MATCH (node WHERE NOT node:Home) CALL (node) { DETACH DELETE node } IN TRANSACTIONS", write=True)
    kb.query("MATCH (home:Home) REMOVE home.news_digest, home.descriptions_digest, home.attributes", write=True)
    for path in kb.home.iterdir():
        if path.name not in ("id", "neo4j", "locks"):
            shutil.rmtree(path) if path.is_dir() else path.unlink()


def column(kb, query, **parameters):
    answer = kb.query(query, parameters)
    return [row[answer.columns[0]] for row in answer.rows]


def whole_graph(kb, labels=None):
    """Every node and relationship in a form that depends neither on internal ids nor on when it was loaded."""

    def shown(properties):
        return repr(
            sorted(
                (name, value)
                for name, value in properties.items()
                if (name not in ("indexed", "written") or not labels)
                and not (name == "time" and {"sha256", "input_hash"} & properties.keys())
            )
        )

    where = "any(label IN labels({}) WHERE $labels IS NULL OR label IN $labels)"
    nodes = kb.query(
        f"MATCH (a) WHERE {where.format('a')} RETURN elementId(a) AS id, labels(a) AS labels, properties(a) AS a",
        {"labels": labels},
    )
    names = {row["id"]: f"{sorted(row['labels'])} {shown(row['a'])}" for row in nodes.rows}
    links = kb.query(
        "MATCH (a)-[r]->(b) RETURN elementId(a) AS a, type(r) AS type, properties(r) AS r, elementId(b) AS b"
    )
    joined = [
        f"{names[row['a']]} {row['type']} {shown(row['r'])} {names[row['b']]}"
        for row in links.rows
        if row["a"] in names and row["b"] in names
    ]
    return sorted([*names.values(), *joined])


def command_line(home, *words):
    return [sys.executable, "-m", "graphkb", "--home", str(home), *map(str, words)]


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@contextmanager
def serving(handler):
    """An HTTP server on loopback; yields its address."""
    handler.log_message = lambda *_: None
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@contextmanager
def running(line, port=None):
    """A program of this environment, once it listens on its port."""
    with subprocess.Popen([Path(sys.executable).with_name(line[0]), *line[1:]], stderr=subprocess.DEVNULL) as process:
        try:
            for _ in range(600 if port else 0):
                with socket.socket() as probe:
                    if probe.connect_ex(("127.0.0.1", port)) == 0:
                        break
                time.sleep(0.1)
            yield process
        finally:
            process.kill()


@contextmanager
def oxigraph():
    port = free_port()
    with running(["oxigraph", "serve", "--bind", f"127.0.0.1:{port}"], port):
        yield f"http://127.0.0.1:{port}"


def tables(kb):
    kb.analyze()
    return [
        each.to_dicts()
        for each in (kb.users(), kb.posts(), kb.fixes(), kb.visits(), kb.places(), kb.profile(), kb.similar())
    ] + [kb.export()]


THEMES = {
    "#linkeddata": (10, ["ontology", "triples", "schema", "endpoint", "reasoning", "vocabulary"]),
    "#cycling": (18, ["gears", "climb", "saddle", "tyres", "peloton", "descent"]),
    "#baking": (7, ["flour", "oven", "crust", "dough", "yeast", "loaf"]),
}

FILLER = [f"zq{first}{second}" for first in "abcdefghij" for second in "abcdefghij"]


def planted(count=150, seed=0, noise_only=False):
    random, rows = np.random.default_rng(seed), []
    for number in range(count):
        tag = list(THEMES)[number % 3]
        hour, words = THEMES[tag]
        if noise_only:
            tag, hour, words = random.choice(list(THEMES)), random.integers(24), FILLER
        text = " ".join([*random.choice(words, 3, replace=False), *random.choice(FILLER, 2), tag])
        rows += posts("ada", text, start=MONDAY + number * DAY + (hour + random.integers(2)) * HOUR)
    return rows


ITALIAN = "Stasera la Juventus ha vinto la partita con un gol di rigore"


def firsts(labelled):
    """The first topic of each row, or None."""
    return [topics[0]["topic"] if topics else None for topics in labelled["topics"].to_list()]
