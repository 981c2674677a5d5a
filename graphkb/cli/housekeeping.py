"""Commands that look after the server and the stored data."""

import dataclasses
import json
from functools import partial

from graphkb import GraphkbError, KnowledgeBase
from graphkb.cli.arguments import ROWS, Args, Commands, command, optional_user
from graphkb.cli.output import print_rows
from graphkb.cli.terminal import confirm, printable, say
from graphkb.core.results import Rows, ServerStatus

_CORRECTIONS = [
    ("name", "give a place a name", "PLACE", "NAME"),
    ("merge", "make two places one", "PLACE", "OTHER"),
    ("ignore", "leave a place and its visits out of all results", "PLACE"),
    ("undo", "take a correction back", "KEY"),
]
_MEANINGS = {"PLACE": "an id from `places`", "OTHER": "another", "NAME": "in quotes", "KEY": "from `correct list`"}


def register(commands: Commands) -> None:
    actions = command(commands, "correct", None, "name, merge or ignore a place").add_subparsers(
        metavar="ACTION", required=True
    )
    for action, summary, *values in _CORRECTIONS:
        parser = command(actions, action, partial(correct, action), summary)
        for metavar in values:
            parser.add_argument("values", action="append", metavar=metavar, help=_MEANINGS[metavar])
    optional_user(
        command(
            actions,
            "list",
            lambda kb, args: print_rows(kb.corrections(args.user), args.format),
            "the corrections so far",
            *ROWS,
        )
    )

    parser = command(commands, "forget", forget, "erase people from the graph and from every file of the home")
    parser.add_argument("users", nargs="+", metavar="USER", help="who")
    parser.add_argument("--yes", action="store_true", help="do not ask")
    command(
        commands,
        "manifest",
        lambda kb, _: print(json.dumps(kb.manifest(), indent=2)),
        "versions, inputs, settings and seeds, as JSON",
        "json",
    )

    actions = command(commands, "db", None, "the server").add_subparsers(metavar="ACTION", required=True)
    command(actions, "start", lambda kb, args: _show(kb.db.start(), args), "start the home's server", *ROWS)
    command(actions, "stop", stop, "stop the home's server")
    command(actions, "status", lambda kb, args: _show(kb.db.status(), args), "whether it runs, and where", *ROWS)
    command(actions, "backup", backup, "write everything that was loaded or corrected to one file").add_argument(
        "file", metavar="FILE", help="a new file"
    )
    command(actions, "restore", restore, "fill a new home from a backup").add_argument(
        "file", metavar="FILE", help="from `db backup`"
    )
    parser = command(actions, "connect", connect, "use another server, with NEO4J_USERNAME and NEO4J_PASSWORD", *ROWS)
    parser.add_argument("uri", metavar="URI", help="such as neo4j+s://host:7687, or `local` for the home's own again")
    parser.add_argument("--database", metavar="NAME", help="default: the server's")


def correct(action: str, kb: KnowledgeBase, args: Args) -> None:
    kb.correct(action, *args.values)
    say("Done. It holds for new data and later analyses too; `correct list` shows what can be undone.")


def forget(kb: KnowledgeBase, args: Args) -> None:
    if not args.yes and not confirm(f"Erase {', '.join(args.users)} from {kb.home} for good?"):
        raise GraphkbError("nothing was erased; confirm at a terminal, or add --yes")
    kb.forget(*args.users)
    say("Erased. Copies outside the home, such as the files that were loaded, backups and exports, are not touched.")
    say("`analyze` works out the others' results again, and `publish` removes what was published.")


def backup(kb: KnowledgeBase, args: Args) -> None:
    kb.db.backup(args.file)
    say(f"Wrote {args.file}. It is not encrypted.")


def restore(kb: KnowledgeBase, args: Args) -> None:
    kb.db.restore(args.file)
    say(f"Restored into {kb.home}; `analyze` works the results out again.")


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
