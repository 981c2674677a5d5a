"""A weekly panel of many people over a year.

Twenty invented people are loaded and analysed. The others are copies of their results, from which the panel starts.
"""

import os
import shutil

import numpy as np
import polars as pl
from common import arguments, command, fresh_home, show

from graphkb.demo.cohort import iso
from graphkb.demo.tracks import Logger, Stop, offset, record, travel_s
from graphkb.store.home import Home

PEOPLE, START = 20, 1_735_689_600
TEXTS = ["A saxophone solo at the concert", "He scored a penalty", "Sourdough needs patience", "Good morning"]
COPY = """
UNWIND $pairs AS pair
MATCH (original:User {name: pair[0]})
CREATE (copy:User) SET copy = original {.*, name: pair[1]}
WITH original, copy
MATCH (original)-[:ANALYSED]->(analysis)
CREATE (copy)-[:ANALYSED]->(same:Analysis) SET same = properties(analysis)
"""


def year(random):
    """Work on weekdays, and one or two of thirty other places each day."""
    spots = [offset(53.8, -1.55, *each) for each in random.normal(0, 3000, (32, 2))]
    stops, arrived = [], START
    for day in range(365):
        leaves, here = START + day * 86_400 + 8 * 3600, spots[0]
        plan = [(1, 8)] * ((day + 2) % 7 < 5) + [(random.integers(2, 32), 1) for _ in range(random.integers(1, 3))]
        for spot, hours in [*plan, (0, 0)]:
            stops.append(Stop("", *here, arrived, leaves))
            arrived, here = leaves + travel_s(here, spots[spot]), spots[spot]
            leaves = arrived + 3600 * hours
    return record(stops, Logger(180), random)


def panel(args):
    random = np.random.default_rng(0)
    with fresh_home() as kb:
        home, names = Home(kb.home), [f"p{number}" for number in range(PEOPLE)]
        posts = [
            {"user": name, "time": iso(START + moment), "text": str(random.choice(TEXTS))}
            for name in names
            for moment in random.uniform(0, 365 * 86_400, 700)
        ]
        kb.load(pl.concat(year(random).with_columns(user=pl.lit(name)) for name in names), pl.DataFrame(posts))
        for stage in kb.analyze("days"):
            show(f"{stage.stage}, for {PEOPLE} people", f"{stage.seconds} s")
        held, first = PEOPLE, None
        for people in (int(1000 * args.scale), int(10_000 * args.scale)):
            pairs = [[names[number % PEOPLE], f"p{number}"] for number in range(held, people)]
            # `query --write` would notice that the copies have no records.
            kb._store.graph.run_text(COPY, {"pairs": pairs}, write=True)
            for original, copy in pairs:
                shutil.copytree(home.user_path(original), home.user_path(copy), copy_function=os.link)
            assert not any(stage.analysed for stage in kb.analyze("days"))
            measured, held = command(kb.home, "panel", "--format", "csv"), people
            first = first or measured.seconds
            rows = measured.output.count("\n") - 1
            show(f"{people:,} people, {rows:,} rows", f"{measured}; {measured.seconds / first:.1f} times the first")


if __name__ == "__main__":
    arguments(__doc__, {"panel": panel}, needs_data=False)
