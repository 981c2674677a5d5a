"""Commands that ask the graph directly."""

import sys
from contextlib import suppress
from typing import Annotated

from cyclopts import Parameter

from graphkb import KnowledgeBase
from graphkb.cli.app import app, helped_by
from graphkb.cli.driver import import_lean_driver
from graphkb.cli.options import Format, Kb, Pairs, pairs
from graphkb.cli.output import print_rows
from graphkb.cli.terminal import say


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
def explore(
    *, no_open: bool = False, port: int = 0, unknown_audience: bool = False, activity: bool = False, kb: Kb
) -> None:
    """Go from any claim to the posts and visits behind it, in your browser, and correct it there.

    It serves on this machine only, until you press Ctrl-C.

    Args:
        no_open: Only print the address.
        port: The default is any that is free.
        unknown_audience: Also show the text of posts whose export does not say who could see them.
        activity: Also show what people watched, listened to and searched for, with its topics.
    """
    import signal
    import time
    import webbrowser

    from graphkb import Explorer

    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with Explorer(
        kb, port, unknown_audience, lambda address: say(f"For another browser: {address}"), activity
    ) as explorer:
        print(explorer.address, flush=True)
        say("That address works once. The explorer serves until you press Ctrl-C.")
        if not no_open and sys.stdout.isatty():
            webbrowser.open(explorer.address)
        with suppress(KeyboardInterrupt):
            while True:
                time.sleep(3600)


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
