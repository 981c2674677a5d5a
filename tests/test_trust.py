"""Crashes, backups, erasure, staying offline, and the cluster."""

import errno
import json
import random
import shutil
import signal
import subprocess
import sys
import threading
import time
import zipfile
from functools import partial
from pathlib import Path

import polars as pl
import pytest
from helpers import (
    GOAL,
    HOSTILE,
    JAZZ,
    MONDAY,
    TWO_TOPICS,
    command_line,
    commute,
    fixes_csv,
    free_port,
    logged,
    posts,
    running,
    small_wiki,
    whole_graph,
)

from graphkb import GraphkbError, cluster
from graphkb.core.background import write_in_background
from graphkb.server import java
from graphkb.store.snapshot import TABLES

SOURCE = [table.label for table in TABLES.values() if table.label not in (None, "Home")]
FIXTURE = Path(__file__).with_name("stores") / "schema-1.zip"


def tables(kb):
    kb.analyze()
    return [
        each.to_dicts()
        for each in (kb.users(), kb.posts(), kb.fixes(), kb.visits(), kb.places(), kb.profile(), kb.similar())
    ] + [kb.export()]


@pytest.fixture
def cohort(write):
    texts = [f"{text} number {n} #tag{n % 2}" for n in range(60) for text in (JAZZ, GOAL)]
    write(
        "in/p.jsonl",
        [row for user in ("ada", "ben", "cy") for row in posts(user, *(f"{text} {user}" for text in texts))],
    )
    write("in/f.csv", fixes_csv(logged(commute(4), interval_s=60)))
    return small_wiki(write, "in/tinywiki").parent


def test_killing_the_command_at_random_moments_changes_nothing_in_the_end(kb, wipe, cohort):
    def run(*words):
        return subprocess.Popen(
            command_line(kb.home, *words), stderr=subprocess.PIPE, stdout=subprocess.DEVNULL, text=True
        )

    seconds = {}
    for words in (("load", cohort), ("analyze",)):
        began = time.monotonic()
        assert run(*words).wait() == 0
        seconds[words] = time.monotonic() - began
    undisturbed, chance = whole_graph(kb), random.Random(0)
    wipe()
    for words, whole in seconds.items():
        for way in (signal.SIGTERM, signal.SIGINT, signal.SIGTERM):
            process = run(*words)
            time.sleep(chance.uniform(0.35, 0.7) * whole)
            process.send_signal(way)
            assert "Traceback" not in process.communicate()[1]
        assert run(*words).wait() == 0
    assert whole_graph(kb) == undisturbed


def test_killing_the_server_ends_with_a_message_and_the_same_command_finishes(
    spare, kb, cohort, cli, monkeypatch, notes
):
    monkeypatch.setattr("graphkb.store.graph.RETRY_FOR_S", 0)
    spare.load(cohort)
    threading.Timer(1, spare._store.server.process().kill).start()
    outcome = cli(spare, "analyze")
    assert (outcome.status, "run the command again" in outcome.err) == (1, True)
    spare.close()
    # As a full disk can leave it: a write that broke off, and was begun again.
    (log,) = spare.home.glob("neo4j/data/transactions/neo4j/neostore.transaction.db.*")
    log.write_bytes(log.read_bytes() + b"\x14\x03" + b"\xff" * 200)
    kb.load(cohort)
    assert tables(spare) == tables(kb)
    assert "unreadable end" in notes
    assert spare.manifest() == kb.manifest()
    assert len(kb.manifest()["inputs"]) == 4


def test_a_full_disk_is_named_and_loses_nothing(kb, write, cli, monkeypatch):
    kb.load(write("a.csv", fixes_csv(logged(commute(1)))))
    before, more = kb.fixes(), write("b.csv", fixes_csv(logged(commute(2), 1)))

    def fail(*_, **__):
        raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr("os.fsync", fail)
        assert "the disk is full" in cli(kb, "load", more).err
    with monkeypatch.context() as patch:
        patch.setattr("graphkb.store.graph.RESERVE_BYTES", shutil.disk_usage(kb.home).total + 1)
        assert "the disk is full" in cli(kb, "load", more).err
        assert kb.fixes().equals(before)
    assert kb.load(more).files[0].added == 5760


@pytest.mark.parametrize("failing", ["write", "work"])
def test_background_writes_keep_their_order_and_none_follows_a_failure(failing):
    written = []

    def write(number):
        if (failing, number) == ("write", 7):
            raise GraphkbError("failed")
        written.append(number)

    def writes():
        yield from (partial(write, number) for number in range(7 if failing == "work" else 30))
        raise GraphkbError("failed")

    with pytest.raises(GraphkbError, match="failed"):
        write_in_background(writes())
    assert written == list(range(7 if failing == "write" else len(written)))
    assert len(written) >= 3


def test_a_backup_carries_everything_to_another_home(kb, spare, write, cohort, tmp_path):
    odd = posts(
        'a "b",\\',
        HOSTILE + '\r\n"',
        " x\\",
        account_id="1",
        source="x",
        lat=-1e-7,
        lon=180,
        utc_offset_min=-210,
        public=False,
    )
    kb.load(
        cohort,
        write("odd.jsonl", odd),
        write("n.csv", "title,time\nBridge,\n"),
        write("c.csv", "time,venue\n2025-03-03T10:00:00.5Z,Café\n"),
    )
    kb.load(write("empty.json", json.dumps([{"timestamp": int(MONDAY), "data": [{"post": ""}]}])))
    kb.analyze(topics=write("two.toml", TWO_TOPICS))
    kb.train(write("l.csv", f"text,label\n{JAZZ} number 1,sports\n"))
    kb.correct("name", kb.places("ada")["place"][0], "Nest")
    kb.load(write("earlier.csv", fixes_csv(logged(commute(1, start=MONDAY - 10**6)))))
    kb.set_timezone("ben", "Asia/Tokyo")
    expected = tables(kb)
    kb.db.backup(tmp_path / "b.zip")
    assert kb._store.server.password.encode() not in (tmp_path / "b.zip").read_bytes()
    with pytest.raises(GraphkbError, match="holds data already"):
        kb.db.restore(tmp_path / "b.zip")
    spare.db.restore(tmp_path / "b.zip")
    assert tables(spare) == expected
    assert whole_graph(spare, SOURCE) == whole_graph(kb, SOURCE)


def test_a_newer_or_damaged_backup_is_refused(spare, tmp_path, write):
    with zipfile.ZipFile(tmp_path / "new.zip", "w") as archive:
        archive.writestr("backup.json", '{"schema_version": 99}')
    with pytest.raises(GraphkbError, match="upgrade graphkb"):
        spare.db.restore(tmp_path / "new.zip")
    with pytest.raises(GraphkbError, match="cut short"):
        spare.db.restore(write("cut.zip", FIXTURE.read_bytes()[:-99]))


def found_in(home, needle):
    def content(file):
        return pl.read_parquet(file).write_ndjson().encode() if file.suffix == ".parquet" else file.read_bytes()

    return [
        file
        for file in home.rglob("*")
        if file.is_file() and file.suffix != ".jar" and needle.encode() in content(file)
    ]


def test_a_store_of_schema_1_opens_and_forgetting_leaves_no_trace_even_after_a_crash(spare, write, monkeypatch):
    """The fixture is a backup made by tests/stores/make_store.py. It must open in every later version."""
    spare.db.restore(FIXTURE)
    kept = tables(spare)
    assert spare.users().select("user", "posts", "fixes", "checkins").rows() == [("ada", 2, 432, 1)]
    assert dict(spare.places().select("role", "name").rows()) == {"home": "Nest", "work": "Office"}
    assert [topics[0]["topic"] for topics in spare.posts()["topics"].to_list()] == ["music", "sports"]

    # Long and of mixed characters, since Neo4j packs the bits of short strings.
    name, word = "Zoë Xylophonova-Quetzalcoatl, of the 3rd house on the left?", "zyzzyvaxylopolistquetzal"
    text = f"{JAZZ}, and a très rare {word} that only she would ever think of using!"
    spare.run(
        write(f"{word}.jsonl", posts(name, text)), write("f.csv", fixes_csv(logged(commute(2), interval_s=600), name))
    )
    spare.train(write("l.jsonl", [{"text": text, "label": "music"}]))
    spare.profile(name, "words")
    (spare.home / "exports/report.html").write_text(spare.report(name), encoding="utf-8")
    assert {file.relative_to(spare.home).parts[0] for file in found_in(spare.home, word)} >= {
        "neo4j",
        "users",
        "training",
        "exports",
        "inputs.json",
    }

    def crash(*_):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(java, "run_admin", crash)
        spare.forget(name)
    assert len(spare.posts()) == 3
    spare.forget(name)
    assert tables(spare) == kept
    assert found_in(spare.home, word) == found_in(spare.home, "Xylophonova") == []
    assert [folder.name for folder in (spare.home / "users").iterdir()] == [spare._store.home.user_path("ada").name]


WATCHED = """
import os, sys, psutil
from graphkb import KnowledgeBase
reached = set()
def watch(event, args):
    if event in ("socket.connect", "socket.getaddrinfo"):
        reached.add(str(tuple(args[1]) if event == "socket.connect" else args[:2]))
sys.addaudithook(watch)
kb = KnowledgeBase(sys.argv[1])
kb.run(sys.argv[2])
# Native libraries do not pass the hook, so the sockets that are open count too.
reached |= {str(tuple(link.raddr)) for link in psutil.Process().net_connections() if link.raddr}
print(*reached, os.environ["ORT_DISABLE_TELEMETRY"], sep=";")
"""


def test_the_main_job_connects_to_nothing_but_the_database(kb, cohort):
    kb.classify("so that the model is downloaded")
    done = subprocess.run([sys.executable, "-c", WATCHED, kb.home, cohort], capture_output=True, text=True, check=True)
    server = kb._store.server
    assert done.stdout.strip() == f"{('127.0.0.1', server.ports.bolt)};1"
    assert {link.laddr.port for link in server.process().net_connections()} <= {server.ports.bolt, server.ports.http}


def test_a_cluster_gives_equal_results_also_when_a_worker_is_killed(kb, wipe, cohort, monkeypatch):
    kb.load(cohort)
    local = tables(kb)
    wipe()
    kb.load(cohort)
    port = free_port()
    address = f"tcp://127.0.0.1:{port}"
    worker = ["dask", "worker", address, "--host", "127.0.0.1", "--nthreads", "1", "--no-nanny", "--no-dashboard"]
    scheduler = [
        "dask",
        "scheduler",
        "--host",
        "127.0.0.1",
        "--port",
        str(port),
        "--no-dashboard",
        "--dashboard-address",
        "127.0.0.1:0",
    ]
    with running(scheduler, port), running(worker) as doomed, running(worker):
        result, collected = cluster.DaskWorkers._result, []

        def kill_a_busy_worker(self, future):
            collected.append(future.key)
            doomed.kill()
            return result(self, future)

        waiting = cluster.DaskWorkers(address)
        waiting._client.wait_for_workers(2, 60)
        waiting.close()
        monkeypatch.setattr(cluster.DaskWorkers, "_result", kill_a_busy_worker)
        kb.analyze(scheduler=address)
    assert {key.partition("-")[0] for key in collected} == {"embed_texts", "find_visits", "paper_themes"}
    assert tables(kb) == local
