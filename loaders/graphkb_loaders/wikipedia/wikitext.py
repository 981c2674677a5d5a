"""The little that graphkb needs of wikitext: a page's categories and links, and its opening as plain text.

A full parser takes hours over a large wiki, and expands no template either.
"""

import html
import re

_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)|<nowiki>.*?(?:</nowiki>|\Z)", re.S)
_REFERENCE = re.compile(
    r"<(ref|math|gallery|timeline|score|syntaxhighlight)\b[^<>]*?(?:/>|>.*?(?:</\1>|\Z))", re.S | re.I
)
_BRACE = re.compile(r"(\{\{|^[ :]*\{\|)|\}\}|^ *\|\}(?!\})", re.M)
_INNER_LINK = re.compile(r"\[\[([^\[\]]*)\]\]")
_OUTER_LINK = re.compile(r"\[(?:https?:)?//[^\s\[\]]*\s*([^\[\]]*)\]")
_MARKUP = re.compile(r"''+|</?[A-Za-z][^<>]*>|__[A-Z]+__|^=+[^\n]*=\s*$|^[*#:;]+|\([\s,;]*\)", re.M)
_HIDDEN = re.compile(r"__HIDDENCAT__|\{\{\s*(hidden ?cat(egory)?|tracking category)\s*[|}]", re.I)
_SOFT_REDIRECT = re.compile(
    r"\{\{\s*(?:category[ _]redirect|cat[ _]?redirect)\s*\|\s*(?:1=)?:?(?:category:)?([^|{}]+)", re.I
)
_LINK = re.compile(r"\[\[ *([^\[\]|{}<>#\n]{1,255})(#[^\[\]|]*)?(?:\|([^\[\]{}<>\n]*))?\]\]([a-zà-öø-ÿа-я]*)")
_LISTED = re.compile(r"^[*#][^\[\n]{0,40}\[\[ *([^\[\]|{}<>#\n]{1,255})[|\]]", re.M)
_PREFIXED = re.compile(r"[^:]*:\S")
"""Files, categories and other languages have a prefix; in a title such as "Alien: Covenant", a space follows it."""
_DISAMBIGUATION = re.compile(
    r"__DISAMBIG__|\{\{\s*(?:[\w ]*disambiguation|disambig|disamb|dab|hndis|geodis|begriffsklärung|homonymie"
    r"|desambiguación|desambiguação|disambigua|dp|ujednoznacznienie|неоднозначность|aimai)\s*[|}]",
    re.I,
)
_MOST_NAME_CHARS = 100
_OPENING_CHARS = 20_000


class Wikitext:
    """The markup of one wiki, which has its own word for a category."""

    def __init__(self, category_namespace: str) -> None:
        """Every wiki accepts the English `Category:` beside its own name for it."""
        names = "|".join(re.escape(name).replace(r"\ ", "[ _]") for name in {"Category", category_namespace})
        self._category = re.compile(rf"\[\[\s*(?:{names})\s*:([^\[\]|{{}}\n#]+)(?:\|[^\[\]]*)?\]\]", re.I)

    def categories(self, text: str) -> list[str]:
        """Return the categories that a page's text puts it in."""
        return [capitalised(name) for name in self._category.findall(_COMMENT.sub("", text)) if name.strip()]


def capitalised(title: str) -> str:
    """Return a link's target as MediaWiki spells the title."""
    title = html.unescape(title).strip(" _\u200e\u200f")
    return title[:1].upper() + title[1:]


def is_hidden(text: str) -> bool:
    """Say whether a category's page marks it as hidden."""
    return bool(_HIDDEN.search(_COMMENT.sub("", text)))


def is_disambiguation(text: str) -> bool:
    """Say whether a page has one of the usual marks of a disambiguation page. Only `page_props` knows them all."""
    return bool(_DISAMBIGUATION.search(text))


def anchors(text: str) -> list[tuple[str | None, str]]:
    """Return the text and the target of each link to an article. A link to a section names something else."""
    found = []
    for target, section, label, ending in _LINK.findall(_COMMENT.sub("", text)):
        if ":" not in target or not _PREFIXED.match(target):
            name = html.unescape((label or target).replace("''", "") + ending).strip("' ")
            found.append((name if not section and 0 < len(name) <= _MOST_NAME_CHARS else None, capitalised(target)))
    return found


def listed(text: str) -> list[str]:
    """Return the article that each line of a short page's lists starts with."""
    targets = _LISTED.findall(text) if len(text) < _OPENING_CHARS else []
    return [capitalised(target) for target in targets if not _PREFIXED.match(target)]


def soft_redirect(text: str) -> str | None:
    """Return the category that this one's page points to, if it is only a pointer."""
    found = _SOFT_REDIRECT.search(text)
    return capitalised(found[1]) if found else None


def opening(text: str, chars: int) -> str:
    """About the first `chars` characters of prose."""
    text = _without_braces(_REFERENCE.sub("", _COMMENT.sub("", text[:_OPENING_CHARS])))[: 2 * chars]
    # Twice, since a picture's caption may hold links.
    text = _INNER_LINK.sub(_link_text, _INNER_LINK.sub(_link_text, text))
    return " ".join(html.unescape(_MARKUP.sub("", _OUTER_LINK.sub(r"\1", text))).split())[:chars]


def _without_braces(text: str) -> str:
    """Drop templates and tables, however they nest."""
    kept, depth, start = [], 0, 0
    for brace in _BRACE.finditer(text):
        if depth == 0:
            kept.append(text[start : brace.start()])
        depth = depth + 1 if brace[1] else max(depth - 1, 0)
        start = brace.end()
    return "".join(kept) + (text[start:] if depth == 0 else "")


def _link_text(link: re.Match[str]) -> str:
    target, _, label = link[1].partition("|")
    return "" if _PREFIXED.match(target) and not target.startswith(":") else label or target
