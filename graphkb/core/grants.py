"""What another program may read."""

from dataclasses import dataclass

from graphkb.core.errors import GraphkbError

OWNER, EVERYONE = "owner", "everyone"
MORE = ("post_text", "exact_places", "local_interests", "unknown_audience")
"""What strangers may be allowed, each as in `export`."""


class Forbidden(GraphkbError):
    """A grant does not allow what was asked."""


@dataclass(frozen=True)
class Grant:
    """Whose data a program may read, and as which viewer."""

    people: tuple[str, ...] | None
    """None is everyone, also those who come later."""
    allowed: frozenset[str] = frozenset()
    """`OWNER`, or some of `MORE`."""

    def lacks(self, needs: frozenset[str]) -> list[str]:
        """Return what it would have to allow too."""
        has = {*self.allowed, *MORE * (OWNER in self.allowed), *[EVERYONE] * (self.people is None)}
        return sorted(needs - has)

    def require(self, what: str, needs: frozenset[str]) -> None:
        """Refuse something unless it allows all that this needs."""
        if lacking := self.lacks(needs):
            options = " and ".join(f"--{name.replace('_', '-')}" for name in lacking)
            raise Forbidden(f"{what} is not allowed here; whoever runs graphkb can allow it with {options}")
