"""The `graphkb` command."""

import argparse
import io
import logging
import os
import sys
from collections.abc import Sequence

from graphkb import GraphkbError, KnowledgeBase
from graphkb.cli import building, housekeeping, interests, measuring, reading, sharing
from graphkb.cli.arguments import Parser, home_option
from graphkb.cli.terminal import TerminalReporter, say
from graphkb.core.errors import DISK_FULL
from graphkb.store.home import Home


def build_parser() -> Parser:
    parser = Parser(
        prog="graphkb",
        description="Interests and places from posts and location history, in Neo4j. Start with `graphkb demo`.",
    )
    home_option(parser)
    parser.add_argument("--version", action=_Version, nargs=0, help="show the version")
    commands = parser.add_subparsers(metavar="COMMAND", title="commands")
    for group in (building, reading, interests, sharing, measuring, housekeeping):
        group.register(commands)
    return parser


class _Version(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: object, **__: object) -> None:
        from importlib.metadata import version

        print(f"graphkb {version('graphkb')}")
        parser.exit()


def main(argv: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    # The driver logs each retry at length. If the last one fails too, that is reported in a line.
    logging.getLogger("neo4j").setLevel(logging.ERROR)
    parser = build_parser()
    args = parser.parse_args(argv)
    if "handler" not in args:
        parser.print_help()
        return 0
    home = getattr(args, "home", None) or getattr(args, "own_home", None)
    try:
        with KnowledgeBase(home, TerminalReporter(), getattr(args, "pseudonymise", None)) as kb:
            status = args.handler(kb, args) or 0
            sys.stdout.flush()
            return status
    except KeyboardInterrupt:
        say("graphkb: interrupted; what was stored is safe, and the same command continues from there")
        return 130
    except BrokenPipeError:
        # The reader, such as `head`, has had enough. Python would complain again as it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except Exception as error:
        if "No space left" in str(error) or Home(home).met_full_disk(error):
            say(f"graphkb: {DISK_FULL}")
        elif isinstance(error, GraphkbError):
            say(f"graphkb: {' '.join(str(error).splitlines())}")
        elif isinstance(error, OSError):
            say(f"graphkb: {error.filename or 'error'}: {error.strerror or error}")
        else:
            raise
    return 1
