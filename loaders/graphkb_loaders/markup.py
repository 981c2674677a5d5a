"""HTML to plain text."""

import re
from collections.abc import Callable

from selectolax.lexbor import LexborHTMLParser, LexborNode


def html_to_text(markup: str, link_text: Callable[[LexborNode], str | None] = lambda _: None) -> str:
    """Paragraphs are set apart by a blank line, and <br> is a line break. `link_text` may give a link's replacement."""
    tree = LexborHTMLParser(markup)
    tree.strip_tags(["script", "style"])
    for link in tree.css("a"):
        if (text := link_text(link)) is not None:
            link.replace_with(text)
    for node in tree.css("br"):
        node.replace_with("\n")
    for node in tree.css("p, div, li, blockquote, h1, h2, h3, h4, tr"):
        node.insert_after("\n\n")
    return re.sub(r"[ \t]*\n\s*\n\s*", "\n\n", tree.body.text() if tree.body else "").strip()
