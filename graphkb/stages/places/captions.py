"""A caption for each of a person's places, by which they would know it, and which no other of them has."""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from datetime import UTC, datetime

import numpy as np

from graphkb.core.sphere import distances, local_axes, to_points
from graphkb.core.types import Row

_SAME_TOWN_M, _NEXT_DOOR_M = 30_000.0, 100.0
_BEARINGS = ("north", "north-east", "east", "south-east", "south", "south-west", "west", "north-west")
_PARTS_OF_A_DAY = ("nights", "mornings", "afternoons", "evenings")
_WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
_MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")


def captions(places: Sequence[Row], visits: Mapping[str, Sequence[Row]]) -> list[str]:
    """A caption says what a place is, and gains hints for as long as they tell it from others of the same caption."""
    seconds = [sum(visit["end"] - visit["start"] + 1 for visit in visits[place["id"]]) for place in places]
    order = sorted(range(len(places)), key=lambda at: (-seconds[at], places[at]["lat"], places[at]["lon"]))
    present = {role: _present([places[at] for at in order if places[at]["role"] == role]) for role in ("home", "work")}
    home = present["home"]
    usual = home or places[order[0]]
    hints: list[Callable[[Row], str]] = [
        lambda place: _whereabouts(place, usual) or _bearing(place, home),
        lambda place: _bearing(place, home),
        lambda place: _usual_time(visits[place["id"]]),
        lambda place: f"from {_day(min(map(_local, visits[place['id']])))}",
    ]
    found = [_plainly(place, home, present.get(place["role"])) for place in places]
    for hint in hints:
        for alike in _alike(found, order):
            said = {at: hint(places[at]) for at in alike}
            for at in alike if len(set(said.values())) > 1 else ():
                if said[at] not in found[at]:
                    found[at] += (
                        f"{' ' if said[at].startswith(('on ', 'in ')) and ',' not in found[at] else ', '}{said[at]}"
                    )
    while alikes := _alike(found, order):
        for number, at in enumerate(alikes[0][1:], 2):
            found[at] += f" ({number})"
    return found


def _alike(captions: Sequence[str], order: Sequence[int]) -> list[list[int]]:
    same = defaultdict(list)
    for at in order:
        same[captions[at].casefold()].append(at)
    return [each for each in same.values() if len(each) > 1]


def _present(places: Sequence[Row]) -> Row | None:
    """The first of some places of one role that no other has followed."""
    return next((place for place in places if not any(_came_before(place, other) for other in places)), None)


def _came_before(place: Row, other: Row) -> bool:
    return place is not other and bool(place["periods"][-1][1] <= other["periods"][0][0] < other["periods"][-1][1])


def _plainly(place: Row, home: Row | None, present: Row | None) -> str:
    if present and not place["name"] and _came_before(place, present):
        return f"{place['role']} until {_day(datetime.fromisoformat(place['periods'][-1][1]))}"
    what = (place["kind"] or "place").replace("_", " ")
    return str(place["name"] or place["role"] or f"{what} {_whereabouts(place, home) or _bearing(place, home)}".strip())


def _whereabouts(place: Row, home: Row | None) -> str:
    """The town of one's home goes without saying."""
    town = place["district"] or (None if home and home["locality"] == place["locality"] else place["locality"])
    return f"on {place['street']}" if place["street"] else f"in {town}" if town else ""


def _bearing(place: Row, home: Row | None) -> str:
    if home is None or home is place:
        return ""
    origin, point = (to_points(each["lat"], each["lon"]) for each in (home, place))
    east, north = (float(((point - origin) * axis).sum()) for axis in local_axes(origin))
    metres = float(distances(origin, point)[0])
    far = f"{round(metres, -1):.0f} m" if metres < 950 else f"{metres / 1000:,.{int(metres < _SAME_TOWN_M / 3)}f} km"
    way = "by" if metres < _NEXT_DOOR_M else f"{far} {_BEARINGS[round(np.arctan2(east, north) / np.pi * 4) % 8]} of"
    return f"{way} {'the main home' if place['role'] == 'home' else 'home'}"


def _usual_time(visits: Sequence[Row]) -> str:
    moments = [_local(visit) for visit in visits]
    if len({moment.date() for moment in moments}) == 1:
        return _day(moments[0])
    for days in (_WEEKDAYS, ["weekday"] * 5 + ["weekend"] * 2):
        usual = Counter(f"{days[moment.weekday()]} {_PARTS_OF_A_DAY[moment.hour // 6]}" for moment in moments)
        if 2 * max(usual.values()) > len(moments):
            return usual.most_common(1)[0][0]
    return ""


def _local(visit: Row) -> datetime:
    return datetime.fromtimestamp(visit["start"] / 1000 + 60 * visit["utc_offset_min"], UTC)


def _day(moment: datetime) -> str:
    return f"{moment.day} {_MONTHS[moment.month - 1]} {moment.year}"
