"""Which language each post is written in."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from functools import cache
from typing import Any

from graphkb.text.clean import running_text
from graphkb.text.words import stop_words, tokens

ENGLISH = "en"
# Names and loan words make short English posts look foreign ("Pasta carbonara recipe"). So another language must be
# this many times as likely as English; less will do if the post also has one of its stop words.
_ODDS, _ODDS_WITH_STOP_WORD = 300.0, 10.0
_PLAINLY_ENGLISH = frozenset(
    {"the", "and", "with", "this", "that", "you", "your", "from", "have", "what", "are", "for", "about", "they", "it's"}
)
_MAX_TOKENS = 100


@cache
def _identifier() -> Any:
    import stopwordsiso
    from py3langid import langid

    identifier = langid.LanguageIdentifier.from_model_file(langid.MODEL_FILE, norm_probs=True)
    # Not the dialects and creoles that lie close to a larger language, and draw its short posts.
    wanted = stopwordsiso.langs() | {"am", "be", "ka", "kk", "km", "kn", "ml", "my", "ne", "pa", "si", "sr", "ta", "te"}
    identifier.set_languages([code for code in identifier.labels if code in wanted])
    return identifier


def detect_languages(texts: Sequence[str]) -> list[str]:
    """Return an ISO 639 code for each of some texts of one source, which states no language."""
    signs = [signs_of_language(text) for text in texts]
    usual = usual_language(shows for shows, _ in signs)
    return [language_of(*each, None, usual) for each in signs]


def usual_language(shown: Iterable[str | None]) -> str | None:
    """Return the language that most of some texts clearly show."""
    counts = Counter(filter(None, shown))
    return min(counts, key=lambda code: (-counts[code], code), default=None)


def language_of(shows: str | None, may_be: Collection[str], stated: str | None, usual: str | None) -> str:
    """Return the language of a text, from what `signs_of_language` gives and from two hints.

    What a text clearly shows comes first, since apps state the language of their menus. An unclear text is in the
    stated language or the author's usual one if it may be, and otherwise in English.
    """
    hinted = next((code for code in ((stated or "").lower().partition("-")[0], usual) if code in may_be), None)
    # Between near neighbours such as Spanish and Italian, the hint knows better than a few words do.
    return ENGLISH if shows == ENGLISH else hinted or shows or ENGLISH


def signs_of_language(text: str) -> tuple[str | None, tuple[str, ...]]:
    """Return the text's language if that is clear, and the other languages than English that it may be in."""
    words = [word for word in tokens(running_text(text))[:_MAX_TOKENS] if not word.isdigit()]
    if not words:
        return None, ()
    if len(_PLAINLY_ENGLISH.intersection(words)) >= max(2, len(words) // 12):
        return ENGLISH, ()
    ranked: list[tuple[str, float]] = _identifier().rank(" ".join(words))
    best, chance = ranked[0]
    if best == ENGLISH:
        return ENGLISH, ()
    english = dict(ranked)[ENGLISH]
    possible = tuple(sorted(code for code, each in ranked if each > max(english, chance / 4)))
    own_words = stop_words(best).intersection(word for word in words if len(word) > 1) - stop_words(ENGLISH)
    clear = chance > english * (_ODDS_WITH_STOP_WORD if own_words else _ODDS)
    return best if clear and (len(words) > 1 or not words[0].isascii()) else None, possible
