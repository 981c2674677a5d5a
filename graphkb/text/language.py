"""Which language each post is written in."""

from collections import Counter
from collections.abc import Sequence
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
_SAMPLE = 100


@cache
def _identifier() -> Any:
    import stopwordsiso
    from py3langid import langid

    identifier = langid.LanguageIdentifier.from_model_file(langid.MODEL_FILE, norm_probs=True)
    # Not the dialects and creoles that lie close to a larger language, and draw its short posts.
    wanted = stopwordsiso.langs() | {"am", "be", "ka", "kk", "km", "kn", "ml", "my", "ne", "pa", "si", "sr", "ta", "te"}
    identifier.set_languages([code for code in identifier.labels if code in wanted])
    return identifier


def detect_languages(texts: Sequence[str], stated: Sequence[str | None] | None = None) -> list[str]:
    """An ISO 639 code for each of one author's texts.

    What a text clearly shows comes first, since apps state the language of their menus. An unclear text is in the
    stated language or the author's usual one if it may be, and otherwise in English.
    """
    readings = [_read(text) for text in texts]
    usual = Counter(sure for sure, _ in readings if sure).most_common(1)
    languages = []
    for (sure, possible), given in zip(readings, stated or [None] * len(texts), strict=True):
        hints = [(given or "").lower().partition("-")[0], *(code for code, _ in usual)]
        hinted = next((code for code in hints if code in possible), None)
        # Between near neighbours such as Spanish and Italian, the hint knows better than a few words do.
        languages.append(sure if sure == ENGLISH else hinted or sure or ENGLISH)
    return languages


def quick_languages(texts: Sequence[str]) -> list[str]:
    """As `detect_languages`, but if a sample shows one language alone, every text is taken to be in it."""
    if len(texts) > _SAMPLE:
        ((language, count),) = Counter(detect_languages(texts[:: len(texts) // _SAMPLE][:_SAMPLE])).most_common(1)
        if count >= _SAMPLE - 2:
            return [language] * len(texts)
    return detect_languages(texts)


def _read(text: str) -> tuple[str | None, frozenset[str]]:
    """The text's language if that is clear, and the other languages than English that it may be in."""
    words = [word for word in tokens(running_text(text))[:_MAX_TOKENS] if not word.isdigit()]
    if not words:
        return None, frozenset()
    if len(_PLAINLY_ENGLISH.intersection(words)) >= max(2, len(words) // 12):
        return ENGLISH, frozenset()
    ranked: list[tuple[str, float]] = _identifier().rank(" ".join(words))
    best, chance = ranked[0]
    if best == ENGLISH:
        return ENGLISH, frozenset()
    english = dict(ranked)[ENGLISH]
    possible = frozenset(code for code, each in ranked if each > max(english, chance / 4))
    own_words = stop_words(best).intersection(word for word in words if len(word) > 1) - stop_words(ENGLISH)
    clear = chance > english * (_ODDS_WITH_STOP_WORD if own_words else _ODDS)
    return best if clear and (len(words) > 1 or not words[0].isascii()) else None, possible
