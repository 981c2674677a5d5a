"""Templates and tables in wikitext. Nearly all are dropped, and a few hold the words of their sentence."""

import re

_BRACE = re.compile(r"(\{\{|^[ :]*\{\|)|\}\}|^ *\|\}(?!\})", re.M)
_SHOWN = re.compile(
    r"\{\{\s*(?:(?:nihongo|nowrap|nobr|lang-[\w-]+|small|w|ill|abbr)|(?:lang|langx|transl\w*)\s*\|[\w -]*)\s*"
    r"\|(?:1=)?((?:[^{}|\[\]=]|\[\[[^\[\]{}]*\]\]){1,300})(?:\|[^{}]{0,300})?\}\}",
    re.I,
)
_MEASURE = re.compile(
    r"\{\{\s*(?:convert|cvt)\s*\|([^{}|]{1,30})\|(?:\s*(to|-|and)\s*\|([^{}|]{1,30})\|)?([^{}|]{1,30})[^{}]{0,200}\}\}",
    re.I,
)


def without_templates(text: str) -> str:
    """Keep what the templates of prose show, and drop all others and the tables, however they nest."""
    text = _MEASURE.sub(lambda found: " ".join(filter(None, found.groups())), text)
    # Twice, since one may hold another.
    text = _SHOWN.sub(r"\1", _SHOWN.sub(r"\1", text))
    kept, depth, start = [], 0, 0
    for brace in _BRACE.finditer(text):
        if depth == 0:
            kept.append(text[start : brace.start()])
        depth = depth + 1 if brace[1] else max(depth - 1, 0)
        start = brace.end()
    return "".join(kept) + (text[start:] if depth == 0 else "")
