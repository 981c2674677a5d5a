"""One invented wiki in every kind of dump."""

import gzip

from helpers import column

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

TURTLE = """@prefix dbr: <http://dbpedia.org/resource/> .
@prefix dbc: <http://dbpedia.org/resource/Category:> .
<http://dbpedia.org/resource/Sax_(d'alto)> <http://purl.org/dc/terms/subject> dbc:Jazz ;
    <http://www.w3.org/2000/01/rdf-schema#comment> "The sax is in jazz."@en, "Il sax."@it .
dbr:Sax <http://dbpedia.org/ontology/wikiPageRedirects> <http://dbpedia.org/resource/Sax_(d'alto)> .
dbc:Jazz <http://www.w3.org/2004/02/skos/core#broader> dbc:Music, dbc:Tidy_up .
"""


def links(kb):
    return set(column(kb, "MATCH (a)-[:IN_CATEGORY|SUBCATEGORY_OF]->(b) RETURN a.title + ' > ' + b.title"))
