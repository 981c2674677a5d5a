"""What each kind of dump tells of the names and the popularity of articles. The wiki is invented."""

import pytest
from dumps import sql
from helpers import column, read

TEXTS = {
    "Orbit": "[[Vesper (planet)|Vesper]] and [[vesper_(planet)|''Vesper'']] have [[orbit]]s. <!--[[Orbit|no]]-->"
    "[[The evening star]] [[Vesper (planet)#Rings|its rings]] [[File:A.png|thumb|a [[Orbit|path]]]] [[fr:Orbite]]",
    "Vesper": "It has meanings:\n* [[Vesper (planet)]], in [[Orbit]]\n* ''[[Vesper (ship)]]''\n{{Disambiguation}}",
    "Vesper (planet)": "A planet.\n* [[Orbit]]",
}
XML = (
    "<mediawiki><siteinfo><dbname>starwiki</dbname><base>https://stars.example/w/Main_Page</base></siteinfo>"
    + "".join(
        f"<page><title>{title}</title><ns>0</ns><revision><text>{text.replace('<', '&lt;')}</text></revision></page>"
        for title, text in TEXTS.items()
    )
    + '<page><title>The evening star</title><ns>0</ns><redirect title="Vesper (planet)"/></page></mediawiki>'
)


def aliases(kb):
    return {tuple(row) for row in column(kb, "MATCH (a:Alias) RETURN [a.text, a.title, a.weight]")}


def details(kb):
    rows = column(kb, "MATCH (a:Article) RETURN [a.title, a.popularity, a.wikidata, a.disambiguation]")
    return {title: tuple(rest) for title, *rest in rows}


def test_an_xml_dump_gives_anchors_meanings_and_counts_of_links(kb, write):
    dump = write("a.xml", XML)
    for added in (True, False):
        assert bool(kb.load(dump).files[0].added) == added
        assert aliases(kb) == {
            ("Vesper", "Vesper (planet)", 2.5),
            ("Vesper", "Vesper (ship)", 0.5),
            ("The evening star", "Vesper (planet)", 1),
            ("Vesper (planet)", "Vesper (planet)", 1),
            ("Vesper (ship)", "Vesper (ship)", 1),
            ("orbits", "Orbit", 1),
            ("path", "Orbit", 1),
            ("Orbit", "Orbit", 2),
        }
    assert details(kb) == {"Orbit": (4, None, None), "Vesper": (None, None, True), "Vesper (planet)": (5, None, None)}
    assert column(kb, "MATCH (wiki:Wiki) RETURN wiki.url") == ["https://stars.example/w/"]
    kb.unload(*kb.loads()["load"])
    assert aliases(kb) == set()


def test_page_properties_tell_wikidata_ids_and_disambiguation_pages_in_any_language(kb, write):
    dump = XML.replace("starwiki", "simplewiki").replace("{{Disambiguation}}", "{{Täsmennyssivu}}")
    pages = sql("page", "page_id page_namespace page_title page_is_redirect", b"(1,0,'Orbit',0),(2,0,'Vesper',0)")
    values = b"(1,'wikibase_item','Q4130'),(2,'disambiguation',''),(1,'templatedata','\xff')"
    properties = sql("page_props", "pp_page pp_propname pp_value", values)
    assert kb.load(write("a.xml", dump), write("p.sql.gz", pages), write("q.sql.gz", properties)).failures == []
    assert [details(kb)[title] for title in ("Orbit", "Vesper")] == [(4, "Q4130", None), (None, None, True)]
    assert ("Vesper", "Vesper (ship)", 0.5) in aliases(kb)


def test_page_properties_overrule_a_template_and_one_bad_title_spoils_no_table(kb, write):
    pages = sql("page", "page_id page_namespace page_title page_is_redirect", b"(3,2,'\xff',0),(2,0,'Vesper',0)")
    properties = sql("page_props", "pp_page pp_propname pp_value", b"(2,'wikibase_item','Q7')")
    files = (
        write("a.xml", XML.replace("starwiki", "simplewiki")),
        write("p.sql.gz", pages),
        write("q.sql.gz", properties),
    )
    assert kb.load(*files).failures == []
    assert details(kb)["Vesper"] == (None, "Q7", None)


def test_cirrus_search_gives_what_it_has(kb, write):
    pages = [
        {"title": "Orbit", "incoming_links": 70, "wikibase_item": "Q4130", "source_text": "A [[Orbit|path]]."},
        {"title": "Vesper", "template": ["Template:Disambiguation"], "outgoing_link": ["Vesper_(ship)"]},
    ]
    kb.load(write("a.json", [line for page in pages for line in ({"index": {}}, page | {"namespace": 0})]))
    assert details(kb) == {"Orbit": (70, "Q4130", None), "Vesper": (None, None, True)}
    assert aliases(kb) == {("path", "Orbit", 1), ("Vesper", "Vesper (ship)", 0.5)}


def test_dbpedia_gives_what_it_has_also_in_a_later_load(kb, write):
    head = "@prefix dbr: <http://dbpedia.org/resource/> .\n@prefix dbo: <http://dbpedia.org/ontology/> .\n"
    kb.load(write("a.ttl", head + 'dbr:Orbit dbo:abstract "A path."@en . dbr:Vesper dbo:wikiPageWikiLink dbr:Orbit .'))
    same = "<http://www.w3.org/2002/07/owl#sameAs> <http://www.wikidata.org/entity/Q4130>, <http://example.org/Q1>"
    later = f'dbr:Orbit dbo:wikiPageWikiLinkText "path"@en ; {same} . dbr:Vesper dbo:wikiPageDisambiguates dbr:Orbit .'
    kb.load(write("b.ttl", head + later))
    assert details(kb) == {"Orbit": (1, "Q4130", None), "Vesper": (None, None, True)}
    assert aliases(kb) == {("path", "Orbit", 1), ("Vesper", "Orbit", 0.5)}
    assert column(kb, "MATCH (a:Article {title: 'Orbit'}) RETURN a.text") == ["A path."]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("aliases.tsv", "sax\tAlto_sax\t0.5\nhorn\tHorn\n"),
        ("Aliases.txt", "\ufeff\r\nsax \t Alto sax\t0,5\r\n\t\t\r\nhorn\tHorn\t1\r\n"),
        ("aliases.csv", 'Our names\n\nTitle;ALIAS;Probability\n"Alto sax";sax;0,5\nHorn;horn;\n'),
        ("aliases.tsv", '"sax"\t"Alto sax"\t"0.500"\n"horn"\t"Horn"\t"1.000"\n'),
        ("aliases.csv", "sax;Alto sax;0,5\n\nhorn;Horn;1\n"),
        ("names.jsonl", [{"alias": "sax", "title": "Alto sax", "count": 0.5}, {"alias": "horn", "title": "Horn"}]),
    ],
)
def test_a_table_of_aliases_is_read_however_it_was_saved(write, name, content):
    rows = [{"name": "sax", "title": "Alto sax", "weight": 0.5}, {"name": "horn", "title": "Horn", "weight": 1}]
    assert read(write(name, content)) == ({"aliases": rows}, [])


def test_bad_aliases_and_popularities_are_named_by_their_line(write):
    _, skipped = read(write("aliases.tsv", "a\tA\t1\nalone\nb\tB\tmany\nc\tC\t-1\nd\tD\t1\tmore\n"))
    assert [line for line, _ in skipped] == [2, 3, 4, 5]
    tables, _ = read(write("aliases.tsv", "a\tA\t1,200\nb\tB\t1.000\nc\tC\t2.5\n"))
    assert [row["weight"] for row in tables["aliases"]] == [1200, 1000, 2.5]
    assert "posts" in read(write("posts-by-alias.csv", "alias,time,text\nada,2025-03-03,hello\n"))[0]
    tables, skipped = read(write("articles.csv", 'title,categories,popularity\nA,X,"1,200"\nB,X,high\n'))
    assert [row["popularity"] for row in tables["details"]] == [1200]
    assert [row["title"] for row in tables["articles"]] == ["A", "B"]
    assert [line for line, _ in skipped] == [3]
