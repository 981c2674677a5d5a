"""The commands that stay up."""

import signal
import sys
import time
from contextlib import suppress
from typing import Annotated

from cyclopts import Parameter

from graphkb import GraphkbError
from graphkb.api.live import INBOX
from graphkb.cli.app import command_at
from graphkb.cli.options import Kb
from graphkb.cli.terminal import say
from graphkb.core.grants import MORE
from graphkb.core.progress import some_of

File = Annotated[str | None, Parameter(metavar="FILE")]


def _on_login(address: str) -> None:
    say(f"For another browser: {address}")


def _announce(address: str, no_open: bool) -> None:
    import webbrowser

    print(address, flush=True)
    say("That address works once. The explorer serves until you press Ctrl-C.")
    if not no_open and sys.stdout.isatty():
        webbrowser.open(address)


@command_at("explore").default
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
    from graphkb import Explorer

    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with Explorer(kb, port, unknown_audience, _on_login, activity) as explorer:
        _announce(explorer.address, no_open)
        with suppress(KeyboardInterrupt):
            while True:
                time.sleep(3600)


@command_at("serve").default
def serve(
    *,
    inbox: Annotated[str, Parameter(metavar="HOST:PORT")] = INBOX,
    cert: File = None,
    key: File = None,
    behind: Annotated[str | None, Parameter(metavar="NAME")] = None,
    no_open: bool = False,
    port: int = 0,
    unknown_audience: bool = False,
    activity: bool = False,
    kb: Kb,
) -> None:
    """Stay up: take phones' positions, follow accounts, analyse what they bring, and serve the explorer and the API.

    Other commands go on working beside it.

    Args:
        inbox: Where phones send to. Nothing can be read there.
        cert: The inbox's TLS certificate, with its chain.
        key: That certificate's private key.
        behind: vpn or proxy, if that encrypts in the inbox's place. Off loopback, it needs this or a certificate.
        no_open: Only print the explorer's address.
        port: Of the explorer and the API, which are on this machine only. The default is any that is free.
        unknown_audience: In the explorer, also show the text of posts whose export does not say who could see them.
        activity: In the explorer, also show what people watched, listened to and searched for.
    """
    from graphkb import Server

    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt), Server(kb, inbox, cert=cert, key=key, behind=behind) as server:
        say(f"The inbox is at {server.inbox}")
        explorer = server.explore(port, unknown_audience, _on_login, activity)
        _announce(explorer.address, no_open)
        say(f"The API is described at {explorer.origin}/api/openapi.json")
        server.run()


@command_at("mcp").default
def mcp(
    *people: str,
    everyone: bool = False,
    post_text: bool = False,
    exact_places: bool = False,
    local_interests: bool = False,
    unknown_audience: bool = False,
    cypher: bool = False,
    kb: Kb,
) -> None:
    """Let an assistant ask about some people, over standard input and output. It can only read.

    Whatever the assistant is told goes to its maker. So it sees what strangers do, unless you allow more.

    Args:
        people: Whom it may ask about.
        everyone: It may ask about everyone.
        post_text: It reads public posts and people's phrases.
        exact_places: It reads where people were, and when.
        local_interests: It gets the interests that may be local places, such as a village, a school or a street.
        unknown_audience: Take posts whose export does not say who could see them for public ones.
        cypher: It runs its own Cypher, and so reads all that the graph holds, non-public posts and places too.
    """
    try:
        from graphkb.web.assistant import assistant
    except ModuleNotFoundError:
        raise GraphkbError("this needs the MCP SDK; install graphkb with its `mcp` extra") from None

    more = dict(zip(MORE, [post_text, exact_places, local_interests, unknown_audience], strict=True))
    server = assistant(kb, kb.grant(people, everyone, [name for name in more if more[name]]), cypher)
    told = ["interests", "daily habits", *["public posts"] * post_text, *["whereabouts"] * exact_places]
    told += ["anything else in the graph"] * cypher
    say(f"What the assistant asks about {some_of(people) or 'everyone'} goes to its maker: {', '.join(told)}.")
    server.run()
