import signal
import subprocess
import sys

import pytest

PROGRAM = """
import atexit, signal, sys, time

def press(*_):
    signal.raise_signal(signal.SIGINT)

class Finalised:
    __del__ = press

class PressedOnImport:
    def find_spec(self, name, *_):
        if name == "graphkb.api":
            press()

def in_a_finaliser():
    Finalised()
    for _ in range(2000):
        time.sleep(0.01)

def turned_into(error):
    try:
        press()
    except KeyboardInterrupt:
        pass
    raise error

signal.signal(signal.SIGINT, signal.default_int_handler)
{before}
from graphkb.__main__ import run
run()
"""
DURING = "import graphkb; graphkb.KnowledgeBase.link = lambda *_, **__: "


def ending(home, before):
    words = [sys.executable, "-c", PROGRAM.format(before=before), "--home", str(home), "link", "jazz"]
    done = subprocess.run(words, capture_output=True, text=True)
    return done.returncode, done.stderr


@pytest.mark.parametrize(
    "before",
    [
        "sys.meta_path.insert(0, PressedOnImport())",
        DURING + "press()",
        DURING + "in_a_finaliser()",
        # As when a background job's `explore` is terminated.
        "signal.signal(signal.SIGINT, signal.SIG_IGN); " + DURING + "signal.default_int_handler(signal.SIGTERM, None)",
        DURING + "turned_into(BufferError('cannot be re-sized'))",
        DURING + "turned_into(graphkb.GraphkbError('no answer from Neo4j'))",
    ],
)
def test_ctrl_c_ends_the_command_with_one_line_wherever_it_lands(tmp_path, before):
    status, said = ending(tmp_path, before)
    assert (status, len(said.splitlines()), said.startswith("graphkb: interrupted")) == (130, 1, True), said


def test_ctrl_c_as_python_ends_prints_nothing(tmp_path):
    assert ending(tmp_path, f"atexit.register(press); {DURING}sys.exit(0)") == (-signal.SIGINT, "")


def test_a_fault_is_not_taken_for_an_interrupt(tmp_path):
    status, said = ending(tmp_path, DURING + "1 / 0")
    assert (status, "ZeroDivisionError" in said) == (1, True)
