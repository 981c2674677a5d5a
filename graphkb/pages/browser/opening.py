"""Putting the guide in place, and a page that logs in."""

import json
from importlib import resources

from graphkb.core.errors import GraphkbError
from graphkb.core.paths import write_text
from graphkb.core.results import BrowserAccess
from graphkb.pages.browser.guide import guide
from graphkb.pages.browser.style import rules
from graphkb.server.config import LOGIN_PATH, LOOPBACK, TICKET_PATH
from graphkb.server.relay.access import Access
from graphkb.store.store import Store


def prepare(store: Store) -> BrowserAccess:
    """Start the server, write the guide and the login page, and return their addresses."""
    store.require_home()
    if not store.is_local:
        raise GraphkbError(
            "this home is connected to another server, and `browse` guards only a home's own. Use `explore` or "
            "`query`, which only read; that server's own Neo4j Browser can change the graph"
        )
    server = store.server
    if server.process() and not server.has_relay():
        with store.writing("browse"):
            store.close()
            server.stop()
    store.graph.check()
    ports = server.start()
    if not server.has_relay():
        raise GraphkbError(f"the relay for Neo4j Browser did not start; see {server.folder / 'logs' / 'relay.log'}")
    access = Access(server.folder)
    files = {
        name: resources.files("graphkb.pages.browser").joinpath(name).read_text(encoding="utf-8")
        for name in ("login.html", "login.js")
    }
    files |= {
        "guide.html": guide(),
        "style.js": f"const STYLE = {json.dumps(rules())};\n",
    }
    for name, text in files.items():
        write_text(access.pages / name, text)
    origin = f"http://{LOOPBACK}:{ports.http}"
    return BrowserAccess(f"{origin}{TICKET_PATH}{access.new_ticket()}", origin + LOGIN_PATH, str(access.password_file))
