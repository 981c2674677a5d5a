"""The credit that is due to the sources of maps, articles and towns."""

import re

from graphkb.core.types import Wiki

MAP_LICENCE = "https://www.openstreetmap.org/copyright"
MAP_CREDIT = f"© OpenStreetMap contributors, under the Open Database License: {MAP_LICENCE}"
WIKIPEDIA_LICENCE = "https://creativecommons.org/licenses/by-sa/4.0/"
WIKIPEDIA_CREDIT = f"From Wikipedia, by its contributors, under CC BY-SA 4.0: {WIKIPEDIA_LICENCE}"
GEONAMES = "https://www.geonames.org/"
GEONAMES_LICENCE = "https://creativecommons.org/licenses/by/4.0/"
GEONAMES_CREDIT = f"From GeoNames, under CC BY 4.0: {GEONAMES_LICENCE}"


def wiki_address(wiki: Wiki | None) -> str | None:
    """Return where a wiki's pages are, if its dump or its name tells."""
    if wiki is None:
        return None
    found = re.fullmatch(r"dbpedia(?:-([a-z-]+))?|(simple|[a-z]{2,3}(?:_[a-z_]+)?)wiki", wiki["name"])
    named = found and f"https://{(found[1] or found[2] or 'en').replace('_', '-')}.wikipedia.org/wiki/"
    return url if (url := wiki.get("url") or "").startswith(("https://", "http://")) else named


def is_wikipedia(address: str | None) -> bool:
    """Say whether the wiki at an address is a Wikipedia. Any other has a licence of its own, or is invented."""
    return bool(re.match(r"https?://[\w.-]+\.wikipedia\.org/", address or ""))
