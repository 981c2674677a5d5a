import bz2
import json
from http.server import BaseHTTPRequestHandler
from urllib.parse import parse_qs

import pytest
import requests
from dumps import TABLES, TURTLE, XML, links
from helpers import JAZZ, TWO_TOPICS, column, oxigraph, posts, serving

from graphkb import GraphkbError
from graphkb.ingest.fetch import dbpedia


def test_fetching_a_wiki_resumes_and_run_offers_it(kb, write, tmp_path, monkeypatch):
    files = {"pages-articles.xml.bz2": bz2.compress(XML.encode())} | {
        f"{name}.sql.gz": content for name, content in TABLES.items()
    }
    ranges = []

    class Dumps(BaseHTTPRequestHandler):
        def do_GET(self):
            if not (content := files.get(self.path.removeprefix("/simplewiki/latest/simplewiki-latest-"))):
                self.send_error(404)
                return
            start = int(self.headers.get("Range", "=0-").split("=")[1][:-1])
            ranges.append(start)
            self.send_response(206 if start else 200)
            self.send_header("ETag", '"1"')
            self.send_header("Content-Length", str(len(content) - start))
            self.end_headers()
            self.wfile.write(content[start : 100 if len(ranges) == 1 else None])

    monkeypatch.setattr("graphkb.ingest.fetch.sources.cache_folder", lambda: tmp_path)
    monkeypatch.setattr("graphkb.ingest.fetch.download._CHUNK_BYTES", 50)
    with serving(Dumps) as address:
        monkeypatch.setenv("GRAPHKB_DUMPS_URL", address)
        file = write("a.jsonl", posts("ada", JAZZ))
        kb.run(file, only="topics")
        assert ranges == []
        assert kb.run(file, only="topics", agree=lambda _: True).totals["articles"] == 1
    assert ranges[:2] == [0, 100]
    assert len(links(kb)) == 3


def test_fetching_a_feed_adds_news(kb, cli):
    class Feed(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200 if self.path == "/feed" else 404)
            self.end_headers()
            self.wfile.write(b"<rss><channel><item><title>Bridge reopens</title></item></channel></rss>")

    with serving(Feed) as address:
        assert cli(kb, "fetch", f"{address}/feed", "--format", "json").json[0]["added"] == 1
        assert "there is nothing at" in cli(kb, "fetch", f"{address}/gone").err


def test_dbpedia_is_read_whole_through_capped_and_timed_out_answers(kb, notes, write, tmp_path, monkeypatch):
    more = "".join(f"dbc:Genre_{n} <http://www.w3.org/2004/02/skos/core#broader> dbc:Music .\n" for n in range(7))
    monkeypatch.setattr("graphkb.ingest.fetch.sources.cache_folder", lambda: tmp_path)
    with oxigraph() as endpoint:
        requests.post(
            f"{endpoint}/store?default", (TURTLE + more).encode(), headers={"Content-Type": "text/turtle"}
        ).raise_for_status()

        class Virtuoso(BaseHTTPRequestHandler):
            """Sends three rows at most without saying so, and runs out of time on more than four keys."""

            def do_POST(self):
                query = parse_qs(self.rfile.read(int(self.headers["Content-Length"])).decode())["query"][0]
                answer = requests.post(
                    f"{endpoint}/query", {"query": query}, headers={"Accept": "application/json"}
                ).json()
                slow = query.count("dbpedia.org/resource") > 4
                answer["results"]["bindings"] = [] if slow else answer["results"]["bindings"][:3]
                self.send_response(200)
                self.send_header("Content-Type", "application/sparql-results+json")
                self.send_header("X-SQL-State", "S1TAT" if slow else "")
                self.end_headers()
                self.wfile.write(json.dumps(answer).encode())

        with serving(Virtuoso) as address:
            kb.fetch("dbpedia", url=address, topics=write("two.toml", TWO_TOPICS))
        with pytest.raises(GraphkbError, match="gave no answer"):
            dbpedia._ask(f"{endpoint}/nowhere", "SELECT * {}")
    assert links(kb) == {"Sax (d'alto) > Jazz", "Jazz > Music", *(f"Genre {n} > Music" for n in range(7))}
    assert column(kb, "MATCH (a:Article) RETURN a.text") == ["The sax is in jazz."]
    assert "1 of 1 article have a text." in notes
