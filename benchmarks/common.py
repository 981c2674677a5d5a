"""What the benchmarks share: arguments, clocks, memory, and homes that clean up after themselves."""

import argparse
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil
import requests

from graphkb import KnowledgeBase


def arguments(description, parts, needs_data=True):
    """`parts` maps names to functions of the arguments. Runs those that are asked for, or all."""
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawDescriptionHelpFormatter)
    if needs_data:
        parser.add_argument("shared", type=Path, help="the folder that holds data/ and tools/")
    parser.add_argument("--only", choices=parts, action="append", help="one part; repeatable")
    parser.add_argument("--home", type=Path, help="where a part needs the main job's result: a home that has it")
    parser.add_argument("--against", metavar="PYTHON", help="where a part compares versions: the other one's Python")
    parser.add_argument("--scale", type=float, default=1.0, help="of generated data (default: 1)")
    args = parser.parse_args()
    if needs_data:
        args.data = args.shared / "data"
    for name in args.only or parts:
        print(f"\n== {name}", flush=True)
        parts[name](args)


def show(what, value):
    print(f"{what:<62}{value}", flush=True)


def size_gb(folder):
    return round(sum(file.stat().st_size for file in folder.rglob("*") if file.is_file()) / 1e9, 2)


class Measured:
    """Seconds, and the peak resident memory in GB of Python (with its children) and of Java."""

    def __init__(self, home=None):
        self._home = Path(home).resolve() if home else None
        self._done = threading.Event()
        self.python_gb = self.java_gb = self.total_gb = 0.0

    def __enter__(self):
        self._thread = threading.Thread(target=self._watch, daemon=True)
        self._thread.start()
        self._began = time.perf_counter()
        return self

    def __exit__(self, *_):
        self.seconds = time.perf_counter() - self._began
        self._done.set()
        self._thread.join()

    def _watch(self):
        while not self._done.wait(0.25):
            python = java = 0
            for process in psutil.process_iter(["name"]):
                with suppress(psutil.Error):
                    if process.info["name"].startswith("java"):
                        java += process.memory_info().rss * (self._home in Path(process.cwd()).parents)
                    elif process.info["name"].startswith("python") and self._is_work(process):
                        python += process.memory_info().rss
            self.python_gb, self.java_gb = max(self.python_gb, python / 1e9), max(self.java_gb, java / 1e9)
            self.total_gb = max(self.total_gb, (python + java) / 1e9)

    @staticmethod
    def _is_work(process):
        return process.ppid() == psutil.Process().pid

    def __str__(self):
        memory = f"; Python {self.python_gb:.2f} GB, with Java {self.total_gb:.2f} GB" if self.python_gb else ""
        return f"{self.seconds:.2f} s{memory}"


def timed(work):
    """The result and the seconds of work in this process."""
    began = time.perf_counter()
    return work(), time.perf_counter() - began


def command(home, *words, env=None, python=sys.executable):
    """Run graphkb as a user does, and measure it."""
    line = [python, "-P", "-m", "graphkb", "--home", str(home), *map(str, words)]
    with Measured(home) as measured:
        done = subprocess.run(line, capture_output=True, text=True, env=env, check=False)
    if done.returncode:
        raise SystemExit(f"{words} failed:\n{done.stderr}")
    measured.output = done.stdout
    return measured


@contextmanager
def fresh_home():
    """A knowledge base whose server is stopped, and whose files are deleted, afterwards. Scratch files go beside it."""
    with tempfile.TemporaryDirectory(prefix="graphkb-bench-") as folder, KnowledgeBase(Path(folder, "home")) as kb:
        try:
            yield kb
        finally:
            kb.db.stop()


@contextmanager
def core_home(args):
    """The home that was given, or a fresh one with the `core` wiki."""
    with KnowledgeBase(args.home) if args.home else fresh_home() as kb:
        if not args.home:
            show("load core, from no home", command(kb.home, "load", args.data / "wikipedia/core"))
            show("the first link, which reads the wiki's names", command(kb.home, "link", "Hello"))
        yield kb


def main_job_inputs(data):
    return [data / "wikipedia/simplewiki", data / "posts/timelines.jsonl.gz", data / "gps/mobilitynet-points.csv.gz"]


@contextmanager
def analysed_home(args):
    """The main job's result: the home that was given, or a fresh one."""
    with KnowledgeBase(args.home) if args.home else fresh_home() as kb:
        if not args.home:
            kb.load(*main_job_inputs(args.data))
        kb.analyze()
        yield kb


@contextmanager
def serving(home, port=0):
    """`serve` as a process, which is killed afterwards, and a browser that is logged in at its `origin`."""
    line = [sys.executable, "-P", "-m", "graphkb", "--home", str(home), "serve", "--inbox", f"127.0.0.1:{port}"]
    with subprocess.Popen(line, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as process:
        try:
            with requests.Session() as browser:
                browser.origin = browser.get(process.stdout.readline().strip()).url
                yield process, browser
        finally:
            process.kill()
