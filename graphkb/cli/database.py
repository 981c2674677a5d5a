"""Commands that look after the server."""

import dataclasses

from cyclopts import App

from graphkb.api.database import Database
from graphkb.cli.app import app, helped_by
from graphkb.cli.options import Format, Kb, Name
from graphkb.cli.output import print_rows
from graphkb.cli.terminal import printable, say
from graphkb.core.results import Rows, ServerStatus

db = app.command(App(name="db", help=Database.__doc__))


@db.command
@helped_by(Database.start)
def start(*, format: Format = "table", kb: Kb) -> None:
    _show(kb.db.start(), format)


@db.command
@helped_by(Database.stop)
def stop(*, kb: Kb) -> None:
    say("Neo4j has stopped." if kb.db.stop() else "This home folder's own Neo4j was not running.")


@db.command
@helped_by(Database.status)
def status(*, format: Format = "table", kb: Kb) -> None:
    _show(kb.db.status(), format)


@db.command
@helped_by(Database.backup)
def backup(file: str, /, *, kb: Kb) -> None:
    kb.db.backup(file)
    say(f"Wrote {file}. It is not encrypted.")


@db.command
@helped_by(Database.restore)
def restore(file: str, /, *, kb: Kb) -> None:
    kb.db.restore(file)
    say(f"Restored into {kb.home}; `analyze` works the results out again.")


@db.command
@helped_by(Database.connect)
def connect(uri: str, /, *, database: Name = None, format: Format = "table", kb: Kb) -> None:
    _show(kb.db.connect(uri, database), format)


def _show(status: ServerStatus, format: str) -> None:
    fields = dataclasses.asdict(status)
    if format != "table":
        print_rows(Rows(list(fields), [fields]), format)
        return
    fields = {"state": "running" if fields.pop("running") else "stopped", **fields}
    for name, value in fields.items():
        if value is not None:
            print(printable(f"{name.replace('_', ' '):<14}{value}"))
