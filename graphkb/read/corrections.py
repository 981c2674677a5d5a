"""Corrections in words."""

from collections.abc import Sequence
from datetime import UTC, datetime

from graphkb.core.types import Row

_SENTENCES = {
    "name": "The place at {position} is called {name}.",
    "role": "{Place} is {role}.",
    "merge": "{Place} is one place with the spot {apart} away.",
    "ignore": "The place at {position} is ignored.",
    "add": "A visit to {place} is added, {span}.",
    "delete": "The visit to {place} {was_span} is deleted.",
    "retime": "The visit to {place} was {span}, and not {was_span}.",
    "mode": "The leg {span} was {mode}.",
    "route": "Between {place} and {other}, what seems to be {was_mode} is {mode}.",
    "link": "“{words}” means {meaning}.",
    "hide": "The interest {words} is hidden.",
    "join": "The interest {words} is joined to {meaning}.",
}
ROLES = {"home": "a home", "work": "a work place", "none": "neither a home nor a work place"}
_MODES = {"walk": "on foot", "other": "by another means", "unknown": "by unknown means"}


def in_words(row: Row) -> str:
    """Return the sentence for a row of `read/corrections`."""
    position = None if row["lat"] is None else f"{row['lat']:.4f}°, {row['lon']:.4f}°"
    place, other = (each["caption"] if each else f"the place at {position}" for each in row["places"])
    # A role is a place's caption too, unless it has a name.
    subject = f"the place at {position}" if place == row["value"] else place
    return _SENTENCES[row["action"]].format_map(
        row
        | {"position": position, "place": place, "Place": subject[:1].upper() + subject[1:]}
        | {"other": other if row["places"][1] else "another place", "meaning": row["meaning"] or "nothing"}
        | {"role": ROLES.get(row["value"]), "apart": f"{(row['apart_m'] or 0) / 1000:.1f} km"}
        | {"mode": by_mode(row["value"]), "was_mode": by_mode(row["was"])}
        | {"span": _span(row["times"][:2]), "was_span": _span(row["times"][2:])}
    )


def by_mode(mode: str) -> str:
    """Return a mode as it stands in a sentence."""
    return _MODES.get(mode, f"by {mode}")


def _span(seconds: Sequence[int | None]) -> str:
    times = [datetime.fromtimestamp(each, UTC) for each in seconds if each is not None]
    if not times:
        return ""
    first, last = (f"{time.day} {time:%b %Y}" for time in times)
    if first != last:
        return f"from {first}, {times[0]:%H:%M} to {last}, {times[1]:%H:%M}"
    return (
        f"on {first} at {times[0]:%H:%M}"
        if times[0] == times[1]
        else f"on {first} from {times[0]:%H:%M} to {times[1]:%H:%M}"
    )
