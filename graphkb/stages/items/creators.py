"""Looking a creator up as a name of its kind, so that a band is never taken for the town that it is named after."""

import re

import polars as pl

from graphkb.stages.links.lexicon import Lexicon, short_title
from graphkb.store.items import CHANNEL, SERIES, SONG
from graphkb.text.kinds import ORGANISATION, OTHER, PERSON, article_kind, definition, head_kind, up_to_head
from graphkb.text.phrases import phrase_key

_WORDS = {
    SONG: r"(?<!\ba )(?:super)?group|band|duo|trio|music(?:al)? (?:act|project|artist)|singer|rapper|musician|dj"
    r"|composer|(?:record|music) producer|recording artist|orchestra|guitarist|pianist"
    r"|songwriter|saxophonist|trumpeter|violinist|vocalist|soprano|tenor|entertainer",
    SERIES: r"series|miniseries|sitcom|(?:television|tv|game|talk|reality) (?:show|program|programme|drama)|anime",
}
_OF_KIND = {kind: re.compile(rf"\b(?:{words})s?\b", re.I) for kind, words in _WORDS.items()}
_OF_MUSIC = re.compile(
    r"\b(?:music|band|sing|song|album|rock|pop|rap|hop|jazz|metal|punk|electron|dance|r&b|folk)", re.I
)
_ARTISTS_CHANNEL = r"VEVO$| - Topic$"
_KEY = pl.col("key")


def articles_of(lexicon: Lexicon, creators: pl.DataFrame) -> dict[tuple[str, str], str]:
    """Return the title for each `creator` and `kind` that the wiki has.

    The name must be the article's own, or a redirect's. Anyone may call a channel anything, so the article of one
    must also be well known, and be about a person or an organisation.
    """
    name = pl.col("creator")
    wanted = pl.when(name.str.contains(_ARTISTS_CHANNEL)).then(pl.lit(SONG)).otherwise("kind")
    asked = creators.select("creator", "kind", wanted=wanted, key=phrase_key(name.str.replace(_ARTISTS_CHANNEL, "")))
    asked = pl.concat([asked, asked.with_columns(key=_KEY.str.strip_prefix("the"))]).unique().filter(_KEY != "")
    senses = lexicon.senses(asked["key"])
    own = phrase_key(short_title(pl.col("title")))
    senses = senses.with_columns(own=(own == _KEY) | (own == "the" + _KEY))
    senses = senses.filter(pl.col("own") | (pl.col("stated") & pl.col("weight").is_null()))
    known, found = lexicon.well_known(senses["title"]), dict[tuple[str, str], str]()
    rows = asked.join(senses, on="key").sort(~pl.col("own"), "rank", "title")
    for creator, kind, sought, title, lead, categories in rows.select(
        "creator", "kind", "wanted", "title", "lead", "categories"
    ).iter_rows():
        if sought == CHANNEL:
            fits = title in known and "(" not in title and article_kind(title, lead, ()) in (PERSON, ORGANISATION)
        else:
            fits = _is_a(sought, title, lead, categories)
        if fits:
            found.setdefault((creator, kind), title)
    return found


def _is_a(kind: str, title: str, lead: str | None, categories: str | None) -> bool:
    """An album is defined by its band, so only the start of a definition counts. A group must be one of musicians."""
    said = re.split(r"\b(?:album|single|song)\b", up_to_head(definition(lead)))[0]
    found = _OF_KIND[kind].search(f"{title.partition(' (')[2]}. {said}")
    if found and found[0].lower() in ("group", "duo", "trio"):
        return bool(_OF_MUSIC.search(f"{lead} {categories}"))
    if found or article_kind(title, lead, ()) not in (None, PERSON):
        return bool(found)
    heads = (up_to_head(each.rpartition("/")[2]) for each in (categories or "").split("; "))
    members = (_OF_KIND[kind].search(each) for each in heads if head_kind(each) != OTHER)
    return any(each and each[0].endswith("s") for each in members)
