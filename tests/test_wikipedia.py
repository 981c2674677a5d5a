import bz2
import gzip
import json
from http.server import BaseHTTPRequestHandler
from urllib.parse import parse_qs

import polars as pl
import pytest
import requests
from helpers import JAZZ, TWO_TOPICS, column, oxigraph, posts, serving, small_wiki, whole_graph

from graphkb import GraphkbError
from graphkb.ingest.fetch import dbpedia
from graphkb.ingest.wiki import spool as wiki
from graphkb.ingest.wiki.tables import merge_table
from graphkb_loaders.wikipedia.wikitext import opening

PAGES = [
    (
        "Sax (d'alto)",
        0,
        (
            "{{Infobox|a={{b}}}}The '''sax''' is in [[Jazz "
            "music|jazz]].<ref>x</ref>[[Categoria:bebop|S]]<!--[[Categoria:No]]-->"
        ),
    ),
    ("Sax", 0, None),
    ("Categoria:Jazz", 14, "[[Category:Music]] [[Categoria:Tidy_up]]"),
    ("Categoria:Bebop", 14, "{{Category redirect|Jazz}}"),
    ("Categoria:Tidy up", 14, "__HIDDENCAT__"),
    ("Talk:Sax", 1, "[[Categoria:Jazz]]"),
]
XML = (
    '<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.11/"><siteinfo><dbname>simplewiki</dbname><namespaces>'
    '<namespace key="14" case="first-letter">Categoria</namespace></namespaces></siteinfo>'
    + "".join(
        f"<page><title>{title}</title><ns>{namespace}</ns>"
        + (
            f"<revision><text>{text.replace('<', '&lt;')}</text></revision>"
            if text
            else f'<redirect title="{PAGES[0][0]}"/>'
        )
        + "</page>"
        for title, namespace, text in PAGES
    )
    + "</mediawiki>"
)


def sql(table, columns, values):
    definition = "".join(f"  `{name}` int,\n" for name in columns.split())
    head = (
        f"-- Host: x    Database: simplewiki\nCREATE TABLE `{table}` "
        f"(\n{definition}  PRIMARY KEY (`x`)\n) ENGINE=InnoDB;\n"
    )
    return gzip.compress(head.encode() + f"INSERT INTO `{table}` VALUES ".encode() + values + b";\n")


TABLES = {
    "page": sql(
        "page",
        "page_id page_namespace page_title page_extra page_is_redirect",
        rb"(1,0,'Sax_(d\'alto)',NULL,0),(2,0,'Sax',0.5,1),(3,14,'Jazz','),(',0),(4,14,'Tidy_up','',0),(5,1,'Sax','',0)",
    ),
    "redirect": sql("redirect", "rd_from rd_namespace rd_title rd_interwiki", rb"(2,0,'Sax_(d\'alto)','')"),
    "page_props": sql("page_props", "pp_page pp_propname pp_value", b"(4,'hiddencat',''),(3,'other','\xff')"),
    "linktarget": sql(
        "linktarget", "lt_id lt_namespace lt_title", b"(7,14,'Jazz'),(8,14,'Music'),(9,14,'Tidy_up'),(3,0,'No')"
    ),
    "categorylinks": sql(
        "categorylinks", "cl_from cl_sortkey cl_target_id", b"(1,'\xff\\\\',7),\n(3,'',8),(3,'',9),(5,'',7)"
    ),
}
OLD_LINKS = sql("categorylinks", "cl_from cl_to cl_sortkey", b"(1,'Jazz','\xff'),(3,'Music',''),(3,'Tidy_up','')")
CIRRUS = [
    line
    for page in (
        {
            "namespace": 0,
            "title": PAGES[0][0],
            "text": "The sax is in jazz.",
            "category": ["Jazz"],
            "redirect": [{"namespace": 0, "title": "Sax"}],
        },
        {"namespace": 14, "title": "Jazz", "category": ["Music", "Tidy up"]},
        {"namespace": 14, "title": "Tidy up", "template": ["Template:Hidden category"]},
        {"namespace": 0, "title": "Sax", "page_type": "redirect"},
    )
    for line in ({"index": {"_id": 1}}, page | {"wiki": "simplewiki"})
]
TURTLE = """@prefix dbr: <http://dbpedia.org/resource/> .
@prefix dbc: <http://dbpedia.org/resource/Category:> .
<http://dbpedia.org/resource/Sax_(d'alto)> <http://purl.org/dc/terms/subject> dbc:Jazz ;
    <http://www.w3.org/2000/01/rdf-schema#comment> "The sax is in jazz."@en, "Il sax."@it .
dbr:Sax <http://dbpedia.org/ontology/wikiPageRedirects> <http://dbpedia.org/resource/Sax_(d'alto)> .
dbc:Jazz <http://www.w3.org/2004/02/skos/core#broader> dbc:Music, dbc:Tidy_up .
"""


def links(kb):
    return set(column(kb, "MATCH (a)-[:IN_CATEGORY|SUBCATEGORY_OF]->(b) RETURN a.title + ' > ' + b.title"))


@pytest.mark.parametrize(
    ("files", "text", "hidden"),
    [
        ({"a.xml.bz2": bz2.compress(XML.encode())}, "The sax is in jazz.", ["Tidy up"]),
        ({f"{name}.sql.gz": content for name, content in TABLES.items()}, None, ["Tidy up"]),
        (
            {f"{name}.sql.gz": TABLES[name] for name in ("page", "redirect", "page_props")} | {"c.sql.gz": OLD_LINKS},
            None,
            ["Tidy up"],
        ),
        ({"a.json": CIRRUS}, "The sax is in jazz.", ["Tidy up"]),
        ({"a.ttl": TURTLE}, "The sax is in jazz.", []),
    ],
    ids=["xml", "sql", "sql with cl_to", "cirrus", "dbpedia"],
)
def test_every_kind_of_dump_gives_the_same_wiki(kb, write, files, text, hidden):
    assert kb.load(*(write(name, content) for name, content in files.items())).failures == []
    assert links(kb) == {"Sax (d'alto) > Jazz", "Jazz > Music", "Jazz > Tidy up"}
    assert column(kb, "MATCH (a:Article) RETURN [a.title, a.text]") == [["Sax (d'alto)", text]]
    assert column(kb, "MATCH (r:Redirect {title: 'Sax'}) RETURN r.target") == ["Sax (d'alto)"]
    assert column(kb, "MATCH (c:Category {hidden: true, shortcut: true}) RETURN c.title") == hidden


def test_a_table_of_ids_says_what_it_needs(kb, write):
    ((_, why),) = kb.load(write("c.sql.gz", TABLES["categorylinks"])).failures
    assert "page and linktarget" in why


def test_wikitext_becomes_prose():
    text = (
        "{|\n|a\n|}\n[[File:A.jpg|thumb|A [[b]]]]'''Tea''' &amp; "
        "[https://example.org cake] ({{IPA|x}}) in [[Leeds]].\n== Next ==\n* More"
    )
    assert opening(text, 99) == "Tea & cake in Leeds. More"


def test_a_home_holds_one_wiki_until_it_is_replaced(kb, write):
    kb.load(small_wiki(write), write("a.jsonl", posts("ada", JAZZ)))
    kb.analyze("topics")
    other = write("a.xml", XML)
    assert "a home holds one wiki" in kb.load(other).failures[0][1]
    kb.load(other, replace_wiki=True)
    kb.analyze("topics")
    assert len(links(kb)) == 3
    assert kb.posts()["topics"][0][0]["evidence"] in ("Sax (d'alto)", "Jazz")


def test_the_bulk_importer_gives_the_same_graph_as_the_driver(kb, spare, write, monkeypatch):
    paths = [small_wiki(write), write("tinywiki/article_categories.tsv", "Bare_title\tJazz\nSaxophone\tPianists\n")]
    written = kb.load(paths[0])
    monkeypatch.setattr(wiki, "BULK_FROM_ROWS", 1)
    monkeypatch.delattr(wiki.WikiSpool, "_write")
    imported = spare.load(paths[0])
    assert [file.added for file in imported.files] == [file.added for file in written.files]
    labels = ["Wiki", "Article", "Category"]
    assert whole_graph(spare, labels) == whole_graph(kb, labels)


def test_a_bulk_import_into_a_stored_wiki_keeps_texts_and_counts_what_is_new():
    old = pl.LazyFrame({"title": ["Kept", "Edited", "Bare"], "text": ["old", "old", None]})
    rows = pl.LazyFrame(
        {"title": ["Kept", "Edited", "Bare", "New"], "text": [None, "new", "new", None], "file": [0, 1, 2, 3]}
    )
    merged, fresh = merge_table("articles", old, rows)
    assert sorted(merged.collect().rows()) == [("Bare", "new"), ("Edited", "new"), ("Kept", "old"), ("New", None)]
    assert sorted(fresh.collect()["file"]) == [2, 3]


def test_fetching_a_wiki_resumes_and_run_offers_it(kb, write, tmp_path, monkeypatch):
    files = {"pages-articles.xml.bz2": bz2.compress(XML.encode())} | {
        f"{name}.sql.gz": content for name, content in TABLES.items()
    }
    ranges = []

    class Dumps(BaseHTTPRequestHandler):
        def do_GET(self):
            content = files[self.path.removeprefix("/simplewiki/latest/simplewiki-latest-")]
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
        kb.run(file, analysis={"only": "topics"})
        assert ranges == []
        assert kb.run(file, analysis={"only": "topics"}, agree=lambda _: True).totals["articles"] == 1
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


def test_dbpedia_is_read_whole_through_capped_and_timed_out_answers(kb, write, tmp_path, monkeypatch):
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


def test_genuine_dumps_load(kb, wipe, shared):
    raw = shared / "data/wikipedia/raw"
    kb.load(raw / "ltgwiki-pages-articles.xml.bz2")
    assert "Akmiņa laiki > Pyrmaviesture" in links(kb)
    wipe()
    assert [file.read for file in kb.load(*raw.glob("crwiki*")).files] in ([2031, 262], [262, 2031])
    wipe()
    assert sorted(file.added for file in kb.load(*raw.glob("*.ttl.bz2")).files) == [97, 647]
