import bz2

import polars as pl
import pytest
from dumps import PAGES, TABLES, TURTLE, XML, links, sql
from helpers import JAZZ, column, posts, small_wiki, whole_graph

from graphkb.ingest.wiki import spool as wiki
from graphkb.ingest.wiki.tables import merge_table
from graphkb.server import java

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
    write("tinywiki/aliases.tsv", 'sax\tSaxophone\t0.1\n"Quill", M.\tMara_Quill\t7\n')
    write("tinywiki/more.jsonl", [{"title": "Oboe", "categories": [], "popularity": 3, "wikidata": "Q8377"}])
    written = kb.load(paths[0])
    monkeypatch.setattr(wiki, "BULK_FROM_ROWS", 1)
    monkeypatch.delattr(wiki.WikiSpool, "_write")
    imported = spare.load(paths[0])
    assert [file.added for file in imported.files] == [file.added for file in written.files]
    labels = ["Wiki", "Article", "Category", "Alias"]
    assert whole_graph(spare, labels) == whole_graph(kb, labels)


def test_a_bulk_import_into_a_stored_wiki_keeps_texts_and_counts_what_is_new():
    old = pl.LazyFrame({"title": ["Kept", "Edited", "Bare"], "text": ["old", "old", None]})
    rows = pl.LazyFrame(
        {"title": ["Kept", "Edited", "Bare", "New"], "text": [None, "new", "new", None], "file": [0, 1, 2, 3]}
    )
    unknown = {"wikidata": pl.lit(None, pl.String), "disambiguation": pl.lit(None, pl.Boolean)}
    merged, fresh = merge_table(
        "articles",
        old.with_columns(popularity=pl.Series([1, 2, None]), **unknown),
        rows.with_columns(popularity=pl.Series([5, None, None, 7]), **unknown),
    )
    assert sorted(merged.select("title", "text", "popularity").collect().rows()) == [
        ("Bare", "new", None),
        ("Edited", "new", 2),
        ("Kept", "old", 5),
        ("New", None, 7),
    ]
    assert sorted(fresh.collect()["file"]) == [2, 3]


def test_genuine_dumps_load(kb, wipe, shared):
    raw = shared / "data/wikipedia/raw"
    kb.load(raw / "ltgwiki-pages-articles.xml.bz2")
    assert "Akmiņa laiki > Pyrmaviesture" in links(kb)
    wipe()
    assert [file.read for file in kb.load(*raw.glob("crwiki*")).files] in ([2031, 262], [262, 2031])
    wipe()
    assert sorted(file.added for file in kb.load(*raw.glob("*.ttl.bz2")).files) == [97, 647]


def test_a_new_home_is_built_around_its_wiki_and_holds_the_same(kb, spare, write, monkeypatch):
    for module in ("loading", "wiki.spool"):
        monkeypatch.setattr(f"graphkb.ingest.{module}.FIRST_BULK_FROM_BYTES", 1)
    inputs, launch, launches = (write("a.jsonl", posts("ada", JAZZ)), small_wiki(write)), java.launch_server, []
    monkeypatch.setattr(java, "launch_server", lambda *given: launches.append(given) or launch(*given))
    built, written = (sorted((file.path, file.added) for file in each.load(*inputs).files) for each in (spare, kb))
    assert (built, len(launches)) == (written, 1)
    labels = ["User", "Post", "Load", "Wiki", "Article", "Category", "Alias", "Redirect"]
    assert whole_graph(spare, labels) == whole_graph(kb, labels)
