"""Kill the command or the server at random moments of `load` and `analyze`, and compare with an undisturbed run.

`50 * scale` kills, ten to a round. Each round starts from an empty graph, and every fifth kill hits the server.
"""

import random
import subprocess
import sys
import time
from pathlib import Path

from common import arguments, command, fresh_home, show

from graphkb.demo.files import write_demo

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from helpers import command_line, empty, whole_graph

KILLS_A_ROUND = {"load": 3, "analyze": 7}


def crashes(args):
    chance, wanted, kills, rounds, equal, redone = random.Random(0), round(50 * args.scale), 0, 0, 0, []
    with fresh_home() as kb:
        inputs = write_demo(kb._store).rename(kb.home.parent / "inputs")
        commands = {"load": ["load", inputs], "analyze": ["analyze"]}
        kb.db.start()
        seconds = {name: command(kb.home, *words).seconds for name, words in commands.items()}
        undisturbed = whole_graph(kb)
        while kills < wanted:
            empty(kb)
            for name, words in commands.items():
                for _ in range(KILLS_A_ROUND[name]):
                    # Work that was done stays done, so short runs spread the kills over the whole command.
                    kills += kill(kb, words, chance.uniform(0.1, 0.45) * seconds[name], server=kills % 5 == 4)
                again = command(kb.home, *words).seconds
            redone.append(again / seconds["analyze"])
            rounds, equal = rounds + 1, equal + (whole_graph(kb) == undisturbed)
    show("kills of a running command", kills)
    show("rounds that ended with the undisturbed graph", f"{equal} of {rounds}")
    show("the last `analyze` of a round, against an undisturbed one", f"{sum(redone) / rounds:.2f}")
    if equal < rounds:
        sys.exit(1)


def kill(kb, words, after_s, server):
    """Whether the command was still running."""
    with subprocess.Popen(
        command_line(kb.home, *words), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    ) as process:
        time.sleep(after_s)
        running = process.poll() is None
        if running and server:
            kb._store.server.process().kill()
        process.kill()
    kb.close()
    kb.db.start()
    return running


if __name__ == "__main__":
    arguments(__doc__, {"crashes": crashes}, needs_data=False)
