"""Putting the guide in place, and a page that logs in."""

import json
from importlib import resources

from graphkb.core.errors import GraphkbError
from graphkb.core.paths import write_text
from graphkb.core.results import BrowserAccess
from graphkb.pages.browser.guide import guide
from graphkb.pages.browser.handover import once
from graphkb.pages.browser.style import rules
from graphkb.server import runtime
from graphkb.server.config import GUIDE_PATH, LOOPBACK
from graphkb.store.store import Store


def prepare(store: Store) -> BrowserAccess:
    """Start the server, write the guide and the login page, and return their addresses."""
    store.require_home()
    if not store.is_local:
        raise GraphkbError("this home is connected to another server; open that server's own Neo4j Browser")
    server = store.server
    if server.process() and server.is_outdated():
        with store.home.writing():
            store.close()
            server.stop()
    store.graph.check()
    ports = server.start()
    served = runtime.web_folder() / GUIDE_PATH
    served.mkdir(exist_ok=True)
    files = {
        name: resources.files("graphkb.pages.browser").joinpath(name).read_text(encoding="utf-8")
        for name in ("login.html", "login.js")
    }
    files |= {
        "guide.html": guide(),
        "style.js": f"const STYLE = {json.dumps(rules())};\n",
    }
    for name, text in files.items():
        write_text(served / name, text)
    login = f"http://{LOOPBACK}:{ports.http}/{GUIDE_PATH}/login.html#port={ports.bolt}"
    return BrowserAccess(once(LOOPBACK, f"{login}&password={server.password}"), login, str(server.folder / "password"))
