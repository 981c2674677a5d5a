"""Commands that look after the server and the stored data."""

import dataclasses

from graphkb import KnowledgeBase
from graphkb.cli.arguments import ROWS, Args, Commands, command
from graphkb.cli.output import print_rows
from graphkb.cli.terminal import printable, say
from graphkb.results import Rows, ServerStatus


def register(commands: Commands) -> None:
    actions = command(commands, "db", None, "the server").add_subparsers(metavar="ACTION", required=True)
    command(actions, "start", lambda kb, args: _show(kb.db.start(), args), "start the home's server", *ROWS)
    command(actions, "stop", stop, "stop the home's server")
    command(actions, "status", lambda kb, args: _show(kb.db.status(), args), "whether it runs, and where", *ROWS)
    parser = command(actions, "connect", connect, "use another server, with NEO4J_USERNAME and NEO4J_PASSWORD", *ROWS)
    parser.add_argument("uri", metavar="URI", help="such as neo4j+s://host:7687, or `local` for the home's own again")
    parser.add_argument("--database", metavar="NAME", help="default: the server's")


def stop(kb: KnowledgeBase, args: Args) -> None:
    say("Neo4j has stopped." if kb.db.stop() else "This home's own Neo4j was not running.")


def connect(kb: KnowledgeBase, args: Args) -> None:
    _show(kb.db.connect(args.uri, args.database), args)


def _show(status: ServerStatus, args: Args) -> None:
    fields = dataclasses.asdict(status)
    if args.format != "table":
        print_rows(Rows(list(fields), [fields]), args.format)
        return
    fields = {"state": "running" if fields.pop("running") else "stopped", **fields}
    for name, value in fields.items():
        if value is not None:
            print(printable(f"{name.replace('_', ' '):<14}{value}"))
