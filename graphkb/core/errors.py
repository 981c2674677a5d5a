"""The errors that a user can do something about."""

import difflib
from collections.abc import Collection

DISK_FULL = "the disk is full; what was stored is safe, so make room and run the command again"


class GraphkbError(Exception):
    """A problem whose message is one line, fit to show to the user."""


class ServerFailure(GraphkbError):
    """The database itself failed, rather than a query."""


class Busy(GraphkbError):
    """Another command is changing the home, and this one cannot wait."""


class NotFound(GraphkbError):
    """An address of the explorer that names nothing, or nothing that may be shown."""


def unknown(what: str, given: str, choices: Collection[str]) -> GraphkbError:
    """An error that lists the valid choices, or the nearest ones if there are many."""
    if not choices:
        return GraphkbError(f"unknown {what} {given!r}; there are none yet")
    if len(choices) <= 20:
        return GraphkbError(f"unknown {what} {given!r}; choose from {', '.join(choices)}")
    folded = {choice.casefold(): choice for choice in choices}
    near = [folded[match] for match in difflib.get_close_matches(given.casefold(), folded, n=5, cutoff=0.0)]
    return GraphkbError(f"unknown {what} {given!r}; the nearest of {len(choices)} are {', '.join(near)}")


def one_of(what: str, given: str, choices: Collection[str]) -> str:
    """Return `given` if it is among the choices, and else raise an error that lists them."""
    if given not in choices:
        raise unknown(what, given, choices)
    return given
