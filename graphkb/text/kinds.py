"""What kind of thing an article is about, by the head nouns of its definition and of its categories.

"Football clubs in Italy" holds clubs, and "a Swedish football player who..." is a player. The nouns are English, so in
other wikis only people are recognised, by their categories of birth.
"""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

PERSON, ORGANISATION, LOCATION, OTHER = "person", "organisation", "location", "other"
PREMISES = "premises"
"""An organisation that people go to, such as a school or a pub."""
_NOUNS = {
    PERSON: """
        people person sportspeople birth death actor actress singer musician writer politician player scientist
        footballer author artist poet rapper songwriter composer pianist guitarist comedian journalist businessman
        businesswoman entrepreneur director producer presenter driver athlete boxer wrestler cricketer golfer coach
        philosopher physicist astronomer economist novelist painter chef model lawyer activist king queen emperor pope
        prophet president senator personality character alumni
    """,
    ORGANISATION: """
        organization organisation company corporation conglomerate multinational club team franchise party band duo
        trio group agency airline bank newspaper magazine broadcaster network channel manufacturer automaker retailer
        chain brand firm publisher label website service union federation association league council alliance charity
        foundation legislature parliament army force ministry department subsidiary
    """,
    PREMISES: """
        school academy college university institute institution observatory hospital clinic hospice library museum
        gallery restaurant pub bar cafe café hotel shop store gym nightclub prison nursery kindergarten surgery
    """,
    LOCATION: """
        city town village hamlet settlement suburb neighborhood neighbourhood district borough ward parish commune
        municipality township community locality estate country nation republic kingdom capital county province state
        region territory continent area place island peninsula river stream canal lake reservoir sea ocean bay beach
        mountain hill valley desert forest wood park garden reserve street road avenue lane square highway motorway
        bridge tunnel station airport port harbour harbor stadium arena ground venue hall theatre theater cinema
        building tower house castle palace church cathedral chapel mosque synagogue temple abbey cemetery mall market
        centre center campus
    """,
    OTHER: """
        film movie series show program programme sitcom episode book novel poem play musical album song single game
        sport software application device computer smartphone console language protocol currency cryptocurrency planet
        star moon galaxy comet spacecraft satellite rocket element disease disorder virus drug vaccine food dish bread
        drink fruit vegetable animal species breed instrument genre style theory science religion holiday award prize
        championship tournament competition race prix day version opera war election car automobile aircraft law
        act index
    """,
}
_KIND_OF = {noun: kind for kind, nouns in _NOUNS.items() for noun in nouns.split()}
_BORN = re.compile(
    r"^(geboren|nati nel|naissance en|nacidos en|nascidos em|geboren in|urodzeni w|родившиеся в) \d", re.I
)
_LIFE = re.compile(r"^[^.(]*\([^)]*\b(born|died)\b|^[^.]*\. (He|She|His|Her) ")
_ASIDE = re.compile(r"\([^()]*\)")
_DEFINITION = re.compile(
    r"\b(?:is|was|are|were) ((?:(?:an?|the|one) )?(?:(?:type|kind|sort|form|one) )?(?:of )?(?:[^.;]|(?<=\b[A-Z])\.)*)"
)
_AFTER_HEAD = re.compile(
    r" (?:of|in|on|at|by|for|from|with|to|near|that|which|who|whose|where|about|between|under"
    r"|based|located|situated|founded|established|formed|known|named|made|created|released|written|directed|developed|"
    r"owned|used|held|produced|published|headquartered|serving|playing|starring)\b(?!-)"
)
_SOMEWHERE = r" (?:the |(?:north|south|east|west|central)[\w-]* )*([A-ZÀ-Þ][\w'-]*(?: [A-ZÀ-Þ][\w'-]*)*)"


def article_kind(title: str, lead: str | None, categories: Sequence[str], above: Sequence[str] = ()) -> str | None:
    """Return `PERSON`, `ORGANISATION`, `PREMISES`, `LOCATION` or `OTHER`; None if nothing tells.

    `above` has the categories that the article's own lie in.
    """
    qualifier = re.search(r"\(([^()]*)\)$", title)
    if kind := (qualifier and head_kind(qualifier[1])) or head_kind(definition(lead)):
        return kind
    if _LIFE.search(lead or "") or any(map(_BORN.search, categories)):
        return PERSON
    sections = [section for category in categories for section in category.split("/")]
    return _commonest(map(head_kind, sections)) or _commonest(map(head_kind, above))


def definition(lead: str | None) -> str:
    """Return what a lead's first sentence says that its subject is: `a village in Kent`."""
    found = _DEFINITION.search(_ASIDE.sub("", lead or ""))
    return re.sub(r"^.{0,12}?\b(?:type|kind|sort|form|one) of ", "", found[1]) if found else ""


def up_to_head(phrase: str) -> str:
    """Return a noun phrase without what follows its head: `an album` of `an album by a band`."""
    return _AFTER_HEAD.split(phrase, maxsplit=1)[0]


def head_kind(phrase: str) -> str | None:
    """Return the kind of a noun phrase's head, or of the first of several that `and` or commas join."""
    for part in re.split(r",| and ", up_to_head(phrase).lower()):
        for word in re.findall(r"[^\W\d]+", part)[-1:]:
            singulars = (word, word.removesuffix("s"), word.removesuffix("es"), re.sub("ies$", "y", word))
            if kind := next(filter(None, map(_KIND_OF.get, singulars)), None):
                return kind
    return None


def whereabouts(phrase: str, prepositions: str) -> list[str]:
    """Return the names that follow some prepositions, such as `in|near`: `Kent` for `a windmill in Kent`."""
    return re.findall(rf"\b(?:{prepositions}){_SOMEWHERE}", phrase)


def _commonest(kinds: Iterable[str | None]) -> str | None:
    votes = Counter(sorted(filter(None, kinds)))
    return votes.most_common(1)[0][0] if votes else None
