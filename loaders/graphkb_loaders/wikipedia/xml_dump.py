"""MediaWiki's XML export, such as `simplewiki-latest-pages-articles.xml.bz2`."""

import re
from collections.abc import Iterator
from dataclasses import replace
from xml.etree import ElementTree

from graphkb_loaders.base import InputError, Options
from graphkb_loaders.batches import Batch
from graphkb_loaders.sources import Source
from graphkb_loaders.wikipedia import wikitext
from graphkb_loaders.wikipedia.pages import ARTICLE, CATEGORY, LEAD_CHARS, Page, page_batches
from graphkb_loaders.wikipedia.titles import dump_date, wiki_named


def detect(source: Source) -> bool:
    """Say whether this is MediaWiki's XML."""
    return bool(re.match(r"\s*(<\?xml[^>]*>\s*)?<mediawiki[\s>]", source.head))


def read(source: Source, options: Options) -> Iterator[Batch]:
    """Yield the articles, categories, redirects and links."""
    name = re.search(r"<dbname>(\w+)</dbname>", source.head)
    namespaces = {int(key): name for key, name in re.findall(r'<namespace key="(-?\d+)"[^>/]*>([^<]+)<', source.head)}
    wiki = wiki_named(name[1] if name else source.path.name.partition("-")[0], dump_date(source.path.name))
    if base := re.search(r"<base>(https?://[\w.:-]+/(?:[\w.-]+/)*)[^/<?]*</base>", source.head):
        wiki = replace(wiki, url=base[1])
    return page_batches(_pages(source, wikitext.Wikitext(namespaces)), wiki)


def _pages(source: Source, markup: wikitext.Wikitext) -> Iterator[Page]:
    number, text = 0, ""
    with source.binary() as stream:
        events = ElementTree.iterparse(stream, ("start", "end"))
        try:
            _, root = next(events)
            prefix = root.tag.removesuffix("mediawiki")
            page_tag, revision_tag = prefix + "page", prefix + "revision"
            for event, element in events:
                if event == "end" and element.tag == revision_tag:
                    # Of a full history, the last revision counts.
                    text = element.findtext(prefix + "text") or ""
                    element.clear()
                elif event == "end" and element.tag == page_tag:
                    number += 1
                    yield _page(number, element, prefix, text, markup)
                    text = ""
                    root.clear()
        except ElementTree.ParseError as error:
            raise InputError(f"the XML breaks off after page {number:,}: {error}") from error


def _page(number: int, element: ElementTree.Element, prefix: str, text: str, markup: wikitext.Wikitext) -> Page:
    namespace, title = element.findtext(prefix + "ns") or "", element.findtext(prefix + "title") or ""
    if not re.fullmatch(r"-?\d+", namespace.strip()):
        return Page(number, problem="a page without a namespace")
    page = Page(number, int(namespace), title)
    if page.namespace not in (ARTICLE, CATEGORY):
        return page
    if (redirect := element.find(prefix + "redirect")) is not None:
        page.redirect = redirect.get("title", "")
    if page.namespace == CATEGORY:
        page.title = title.partition(":")[2]
        page.redirect = page.redirect.partition(":")[2] if page.redirect else wikitext.soft_redirect(text)
        page.hidden = wikitext.is_hidden(text)
    if page.redirect is None:
        page.categories = markup.categories(text)
        if page.namespace == ARTICLE:
            page.text, page.disambiguation = markup.opening(text, LEAD_CHARS), wikitext.is_disambiguation(text)
            page.anchors, page.listed = markup.anchors(text), markup.listed(text)
    return page
