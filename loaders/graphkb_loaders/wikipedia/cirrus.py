"""CirrusSearch dumps: lines that alternate between an indexing action and a page in plain text."""

import re
from collections.abc import Iterator

from graphkb_loaders.base import Options
from graphkb_loaders.batches import Batch
from graphkb_loaders.json_stream import Unreadable, objects, whole_text
from graphkb_loaders.sources import Source
from graphkb_loaders.wikipedia import wikitext
from graphkb_loaders.wikipedia.pages import ARTICLE, LEAD_CHARS, Page, page_batches
from graphkb_loaders.wikipedia.titles import dump_date, wiki_named

_MARKUP = wikitext.Wikitext({})


def detect(source: Source) -> bool:
    """Say whether this is a CirrusSearch dump."""
    return bool(re.match(r'\s*\{\s*"index"\s*:\s*\{', source.head))


def read(source: Source, options: Options) -> Iterator[Batch]:
    """Yield the articles, categories and links."""
    stated = re.search(r'"wiki"\s*:\s*"(\w+)"', source.head) or re.match(r"(\w+?wiki)", source.path.name)
    return page_batches(
        _pages(source), wiki_named(stated[1] if stated else source.folders[-1], dump_date(source.path.name))
    )


def _pages(source: Source) -> Iterator[Page]:
    for number, record in objects(source):
        if not isinstance(record, dict):
            yield Page(number, problem=str(record) if isinstance(record, Unreadable) else "not a JSON object")
        elif "index" not in record and record.get("page_type") != "redirect":
            try:
                markup = record.get("source_text") or ""
                namespace, templates = int(record["namespace"]), record.get("template") or []
                ambiguous = wikitext.is_disambiguation(markup) or "Template:Disambiguation" in templates
                links = record.get("incoming_links")
                yield Page(
                    number,
                    namespace,
                    whole_text(record["title"]),
                    whole_text((record.get("text") or record.get("opening_text") or "")[:LEAD_CHARS]),
                    [whole_text(name) for name in record.get("category") or []],
                    hidden=wikitext.is_hidden(markup) or "Template:Hidden category" in templates,
                    redirect=None if namespace == ARTICLE else wikitext.soft_redirect(markup),
                    anchors=_MARKUP.anchors(whole_text(markup)),
                    listed=_MARKUP.listed(whole_text(markup))
                    if markup
                    else [whole_text(link) for link in record.get("outgoing_link") or [] if ambiguous],
                    disambiguation=ambiguous,
                    popularity=None if links is None else int(links),
                    wikidata=whole_text(record.get("wikibase_item") or "") or None,
                    redirects=[
                        whole_text(each["title"])
                        for each in record.get("redirect") or []
                        if int(each["namespace"]) == ARTICLE
                    ],
                )
            except (KeyError, TypeError, ValueError) as error:
                yield Page(number, problem=f"not a page ({error})")
