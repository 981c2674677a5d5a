"""Messages and progress bars, which go to standard error."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from graphkb import KnowledgeBase
from graphkb.core.paths import home_path
from graphkb.core.progress import Advance, Reporter

if TYPE_CHECKING:
    from rich.progress import Progress


def printable(text: str) -> str:
    """Without control characters, with which a post could steer the terminal."""
    return re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", "", text)


def say(message: str = "") -> None:
    """Print a message to standard error."""
    print(printable(message), file=sys.stderr)


def confirm(question: str) -> bool:
    """Ask at a terminal. Anywhere else, the answer is no."""
    if not (sys.stdin and sys.stdin.isatty() and sys.stderr.isatty()):
        return False
    print(f"{printable(question)} [y/N] ", end="", file=sys.stderr, flush=True)
    return sys.stdin.readline().strip().lower() in ("y", "yes")


class TerminalReporter(Reporter):
    """Shows messages and progress bars on standard error."""

    def __init__(self, bars: bool = True) -> None:
        self._bars = bars
        self._progress: Progress | None = None
        self._said: set[str] = set()

    def note(self, message: str) -> None:
        """Print a message, unless it has been printed before."""
        if message not in self._said:
            self._said.add(message)
            say(message)

    @contextmanager
    def task(self, description: str, total: float | None = None, quiet: bool = False) -> Iterator[Advance]:
        """Show a progress bar while the block runs."""
        if quiet or not self._bars:
            yield lambda amount: None
            return
        from rich import progress
        from rich.console import Console

        outer = self._progress
        bars = self._progress = outer or progress.Progress(
            progress.TextColumn("{task.description:<32}", markup=False),
            progress.BarColumn(30),
            progress.TaskProgressColumn(),
            progress.TimeRemainingColumn(elapsed_when_finished=True),
            console=Console(stderr=True),
            redirect_stdout=False,
            refresh_per_second=4,
        )
        task = bars.add_task(printable(description), total=total or None)
        bars.start()
        try:
            yield lambda amount: bars.advance(task, amount)
            bars.update(task, total=total or 1, completed=total or 1)
        finally:
            if outer:
                bars.remove_task(task)
            else:
                bars.stop()
                self._progress = None


def invocation(kb: KnowledgeBase, *words: str) -> str:
    """A command line that works as printed, in the shell that started this one."""
    script = Path(sys.argv[0])
    on_path = shutil.which("graphkb")
    # `uv run` puts graphkb on the PATH of its child alone.
    if on_path and script.exists() and script.samefile(on_path) and "UV_RUN_RECURSION_DEPTH" not in os.environ:
        program = ["graphkb"]
    elif script.stem == "graphkb":
        inside = script.is_absolute() and Path.cwd() in script.parent.parents
        program = [str(script.relative_to(Path.cwd())) if inside else sys.argv[0]]
    else:
        program = [sys.executable, "-m", "graphkb"]
    line = [*program, *(["--home", str(kb.home)] if kb.home != home_path() else []), *words]
    return subprocess.list2cmdline(line) if os.name == "nt" else shlex.join(line)
