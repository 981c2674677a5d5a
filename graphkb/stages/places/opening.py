"""Which visits suit which kind of venue, by their hours and their length."""

from typing import NamedTuple

import numpy as np

from graphkb.core.arrays import Floats


class Use(NamedTuple):
    """How long visitors stay, and between which local hours the middle of a visit lies. Past 24 is after midnight."""

    least_h: float
    most_h: float
    opens: float
    closes: float


_ERRAND, _OUTING, _ALL_DAY = Use(0, 2.5, 6, 23), Use(0, 7, 5, 24), Use(0, 14, 6, 23)
_USES = {
    Use(0, 4, 6, 22): "cafe",
    Use(0.3, 4.5, 10, 24): "restaurant food_court",
    Use(0.3, 7, 12, 28): "pub biergarten",
    Use(0.3, 7, 16, 29): "bar nightclub",
    Use(1, 5, 10, 25): "cinema theatre concert_hall music_venue",
    Use(0, 4, 0, 24): "station halt tram_stop bus_station ferry_terminal fuel charging_station fast_food convenience",
    Use(0, 12, 0, 24): "aerodrome terminal place_of_worship",
    Use(0, 4, 7, 21): "dentist doctors clinic hairdresser beauty veterinary",
    Use(0, 1000, 0, 24): "hospital nursing_home",
    _OUTING: "mall department_store marketplace community_centre arts_centre events_venue",
    _ALL_DAY: "school kindergarten college university library townhall courthouse coworking_space research_institute "
    "conference_centre childcare theme_park",
}
_BY_KIND = {kind: use for use, kinds in _USES.items() for kind in kinds.split()}
_BY_KEY = {"shop": _ERRAND, "amenity": _ERRAND, "office": _ALL_DAY, "building": _ALL_DAY}
LODGINGS = {
    *("hotel", "motel", "hostel", "guest_house", "camp_site", "caravan_site", "chalet", "alpine_hut"),
    *("wilderness_hut",),
}


def suiting(key: str, kind: str, start_h: Floats, hours: Floats) -> float:
    """Return the share of visits that suit a venue, which OpenStreetMap tags as `key=kind`.

    Each visit has its local hour of the day and its length. A check-in has no length, so only its hour counts.
    """
    if kind in LODGINGS:
        return float(np.mean(overnight(start_h, hours) | (hours == 0)))
    use = _BY_KIND.get(kind) or _BY_KEY.get(key, _OUTING)
    middle = (start_h + hours / 2 - use.opens) % 24
    lasts = (hours == 0) | ((hours >= use.least_h) & (hours <= use.most_h))
    return float(np.mean(lasts & (middle <= use.closes - use.opens)))


def overnight(start_h: Floats, hours: Floats) -> Floats:
    """Say of each visit whether it is long, and lasts through four in the morning."""
    return np.asarray((hours >= 5) & ((4 - start_h) % 24 <= hours))
