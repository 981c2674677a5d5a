"""Crawled pages in a WARC file, such as Common Crawl's CC-NEWS."""

import re
from collections.abc import Iterator
from email.message import Message
from typing import Any
from urllib.parse import urlsplit

from selectolax.lexbor import LexborHTMLParser

from graphkb_loaders.base import MAX_RECORD_CHARS, InputError, Options
from graphkb_loaders.batches import Batch
from graphkb_loaders.batching import Record, batches_from
from graphkb_loaders.sources import Source

_PUBLISHED = (
    'meta[property="article:published_time"], meta[itemprop="datePublished"], meta[name="pubdate"], meta[name="date"], '
    "article time[datetime]"
)


def detect(source: Source) -> bool:
    """Say whether this is a web archive."""
    return source.head.startswith("WARC/")


def read(source: Source, options: Options) -> Iterator[Batch]:
    """Yield the archived pages as news."""
    return batches_from("news", _responses(source), _convert, options)


def _responses(source: Source) -> Iterator[tuple[int, Any]]:
    from warcio.archiveiterator import ArchiveIterator
    from warcio.exceptions import ArchiveLoadFailed

    number = 0
    with source.binary() as stream:
        try:
            for number, record in enumerate(ArchiveIterator(stream), 1):
                http = record.http_headers
                if record.rec_type == "response" and http and http.get_statuscode() == "200":
                    # Not `content_stream`: the bodies are decoded already, although old headers still claim otherwise.
                    body = record.raw_stream.read(MAX_RECORD_CHARS)
                    if len(body) < min(record.payload_length, MAX_RECORD_CHARS):
                        raise InputError(f"the file breaks off in record {number:,}")
                    yield number, (record.rec_headers, http.get_header("Content-Type") or "text/html", body)
        except (ArchiveLoadFailed, AttributeError, ValueError, EOFError) as error:
            raise InputError(f"the WARC is malformed after record {number:,}") from error


def _convert(response: Any) -> Iterator[Record]:
    warc, content_type, body = response
    header = Message()
    header["Content-Type"] = content_type
    if "html" not in header.get_content_type():
        return
    charset = header.get_content_charset()
    try:
        page = LexborHTMLParser(body.decode(charset, "replace")) if charset else LexborHTMLParser(body, encoding=True)
    except LookupError as error:
        raise ValueError from error
    dates = [node.attributes.get("content") or node.attributes.get("datetime") for node in page.css(_PUBLISHED)]
    dates += re.findall(r'"datePublished"\s*:\s*"([^"]+)"', " ".join(node.text() for node in page.css("script")))
    title = page.css_first("h1") or page.css_first("title")
    heading = " ".join(title.text().split()) if title else None
    page.strip_tags(["script", "style", "nav", "header", "footer", "aside", "form", "figure"])
    paragraphs = (
        " ".join(node.text().split()) for node in page.css("article p") or page.css("main p") or page.css("p")
    )
    url = warc.get_header("WARC-Target-URI")
    yield (
        "news",
        {
            "title": heading or None,
            "text": "\n\n".join(filter(None, paragraphs)) or None,
            "url": url,
            "source": urlsplit(url).hostname,
            # WARC-Date is when the page was crawled.
            "time": next(
                (date for date in dates if date and re.match(r"\d{4}-\d\d-\d\d", date)), warc.get_header("WARC-Date")
            ),
        },
    )
