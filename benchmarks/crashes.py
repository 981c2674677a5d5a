"""Disturb `load` and `analyze` on the demo's data, and compare the graph with that of an undisturbed run.

`kills` kills the command or the server at random moments: `50 * scale` times, ten to a round. Each round starts from an
empty graph, and every fifth kill hits the server.

`full-disk` fills a small file system of its own, so it needs `--home` on one. On Linux:

    unshare -rm sh -c 'mount -t tmpfs -o size=600m none /mnt && python crashes.py --only full-disk --home /mnt/home'
"""

import random
import shutil
import subprocess
import sys
import tempfile
from contextlib import ExitStack, suppress
from pathlib import Path

from common import arguments, command, fresh_home, show

from graphkb import KnowledgeBase
from graphkb.demo.files import write_demo

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from helpers import command_line, empty, whole_graph

KILLS_A_ROUND = {"load": 3, "analyze": 7}
ROOMS = (0, 100_000, 1_000_000, 3_000_000)
# Without its reserve, so that Neo4j itself meets the full disk, as when another program fills that during a write.
UNGUARDED = "import graphkb.store.graph as graph; graph.RESERVE_BYTES = 0; import graphkb.__main__"
LARGEST_DISK = 2 * 10**9


def kills(args):
    chance, wanted, done, rounds, equal, redone = random.Random(0), round(50 * args.scale), 0, 0, 0, []
    with fresh_home() as kb:
        inputs = write_demo(kb._store).rename(kb.home.parent / "inputs")
        commands = {"load": ["load", inputs], "analyze": ["analyze"]}
        kb.db.start()
        # A server's first run is the slowest, and kills that were timed by it would come too late.
        for _ in range(2):
            empty(kb)
            seconds = {name: command(kb.home, *words).seconds for name, words in commands.items()}
        undisturbed = whole_graph(kb)
        while done < wanted:
            empty(kb)
            for name, words in commands.items():
                for _ in range(KILLS_A_ROUND[name]):
                    # Work that was done stays done, so short runs spread the kills over the whole command.
                    done += kill(kb, words, chance.uniform(0.1, 0.45) * seconds[name], server=done % 5 == 4)
                again = command(kb.home, *words).seconds
            redone.append(again / seconds["analyze"])
            rounds, equal = rounds + 1, equal + (whole_graph(kb) == undisturbed)
            print(f"round {rounds}: {done} kills so far", file=sys.stderr)
    show("kills of a running command", done)
    show("rounds that ended with the undisturbed graph", f"{equal} of {rounds}")
    show("the last `analyze` of a round, against an undisturbed one", f"{sum(redone) / rounds:.2f}")
    if equal < rounds:
        sys.exit(1)


def kill(kb, words, after_s, server):
    """Whether the command was still running."""
    with subprocess.Popen(
        command_line(kb.home, *words), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    ) as process:
        with suppress(subprocess.TimeoutExpired):
            process.wait(after_s)
        running = process.poll() is None
        if running and server:
            kb._store.server.process().kill()
        process.kill()
    kb.close()
    kb.db.start()
    return running


def full_disk(args):
    """Each command is run with little room, and then again with plenty."""
    if not args.home or args.home.exists() or shutil.disk_usage(args.home.parent).total > LARGEST_DISK:
        print("skipped: give --home, a new folder on a file system of at most 2 GB")
        return
    ballast = args.home.with_name("ballast")
    with KnowledgeBase(args.home) as kb, tempfile.TemporaryDirectory() as folder, ExitStack() as stack:
        stack.callback(kb.db.stop)
        inputs = shutil.move(write_demo(kb._store), folder)
        commands = [["load", inputs], ["analyze"]]
        for words in commands:
            command(kb.home, *words)
        undisturbed, failures, named, equal = whole_graph(kb), 0, 0, 0
        for room in ROOMS:
            empty(kb)
            for words in commands:
                fill(ballast, room)
                done = subprocess.run(
                    [sys.executable, "-c", UNGUARDED, "--home", kb.home, *words],
                    capture_output=True,
                    text=True,
                    check=False,
                )
                ballast.unlink()
                print(
                    f"{words[0]} with {room:,} bytes of room:",
                    done.stderr.splitlines()[-1] if done.returncode else "done",
                )
                failures += done.returncode != 0
                named += "the disk is full" in done.stderr and "Traceback" not in done.stderr
                command(kb.home, *words)
            kb.close()
            equal += whole_graph(kb) == undisturbed
    show("failures that named the full disk", f"{named} of {failures}")
    show("rounds that ended with the undisturbed graph", f"{equal} of {len(ROOMS)}")
    if not named == failures > 0 or equal < len(ROOMS):
        sys.exit(1)


def fill(ballast, room):
    with ballast.open("wb", buffering=0) as file:
        with suppress(OSError):
            while True:
                file.write(bytes(1 << 20))
        file.truncate(file.tell() - room)


if __name__ == "__main__":
    arguments(__doc__, {"kills": kills, "full-disk": full_disk}, needs_data=False)
