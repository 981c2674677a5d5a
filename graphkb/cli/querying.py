"""Commands that ask the graph directly."""

import sys
from typing import Annotated

from cyclopts import Parameter

from graphkb import KnowledgeBase
from graphkb.cli.app import app, helped_by
from graphkb.cli.driver import import_lean_driver
from graphkb.cli.options import Format, Kb, Pairs, pairs
from graphkb.cli.output import print_rows


@app.command
@helped_by(KnowledgeBase.query)
def query(
    query: str | None = None,
    /,
    *,
    parameters: Annotated[Pairs, Parameter(name="--param")] = None,
    write: bool = False,
    format: Format = "table",
    kb: Kb,
) -> None:
    import_lean_driver()
    values = kb.read_parameters(query, pairs(parameters)) if query and parameters else {}
    if query is None or write:
        print_rows(kb.query(query, values, write), format)
        return
    with kb.stream(query, values) as answer:
        print_rows(answer, format)


@app.command
@helped_by(KnowledgeBase.browse)
def browse(*, no_open: Annotated[bool, Parameter(help="Only print the addresses.")] = False, kb: Kb) -> None:
    import webbrowser

    access = kb.browse()
    print(f"Logged in:   {access.page}")
    print(f"Or by hand:  {access.url}")
    print(f"Password in: {access.password_file}")
    if not no_open and sys.stdout.isatty():
        webbrowser.open(access.page)
