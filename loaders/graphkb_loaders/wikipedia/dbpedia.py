"""DBpedia's Turtle or N-Triples: categories of articles, broader categories, abstracts and redirects."""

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
_TABLES = {
    SUBJECT: "memberships",
    BROADER: "subcategories",
    COMMENT: "articles",
    ABSTRACT: "articles",
    "http://dbpedia.org/ontology/wikiPageRedirects": "redirects",
}
_SECOND = {"memberships": "category", "subcategories": "parent", "articles": "text", "redirects": "target"}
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
        for table, second in _SECOND.items():
            batch = checked(table, frame.filter(table=table).rename({"value": second}), wiki=wiki)
            yield replace(batch, irrelevant=frame["table"].null_count()) if table == "articles" else batch


def _triples(source: Source, language: str) -> Iterator[tuple[int, str | None, str | None, str | None, str | None]]:
    """The number of each triple, its table if it has one, its two values, and why it is bad."""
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
            errors, table = 0, _TABLES.get(triple.predicate.value)
            title, value = _title(str(getattr(triple.subject, "value", ""))), str(getattr(triple.object, "value", ""))
            if table == "articles":
                value = value[:LEAD_CHARS] if getattr(triple.object, "language", None) in (None, language) else ""
            else:
                value = _title(value)
                # Whatever the language calls a category stands before the colon.
                value = value if table == "redirects" else value.partition(":")[2]
                title = title.partition(":")[2] if table == "subcategories" else title
            yield (number, table, title, value, None) if title and value else (number, None, None, None, None)
    raise InputError(f"it stops being Turtle near triple {number - errors:,}")


def _title(iri: str) -> str:
    return unquote(iri.partition("dbpedia.org/resource/")[2]).replace("_", " ").strip()
