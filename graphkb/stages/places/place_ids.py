"""Ids that stay with a place while its visits change."""

from collections.abc import Sequence

from scipy.spatial import KDTree

from graphkb.core.hashing import key_of
from graphkb.core.sphere import to_points
from graphkb.core.types import Row
from graphkb.stages.places.merging import Group


def place_ids(
    user: str, groups: Sequence[Group], visits: Sequence[Row], old: Sequence[Row], within_m: float
) -> list[str]:
    """An old id goes to its venue or the nearest place. Others come from the first visit, never from a position."""
    ids: dict[int, str] = {}
    taken: set[str] = set()
    if groups and old:
        new_tree = KDTree(to_points([group.lat for group in groups], [group.lon for group in groups]))
        old_tree = KDTree(to_points([place["lat"] for place in old], [place["lon"] for place in old]))
        pairs = new_tree.sparse_distance_matrix(old_tree, within_m, output_type="ndarray")
        for *_, new, place in sorted(
            (len(venues), distance, new, old[was]["id"])
            for new, was, distance in pairs.tolist()
            if len(venues := {groups[new].venue_key, old[was].get("venue_key")}) == 1 or None in venues
        ):
            if new not in ids and place not in taken:
                ids[new] = place
                taken.add(place)
    for number, group in enumerate(groups):
        seed = key_of(user, min(visits[row]["start"] for row in group.rows))
        while number not in ids:
            if (candidate := f"p{seed[:15]}") not in taken:
                ids[number] = candidate
                taken.add(candidate)
            seed = key_of(seed)
    return [ids[number] for number in range(len(groups))]
