import errno
import random
import shutil
import signal
import subprocess
import sys
import threading

from helpers import (
    commute,
    fixes_csv,
    logged,
    tables,
    whole_graph,
)

SIGNALLED = """
import atexit, itertools, os, sys
from graphkb.__main__ import run
from graphkb.store import graph

way, at, counter, text = int(sys.argv.pop()), int(sys.argv.pop()), itertools.count(1), graph._text

def counting(*given):
    if next(counter) == at:
        os.kill(os.getpid(), way)
    return text(*given)

graph._text = counting
atexit.register(lambda: print(next(counter)))
run()
"""
"""The command, which gets a signal as it sends one of its queries, or else prints how many it has sent."""


def test_killing_the_command_at_random_moments_changes_nothing_in_the_end(kb, wipe, cohort):
    def run(words, at=0, way=0):
        line = [sys.executable, "-c", SIGNALLED, *map(str, ("--home", kb.home, *words, at, int(way)))]
        done = subprocess.run(line, capture_output=True, text=True, check=False)
        assert (done.returncode, "Traceback" in done.stderr) == (130 if way == signal.SIGINT else -way, False)
        return done.stdout

    queries = {words: int(run(words).split()[-1]) for words in (("load", cohort), ("analyze",))}
    undisturbed, chance = whole_graph(kb), random.Random(0)
    wipe()
    for words, whole in queries.items():
        for way in (signal.SIGKILL, signal.SIGINT, signal.SIGTERM):
            run(words, round(chance.uniform(0.2, 0.35) * whole), way)
        run(words)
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
