"""How long each everyday command takes as a whole: on the demo, on the main job, and on ten times that."""

import shlex
import tempfile

import polars as pl
from common import analysed_home, arguments, command, fresh_home, show
from explorer import multiply

COMMANDS = """
analyze; users; loads; manifest; dictionary; marks; correct list; device list; follow list; token list; sync; db status;
query overview; query topics; posts {writer}; activity; fixes {mover}; visits {mover}; places {mover}; trips {mover};
profile {writer}; profile {writer} --by interests; similar {writer}; concepts {writer}; recommend {writer};
card {writer}; mentions {writer} music; search 'a new album'; discover; classify 'two encores'; link 'two encores';
export {writer} --out {folder}/one.ttl; report {writer} --out {folder}/one.html; report --out {folder}/all.html;
sample --size 100 --for training; ties; panel; evaluate recommendations;
load {folder}/one.csv --user {writer}; analyze; unload {folder}/one.csv --yes; analyze
"""


def _measure(kb):
    people = kb.users()
    writer, mover = (people.sort(column, "user", descending=[True, False])["user"][0] for column in ("posts", "fixes"))
    show("people; posts", f"{len(people):,}; {people['posts'].sum():,}")
    with tempfile.TemporaryDirectory() as folder:
        pl.DataFrame({"time": ["2026-01-01T12:00Z"], "text": ["Two encores tonight"]}).write_csv(f"{folder}/one.csv")
        for line in map(str.strip, COMMANDS.split(";")):
            show(line, command(kb.home, *shlex.split(line.format(writer=writer, mover=mover, folder=folder))))


def demo(_):
    with fresh_home() as kb:
        kb.demo()
        _measure(kb)


def main_job(args):
    with analysed_home(args) as kb:
        _measure(kb)


def tenfold(args):
    with analysed_home(args) as original, fresh_home() as kb:
        multiply(original, kb, 10)
        _measure(kb)


if __name__ == "__main__":
    arguments(__doc__, {"demo": demo, "main-job": main_job, "tenfold": tenfold})
