"""Categories that paths must not pass through.

Maintenance and stub categories, and those for dates, births and deaths, join subjects that have nothing in common:
through them a third of all articles lies nearest to History. They are loaded and flagged.
"""

import polars as pl

_MAINTENANCE = (
    r"\bstubs?$|\bstub categories|^(all .*(pages|wikipedia)|cs1\b|webarchive"
    r"|use [dm]|commons |short description|coordinates on wikidata)"
    r"|\b(wikipedia|wikidata|wikiproject|redirects|disambiguation)\b.|\bdisambiguation$"
    r"|^basic english \d+ words$|^(articles|pages|categories|templates?)\b"
    r"|^category (needs|pages|series|header|redirects)\b"
    r"|\b(categories|templates|articles)\b"
    r"|catautotoc|navseasoncats|\bcategory toc\b|^(living people|contents|main topic classifications)$"
)
_PERIOD = r"(\d{1,4}s?|\d{1,2}(st|nd|rd|th)[ -](century|millennium))( (BCE?|AD|CE))?"
_DATES = (
    rf"^(AD )?{_PERIOD}( (by|in the|in) (country|continent|city|month|day)| \(decade\))?$"
    r"|\b(births|deaths|(dis)?establishments)\b|^(years|decades|centuries|millennia|months|days)( (of|in|by) |$)"
    r"|\b(year|date|place) of (birth|death)\b"
    # The same in the largest other wikis.
    r"|^(nati|morti) (nel|il|a|l')|^(geboren|gestorben) |^(naissance|décès) (en|à|au) |^(nacidos|fallecidos) en "
)
# A year in a place, such as "1999 in France", belongs to History by its date alone. "1999 in sports" has a subject.
_YEAR_IN_PLACE = rf"^{_PERIOD} in (the )?\p{{Lu}}"


def is_shortcut(title: pl.Expr) -> pl.Expr:
    """Say whether a category is about maintenance or dates, and so links unrelated subjects."""
    return title.str.contains(f"(?i){_MAINTENANCE}|{_DATES}") | title.str.contains(_YEAR_IN_PLACE)
