"""The part of DBpedia that lies below a topic set's anchors."""

import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any
from urllib.error import HTTPError

from rdflib import Graph, Literal, URIRef
from SPARQLWrapper import JSON, POST, SPARQLWrapper
from SPARQLWrapper.SPARQLExceptions import SPARQLWrapperException

from graphkb.core.downloads import BUSY, user_agent
from graphkb.core.errors import GraphkbError
from graphkb.core.progress import Reporter, counted
from graphkb.core.topic_sets import TopicSet
from graphkb_loaders.wikipedia.dbpedia import ABSTRACT, BROADER, COMMENT, SUBJECT
from graphkb_loaders.wikipedia.titles import category_iri

ENDPOINT = "https://dbpedia.org/sparql"
ARTICLES_A_CATEGORY = 20
_PAGE_ROWS = 5000
_IRIS_A_QUERY = 50
_PATIENCE = 4
# Sorted inside and paged outside: Virtuoso refuses ORDER BY with an offset past 10,000.
_QUERY = "SELECT ?key ?value WHERE {{ {{ SELECT ?key ?value WHERE {{ VALUES ?key {{ {keys} }} {pattern} }} ORDER BY ?key ?value }} }} OFFSET {offset} LIMIT {limit}"  # noqa: E501
_CHILDREN = f"?value <{BROADER}> ?key"
_ARTICLES = f"?value <{SUBJECT}> ?key"
_ABSTRACTS = f'?key <{COMMENT}>|<{ABSTRACT}> ?value FILTER(lang(?value) = "en")'


class _Incomplete(Exception):
    """The endpoint ran out of time, and sent whatever it had."""


def fetch_dbpedia(endpoint: str, topic_set: TopicSet, depth: int, target: Path, reporter: Reporter) -> Path:
    """Write the categories down to `depth`, and some articles of each with their abstracts, as N-Triples."""
    graph = Graph()
    wiki = {"name": "dbpedia", "language": "en"}
    level = sorted({category_iri(title) for topic in topic_set.topics for title in topic.anchors(wiki)})
    seen = set(level)
    for step in range(depth):
        links = list(_pairs(endpoint, _CHILDREN, level, reporter, f"Categories at step {step + 1}"))
        graph.addN((URIRef(child), URIRef(BROADER), URIRef(parent), graph) for parent, child in links)
        level = sorted({child for _, child in links} - seen)
        seen.update(level)
    members: dict[str, list[str]] = defaultdict(list)
    for category, article in _pairs(endpoint, _ARTICLES, sorted(seen), reporter, "Articles"):
        if len(members[category]) < ARTICLES_A_CATEGORY:
            members[category].append(article)
            graph.add((URIRef(article), URIRef(SUBJECT), URIRef(category)))
    articles = sorted({article for some in members.values() for article in some})
    texts = dict(_pairs(endpoint, _ABSTRACTS, articles, reporter, "Abstracts"))
    for article, text in texts.items():
        graph.add((URIRef(article), URIRef(COMMENT), Literal(text, lang="en")))
    if not len(graph):
        raise GraphkbError(f"{endpoint} has nothing below the anchors of {topic_set.name}")
    advice = " Articles without text explain no topic; `fetch simplewiki --replace-wiki` gets a wiki that has it."
    reporter.note(
        f"{len(texts):,} of {counted(len(articles), 'article')} have a text."
        + advice * (2 * len(texts) <= len(articles))
    )
    graph.serialize(target, format="nt", encoding="utf-8")
    return target


def _pairs(
    endpoint: str, pattern: str, keys: Sequence[str], reporter: Reporter, what: str
) -> Iterator[tuple[str, str]]:
    # These would end the IRI early in a query. No real title has them unescaped.
    unsafe = set('<>"{}|^`\\ \n\r\t')
    keys = [key for key in keys if unsafe.isdisjoint(key)]
    with reporter.task(f"DBpedia: {what}", len(keys)) as advance:
        for start in range(0, len(keys), _IRIS_A_QUERY):
            some = keys[start : start + _IRIS_A_QUERY]
            pairs = _all_pages(endpoint, pattern, some)
            yield from (pair for pair in pairs if pattern == _ABSTRACTS or unsafe.isdisjoint(pair[1]))
            advance(len(some))


def _all_pages(endpoint: str, pattern: str, keys: Sequence[str]) -> list[tuple[str, str]]:
    """Pages on until one is empty, since an endpoint may cap its answers at any length without a word."""
    pairs: list[tuple[str, str]] = []
    values = " ".join(f"<{key}>" for key in keys)
    try:
        while rows := _ask(endpoint, _QUERY.format(keys=values, pattern=pattern, offset=len(pairs), limit=_PAGE_ROWS)):
            page = [(row["key"]["value"], row["value"]["value"]) for row in rows]
            if pairs[: len(page)] == page and len(set(page)) > 1:
                raise GraphkbError(f"{endpoint} ignores OFFSET, so its answers cannot be read whole")
            pairs += page
    except _Incomplete:
        if len(keys) == 1:
            raise GraphkbError(f"{endpoint} keeps running out of time on {keys[0]}; try again later") from None
        half = len(keys) // 2
        return _all_pages(endpoint, pattern, keys[:half]) + _all_pages(endpoint, pattern, keys[half:])
    return pairs


def _ask(endpoint: str, query: str, patience: int = _PATIENCE) -> list[dict[str, Any]]:
    try:
        client = SPARQLWrapper(endpoint, returnFormat=JSON, agent=user_agent())
        client.setMethod(POST)
        client.setTimeout(150)
        client.setQuery(query)
        result = client.query()
        if result.response.status == 206 or result.info().get("x-sql-state"):
            raise _Incomplete
        answer: Any = result.convert()
        return list(answer["results"]["bindings"])
    except (OSError, SPARQLWrapperException, ValueError, TypeError, KeyError) as error:
        if isinstance(error, HTTPError) and error.code in BUSY and patience:
            wait = error.headers.get("Retry-After", "")
            time.sleep(min(int(wait), 120) if wait.isdigit() else 2 ** (_PATIENCE - patience))
            return _ask(endpoint, query, patience - 1)
        raise GraphkbError(f"{endpoint} gave no answer to a SPARQL query ({str(error)[:200]})") from error
