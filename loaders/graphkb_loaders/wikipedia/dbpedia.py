"""DBpedia's Turtle or N-Triples: categories, abstracts, redirects, links between pages, and Wikidata's ids."""

import re
from collections.abc import Iterator
from dataclasses import replace
from urllib.parse import unquote

import polars as pl

from graphkb_loaders.base import InputError, Options
from graphkb_loaders.batches import Batch, Wiki, checked
from graphkb_loaders.chunks import in_chunks
from graphkb_loaders.sources import Source
from graphkb_loaders.wikipedia.pages import LEAD_CHARS

SUBJECT = "http://purl.org/dc/terms/subject"
BROADER = "http://www.w3.org/2004/02/skos/core#broader"
COMMENT = "http://www.w3.org/2000/01/rdf-schema#comment"
ABSTRACT = "http://dbpedia.org/ontology/abstract"
REDIRECT = "http://dbpedia.org/ontology/wikiPageRedirects"
_MEANINGS = {
    SUBJECT: "memberships",
    BROADER: "subcategories",
    COMMENT: "articles",
    ABSTRACT: "articles",
    REDIRECT: "redirects",
    "http://dbpedia.org/ontology/wikiPageDisambiguates": "listed",
    "http://dbpedia.org/ontology/wikiPageWikiLink": "links",
    "http://dbpedia.org/ontology/wikiPageWikiLinkText": "aliases",
    "http://www.w3.org/2002/07/owl#sameAs": "wikidata",
}
_VALUE = pl.col("value")
# For each meaning of a triple, the tables that it goes to and their further columns.
_TABLES = [
    ("memberships", "memberships", {"category": _VALUE}),
    ("subcategories", "subcategories", {"parent": _VALUE}),
    ("articles", "articles", {"text": _VALUE}),
    ("redirects", "redirects", {"target": _VALUE}),
    ("listed", "listed", {"target": _VALUE}),
    ("listed", "details", {"disambiguation": pl.lit(True)}),
    ("links", "anchors", {"title": _VALUE, "weight": pl.lit(1.0)}),
    ("aliases", "aliases", {"name": _VALUE, "weight": pl.lit(1.0)}),
    ("wikidata", "details", {"wikidata": _VALUE}),
]
_RESOURCE = re.compile(r"^(?:@?prefix\s+\w*:\s*)?<https?://(?:([a-z-]+)\.)?dbpedia\.org/resource/", re.M | re.I)
_MOST_ERRORS_IN_A_ROW = 1000


def detect(source: Source) -> bool:
    """Say whether these are triples about DBpedia's resources."""
    return source.head.lstrip().lower().startswith(("<", "#", "@", "prefix")) and bool(
        _RESOURCE.search(source.head[:20_000])
    )


def read(source: Source, options: Options) -> Iterator[Batch]:
    """Yield the articles, categories and links."""
    language = _RESOURCE.findall(source.head)[0] or "en"
    wiki = Wiki("dbpedia" if language == "en" else f"dbpedia-{language}", None, language)
    for triples in in_chunks(_triples(source, language), 100_000):
        frame = pl.DataFrame(
            triples, schema=["line", "table", "title", "value", "problem"], orient="row", infer_schema_length=None
        )
        frame = frame.cast(dict.fromkeys(["table", "title", "value", "problem"], pl.String))
        for meaning, table, columns in _TABLES:
            batch = checked(table, frame.filter(table=meaning).with_columns(**columns), wiki=wiki)
            irrelevant = frame["table"].null_count() if table == "articles" else 0
            yield replace(batch, irrelevant=irrelevant, counted=(meaning, table) != ("listed", "details"))


def _triples(source: Source, language: str) -> Iterator[tuple[int, str | None, str | None, str | None, str | None]]:
    """The number of each triple, its meaning if it is of use, its two values, and why it is bad."""
    import pyoxigraph

    with source.binary() as stream:
        parser = pyoxigraph.parse(stream, pyoxigraph.RdfFormat.TURTLE, lenient=True)
        number = errors = 0
        while errors < _MOST_ERRORS_IN_A_ROW:
            number += 1
            try:
                triple = next(parser)
            except StopIteration:
                return
            except SyntaxError as error:
                errors += 1
                yield error.lineno or number, "articles", None, None, f"not valid Turtle ({error.msg[:80]})"
                continue
            errors, table = 0, _MEANINGS.get(triple.predicate.value)
            title, value = _title(str(getattr(triple.subject, "value", ""))), str(getattr(triple.object, "value", ""))
            if table in ("articles", "aliases"):
                value = value[:LEAD_CHARS] if getattr(triple.object, "language", None) in (None, language) else ""
            elif table == "wikidata":
                value = "".join(re.findall(r"wikidata\.(?:dbpedia\.)?org/\w+/(Q\d+)$", value))
            else:
                value = _title(value)
                # Whatever the language calls a category stands before the colon.
                value = value.partition(":")[2] if table in ("memberships", "subcategories") else value
                title = title.partition(":")[2] if table == "subcategories" else title
            yield (number, table, title, value, None) if title and value else (number, None, None, None, None)
    raise InputError(f"it stops being Turtle near triple {number - errors:,}")


def _title(iri: str) -> str:
    return unquote(iri.partition("dbpedia.org/resource/")[2]).replace("_", " ").strip()
