"""The servers of dumps and of maps, as stand-ins on the loopback address."""

import hashlib
import json
from http.server import BaseHTTPRequestHandler

import pytest
from helpers import serving

from graphkb import GraphkbError
from graphkb.ingest.fetch import dumps
from graphkb.ingest.fetch.regions import fetch_extract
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
            content = ({"/xwiki/": index} | Server.files).get(self.path)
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


EXPORTS, EXPORT = "/other/mediawiki_content_current/xwiki/", "xwiki-2026-02-01-p1p9.xml.bz2"
EXPORTED = {
    EXPORTS: b'<a href="2026-02-01/"><a href="2026-03-01/">',
    f"{EXPORTS}2026-02-01/xml/bzip2/SHA256SUMS": f"{hashlib.sha256(b'texts').hexdigest()}  {EXPORT}\n".encode(),
    f"{EXPORTS}2026-02-01/xml/bzip2/{EXPORT}": b"texts",
}


@pytest.mark.parametrize(("status", "taken"), [("skipped", "02-01"), ("failed", "02-01"), ("waiting", "01-20")])
def test_the_older_texts_are_waited_for_only_while_they_are_being_made(server, notes, tmp_path, status, taken):
    server.files = run("20260120") | run("20260220", endings=TABLES) | EXPORTED
    jobs = json.loads(server.files[path := "/xwiki/20260220/dumpstatus.json"])["jobs"]
    server.files[path] = json.dumps({"jobs": jobs | {"articlesdump": {"status": status}}}).encode()
    first, *tables = dumps.Dumps("xwiki", server.address, notes).fetch(tmp_path)
    assert (dump_date(first.name), len(tables)) == (f"2026-{taken}", 4)
    assert ("is that of 20260120" in notes) == (status == "waiting")


def test_with_no_tables_the_export_is_taken_alone(server, notes, tmp_path):
    server.files = run("20260220", endings=TABLES[:1]) | EXPORTED
    assert dumps.Dumps("xwiki", server.address, notes).fetch(tmp_path) == [tmp_path / EXPORT]
    assert "categories that templates add are missing" in notes


@pytest.mark.parametrize("answered", [0, 2], ids=["the listing", "a file"])
def test_wikimedia_s_refusal_is_final_and_names_what_may_help(server, notes, tmp_path, monkeypatch, answered):
    monkeypatch.setattr(dumps, "DUMPS", server.address)
    server.files, server.busy = run("20260120"), [403, *[200] * answered]
    with pytest.raises(GraphkbError, match=r"refused \(HTTP 403.*GRAPHKB_CONTACT.*GRAPHKB_DUMPS_URL"):
        dumps.Dumps("xwiki", server.address, notes).fetch(tmp_path)


def test_a_mirror_that_forbids_its_listing_gives_its_latest_files(server, notes, tmp_path):
    server.files, server.busy = {"/xwiki/latest/xwiki-latest-pages-articles.xml.bz2": b"texts"}, [403]
    assert [file.read_text() for file in dumps.Dumps("xwiki", server.address, notes).fetch(tmp_path)] == ["texts"]


def test_a_map_that_is_renewed_meanwhile_is_finished_and_checked_as_it_was_begun(notes, tmp_path):
    today, failing = ["monday"], [True]

    class Maps(BaseHTTPRequestHandler):
        def do_HEAD(self):
            self.send_response(302 if "latest" in self.path else 200)
            self.send_header("Location", self.path.replace("latest", today[0]))
            self.end_headers()

        def do_GET(self):
            if self.path.endswith(".pbf") and failing:
                today[0] = "tuesday"
                return self.send_error(410)
            self.do_HEAD()
            day = self.path[1:].partition(".")[0].encode()
            return self.wfile.write(hashlib.md5(day).hexdigest().encode() if self.path.endswith(".md5") else day)

    with serving(Maps) as address:
        arguments = f"{address}/latest.pbf", tmp_path / "york.osm.pbf", notes
        with pytest.raises(GraphkbError, match="run it again to resume"):
            fetch_extract(*arguments)
        failing.clear()
        assert [fetch_extract(*arguments).read_text() for _ in range(2)] == ["monday", "tuesday"]
