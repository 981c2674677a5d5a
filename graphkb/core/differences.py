"""What must change so that stored members become the wanted ones."""

from collections.abc import Iterable


def moves(stored: Iterable[tuple[str, str]], wanted: Iterable[tuple[str, str]]) -> dict[str, list[list[str]]]:
    """Given pairs of a group and a member, return for each group that changes those who leave and those who join."""
    kept, changes = set(wanted), dict[str, list[list[str]]]()
    for group, member in sorted(set(stored) ^ kept):
        changes.setdefault(group, [[], []])[(group, member) in kept].append(member)
    return changes
