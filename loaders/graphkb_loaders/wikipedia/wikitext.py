"""The little that graphkb needs of wikitext: a page's categories and links, and its opening as plain text.

A full parser takes hours over a large wiki, and expands no template either.
"""

import html
import re
from collections.abc import Mapping

from graphkb_loaders.wikipedia.templates import without_templates

_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)|<nowiki>.*?(?:</nowiki>|\Z)", re.S)
_REFERENCE = re.compile(
    r"<(ref|math|gallery|imagemap|timeline|score|syntaxhighlight)\b[^<>]*?(?:/>|>.*?(?:</\1>|\Z))", re.S | re.I
)
_INNER_LINK = re.compile(r"\[\[([^\[\]]*)\]\]")
_OUTER_LINK = re.compile(r"\[(?:https?:)?//[^\s\[\]]*\s*([^\[\]]*)\]")
_MARKUP = re.compile(r"''+|</?[A-Za-z][^<>]*>|__[A-Z]+__|^=+[^\n]*=\s*$|^[*#:;]+|\([\s,;]*\)", re.M)
_HIDDEN = re.compile(r"__HIDDENCAT__|\{\{\s*(hidden ?cat(egory)?|tracking category)\s*[|}]", re.I)
_SOFT_REDIRECT = re.compile(
    r"\{\{\s*(?:category[ _]redirect|cat[ _]?redirect)\s*\|\s*(?:1=)?:?(?:category:)?([^|{}]+)", re.I
)
_LINK = re.compile(r"\[\[ *([^\[\]|{}<>#\n]{1,255})(#[^\[\]|]*)?(?:\|([^\[\]{}<>\n]*))?\]\]([a-zà-öø-ÿа-я]*)")
_LISTED = re.compile(r"^[*#][^\[\n]{0,40}\[\[ *([^\[\]|{}<>#\n]{1,255})[|\]]", re.M)
_LANGUAGE = re.compile(r" *(?:[a-z]{2,3}(?:-[a-z-]+)?|simple) *:")
"""Another language's wiki. In a title such as "Re:Zero", the part before the colon has a capital."""
_OTHER_PLACES = (
    "w wikipedia wp wikt wiktionary s wikisource q wikiquote b wikibooks n wikinews v wikiversity voy wikivoyage c "
    "commons d wikidata m meta mw species wikispecies doi talk user template help portal module draft "
    "special media project"
)
"""The sister projects, and the namespaces by their English names."""
_PICTURE = re.compile(r"[^:]+:.*\.(?:jpe?g|png|svg|gif|tiff?|webp|webm|og[gv]|pdf) *", re.I)
_APPENDIX = re.compile(r"^=+ *(?:references|related pages|other websites|see also|external links) *=+ *$", re.I | re.M)
_FILES, _CATEGORIES = 6, 14
_DISAMBIGUATION = re.compile(
    r"__DISAMBIG__|\{\{\s*(?:(?!italic)[\w ]*disambiguation|disambig|disamb|dab|hndis|geodis|begriffsklärung|homonymie"
    r"|desambiguación|desambiguação|disambigua|dp|ujednoznacznienie|неоднозначность|aimai)\s*[|}]",
    re.I,
)
_MOST_NAME_CHARS = 100
_OPENING_CHARS = 20_000


class Wikitext:
    """The markup of one wiki, which has its own names for its namespaces."""

    def __init__(self, namespaces: Mapping[int, str]) -> None:
        """Every wiki accepts the English names beside its own."""
        categories = {"Category", namespaces.get(_CATEGORIES, "Category")}
        names = "|".join(re.escape(name).replace(r"\ ", "[ _]") for name in categories)
        self._category = re.compile(rf"\[\[\s*(?:{names})\s*:([^\[\]|{{}}\n#]+)(?:\|[^\[\]]*)?\]\]", re.I)
        self._unseen = {name.lower() for name in (*categories, "File", "Image", namespaces.get(_FILES, "File"))}
        self._elsewhere = self._unseen | {name.lower() for name in namespaces.values()} | set(_OTHER_PLACES.split())

    def categories(self, text: str) -> list[str]:
        """Return the categories that a page's text puts it in."""
        return [capitalised(name) for name in self._category.findall(_COMMENT.sub("", text)) if name.strip()]

    def anchors(self, text: str) -> list[tuple[str | None, str]]:
        """Return the text and the target of each link to an article. A link to a section names something else."""
        found = []
        for target, section, label, ending in _LINK.findall(_COMMENT.sub("", text)):
            if ":" not in target or self._is_article(target):
                name = html.unescape((label or target).replace("''", "") + ending).strip("' ")
                found.append((name if not section and 0 < len(name) <= _MOST_NAME_CHARS else None, capitalised(target)))
        return found

    def listed(self, text: str) -> list[str]:
        """Return the article that each line of a short page's lists starts with."""
        targets = _LISTED.findall(text) if len(text) < _OPENING_CHARS else []
        return [capitalised(target) for target in targets if self._is_article(target)]

    def opening(self, text: str, chars: int) -> str:
        """About the first `chars` characters of prose."""
        text = _APPENDIX.split(_COMMENT.sub("", text[:_OPENING_CHARS]), maxsplit=1)[0]
        text = without_templates(_REFERENCE.sub("", text))[: 2 * chars]
        # Twice, since a picture's caption may hold links.
        text = _INNER_LINK.sub(self._link_text, _INNER_LINK.sub(self._link_text, text))
        return " ".join(html.unescape(_MARKUP.sub("", _OUTER_LINK.sub(r"\1", text))).split())[:chars]

    def _is_article(self, target: str) -> bool:
        elsewhere = target.startswith(":") or _prefix(target) in self._elsewhere
        return not (elsewhere or _LANGUAGE.match(target) or _PICTURE.fullmatch(target))

    def _link_text(self, link: re.Match[str]) -> str:
        target, _, label = link[1].partition("|")
        # A wiki may have further names for its files, so their endings tell too.
        unseen = (
            _prefix(target) in self._unseen or _PICTURE.fullmatch(target) or (_LANGUAGE.match(target) and not label)
        )
        return "" if unseen else label or (target if self._is_article(target) else target.rpartition(":")[2])


def _prefix(target: str) -> str | None:
    prefix, colon, _ = target.partition(":")
    return prefix.replace("_", " ").strip().lower() if colon else None


def capitalised(title: str) -> str:
    """Return a link's target as MediaWiki spells the title."""
    title = html.unescape(title).strip(" _\u200e\u200f")
    return title[:1].upper() + title[1:]


def is_hidden(text: str) -> bool:
    """Say whether a category's page marks it as hidden."""
    return bool(_HIDDEN.search(_COMMENT.sub("", text)))


def is_disambiguation(text: str) -> bool:
    """Say whether a page has one of the usual marks of a disambiguation page. Only `page_props` knows them all."""
    return bool(_DISAMBIGUATION.search(_COMMENT.sub("", text)))


def soft_redirect(text: str) -> str | None:
    """Return the category that this one's page points to, if it is only a pointer."""
    found = _SOFT_REDIRECT.search(text)
    return capitalised(found[1]) if found else None
