"""What does not shrink with the work: a first archive, loading a wiki, taking back many people, and a large search.

Each part runs this version, and then the one that is installed for --against. Beside the seconds on the clock stand
those that Python and Java computed for, which other work on the machine changes less.
"""

import json
import resource
import statistics
import subprocess
import sys
from pathlib import Path

import polars as pl
from common import arguments, command, fresh_home, main_job_inputs, show

ARCHIVE_POSTS, PEOPLE = 5000, 2000
SEARCH_POSTS, SEARCH_PEOPLE = 2450, 540
"""Together, ten times the main job's posts and people."""


class Version:
    """Runs one version's commands in a home."""

    def __init__(self, name, python, kb):
        self.name, self.python, self.home, self._server = name, python, kb.home, kb._store.server

    def run(self, *words):
        return command(self.home, *words, python=self.python)

    def measure(self, what, *words):
        before = self._computed()
        measured = self.run(*words)
        show(f"{what}, {self.name}", f"{measured.seconds:.1f} s; {self._computed() - before:.1f} s of CPU")
        return measured

    def _computed(self):
        """A server that ends during the command, as in a bulk import, counts only if the command started it."""
        children, server = resource.getrusage(resource.RUSAGE_CHILDREN), self._server.process()
        return children.ru_utime + children.ru_stime + (sum(server.cpu_times()[:2]) if server else 0)


def versions(args):
    for name, python in (("this version", sys.executable), ("the other", args.against)):
        if python:
            with fresh_home() as kb:
                yield Version(name, python, kb)


def _longest_timeline(args, size):
    posts = pl.read_ndjson(args.data / "posts/timelines.jsonl.gz")
    return posts.filter(user=posts["user"].mode().item()).head(size)


def archive(args):
    """One person's posts and the `core` wiki, from no home to the report."""
    posts = _longest_timeline(args, round(ARCHIVE_POSTS * args.scale))
    for version in versions(args):
        posts.write_ndjson(file := version.home.with_name("posts.jsonl"))
        version.measure(f"run on {len(posts):,} posts", "run", args.data / "wikipedia/core", file)


def loading(args):
    """The main job's files, from no home."""
    for version in versions(args):
        version.measure("load", "load", *main_job_inputs(args.data))


def unload(args):
    """Invented people with one post each. The first round only warms the server up."""
    people = round(PEOPLE * args.scale)
    for version in versions(args):
        for name, count in (("first", 20), ("person", people)):
            rows = {"user": [f"{name}{number}" for number in range(count)], "time": "2025-03-03T12:00Z", "text": "Hi"}
            pl.DataFrame(rows).write_ndjson(version.home.with_name(f"{name}.jsonl"))
        version.run("load", file := version.home.with_name("first.jsonl"))
        version.run("unload", file, "--yes")
        loaded = version.measure(f"load {people:,} people", "load", file := version.home.with_name("person.jsonl"))
        unloaded = version.measure("unload them", "unload", file, "--yes")
        show("as a multiple", f"{unloaded.seconds / loaded.seconds:.1f}")


def search(args):
    """The explorer's page. One analysed timeline is copied for everyone, as `searching.py` explains."""
    posts, people = _longest_timeline(args, SEARCH_POSTS), round(SEARCH_PEOPLE * args.scale)
    for version in versions(args):
        posts.write_ndjson(file := version.home.with_name("posts.jsonl"))
        version.run("load", file)
        version.run("analyze", "--only", "topics")
        line = [version.python, "-P", Path(__file__).with_name("searching.py"), version.home, str(people)]
        seconds, computed = zip(
            *json.loads(subprocess.run(line, stdout=subprocess.PIPE, check=True).stdout), strict=True
        )
        show(
            f"median search in {people * len(posts):,} posts, {version.name}",
            f"{statistics.median(seconds):.2f} s; {statistics.median(computed):.2f} s of CPU in Python",
        )


if __name__ == "__main__":
    arguments(__doc__, {"archive": archive, "loading": loading, "unload": unload, "search": search})
