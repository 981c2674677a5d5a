"""Wikimedia's dump server, as a stand-in on the loopback address."""

import hashlib
import json
from http.server import BaseHTTPRequestHandler

import pytest
from helpers import serving

from graphkb import GraphkbError
from graphkb.ingest.fetch import dumps
from graphkb_loaders.wikipedia.titles import dump_date

TABLES = [f"{name}.sql.gz" for name in ("page", "categorylinks", "linktarget", "page_props")]


def run(date, waiting=(), endings=("pages-articles.xml.bz2", *TABLES)):
    files = {f"xwiki-{date}-{ending}": f"{date} {ending}".encode() for ending in endings}
    jobs = {
        name: {
            "status": "in-progress" if name.endswith(waiting) else "done",
            "files": {name: {"sha1": hashlib.sha1(data).hexdigest()}},
        }
        for name, data in files.items()
    }
    return {
        f"/xwiki/{date}/{name}": data
        for name, data in (files | {"dumpstatus.json": json.dumps({"jobs": jobs}).encode()}).items()
    }


@pytest.fixture
def server():
    class Server(BaseHTTPRequestHandler):
        def do_GET(self):
            Server.agents.add(self.headers["User-Agent"])
            dates = {path.split("/")[2] for path in Server.files if path.startswith("/xwiki/")}
            index = "".join(f'<a href="{date}/">' for date in dates).encode()
            content = (Server.files | {"/xwiki/": index}).get(self.path)
            self.send_response(Server.busy.pop() if Server.busy else 200 if content else 404)
            self.send_header("Retry-After", "1")
            self.end_headers()
            self.wfile.write(content or b"")

    Server.files, Server.busy, Server.agents = {}, [], set()
    with serving(Server) as Server.address:
        yield Server


def test_the_newest_complete_run_is_fetched_after_a_wait_and_earlier_ones_go(server, notes, tmp_path, monkeypatch):
    monkeypatch.setenv(dumps.CONTACT_VARIABLE, "kit@example.org")
    server.files, server.busy = run("20260101") | run("20260120") | run("20260201", waiting=".bz2"), [429]
    (tmp_path / "xwiki-20260101-page.sql.gz").write_text("old")
    files = dumps.Dumps("xwiki", server.address, notes).fetch(tmp_path)
    assert [dump_date(file.name) for file in files] == ["2026-01-20"] * 5
    assert sorted(tmp_path.glob("xwiki*")) == sorted(files)
    assert "busy (HTTP 429); waiting 1 s" in notes
    assert not any("kit@" in agent for agent in server.agents)
    monkeypatch.setattr(dumps, "DUMPS", server.address)
    dumps.Dumps("xwiki", None, notes).fetch(tmp_path)
    assert any(agent.endswith("(kit@example.org)") for agent in server.agents)


def test_a_run_without_texts_takes_them_from_the_monthly_export_and_a_wrong_sum_is_refused(server, notes, tmp_path):
    folder, name = "/other/mediawiki_content_current/xwiki/2026-02-01/xml/bzip2", "xwiki-2026-02-01-p1p9.xml.bz2"
    sums = f"{hashlib.sha256(b'texts').hexdigest()}  {name}\n".encode()
    server.files = run("20260220", endings=TABLES) | {f"{folder}/SHA256SUMS": sums, f"{folder}/{name}": b"other"}
    with pytest.raises(GraphkbError, match="does not match its checksum"):
        dumps.Dumps("xwiki", server.address, notes).fetch(tmp_path)
    server.files[f"{folder}/{name}"] = b"texts"
    first, *tables = dumps.Dumps("xwiki", server.address, notes).fetch(tmp_path)
    assert (first.read_text(), dump_date(first.name), len(tables)) == ("texts", "2026-02-01", 4)
