"""The `graphkb` command."""

import io
import logging
import os
import sys
from collections.abc import Sequence
from typing import Annotated

from cyclopts import CycloptsError, Parameter

from graphkb import GraphkbError, KnowledgeBase

# Importing a module adds its commands, or its presenters.
from graphkb.cli import changing, correcting, reading, serving, studies  # noqa: F401
from graphkb.cli.app import app, command_at
from graphkb.cli.declared import add_commands
from graphkb.cli.interrupts import is_interrupt
from graphkb.cli.terminal import TerminalReporter, say
from graphkb.core.errors import DISK_FULL
from graphkb.core.paths import default_home, home_path, met_full_disk, says_disk_full

add_commands()


@app.meta.default
def _in_home(
    *words: Annotated[str, Parameter(show=False, allow_leading_hyphen=True)],
    home: Annotated[
        str | None, Parameter(help="The home folder. The default is GRAPHKB_HOME, else in your data folder.")
    ] = None,
    stored: Annotated[
        bool, Parameter(help="Read the stored results, and say how old they are. Do not work out what is out of date.")
    ] = False,
) -> int:
    command, arguments, wanted = app.parse_args(words, exit_on_error=False, print_error=False)
    if "kb" not in wanted:
        command(*arguments.args, **arguments.kwargs)
        return 0
    folder = home_path(home or (default_home("demo") if command is command_at("demo").default_command else None))
    try:
        with KnowledgeBase(folder, TerminalReporter(bars=command is not serving.serve), stored=stored) as kb:
            status = command(*arguments.args, **arguments.kwargs, kb=kb) or 0
            sys.stdout.flush()
            return status
    except BrokenPipeError:
        # The reader, such as `head`, has had enough. Python would complain again as it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except Exception as error:
        if is_interrupt(error):
            raise
        if says_disk_full(error) or met_full_disk(folder, error):
            say(f"graphkb: {DISK_FULL}")
        elif isinstance(error, GraphkbError):
            say(f"graphkb: {' '.join(str(error).splitlines())}")
        elif isinstance(error, OSError):
            say(f"graphkb: {error.filename or 'error'}: {error.strerror or error}")
        else:
            raise
    return 1


def main(argv: Sequence[str] | None = None) -> int:
    """Run a command line, and return its exit status."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    # The driver logs each retry at length. If the last one fails too, that is reported in a line.
    logging.getLogger("neo4j").setLevel(logging.ERROR)
    try:
        return app.meta(sys.argv[1:] if argv is None else argv, exit_on_error=False, print_error=False) or 0
    except CycloptsError as error:
        say(f"graphkb: {' '.join(str(error).split())} (see --help)")
        return 2
