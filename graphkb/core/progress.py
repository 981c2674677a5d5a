"""How long-running work reports to whoever started it."""

import logging
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

Advance = Callable[[float], None]


class Reporter:
    """Sends messages to the `graphkb` logger and shows no progress. The command line overrides both."""

    def note(self, message: str) -> None:
        """Say something that the user should know."""
        logging.getLogger("graphkb").warning(message)

    @contextmanager
    def task(self, description: str, total: float | None = None, quiet: bool = False) -> Iterator[Advance]:
        """Yield a function to call with each amount of work that is done. A `quiet` task is too short to show."""
        yield lambda amount: None


class Unheard(Reporter):
    """Keeps messages in `said`, and passes none on."""

    def __init__(self) -> None:
        self.said: dict[str, None] = {}

    def note(self, message: str) -> None:
        """Keep a message."""
        self.said[message] = None


def some_of(names: Sequence[str]) -> str:
    """Return the first few of some names, and how many more there are."""
    return ", ".join(names[:5]) + (f" and {len(names) - 5:,} more" if len(names) > 5 else "")


def counted(number: int, noun: str, plural: str | None = None) -> str:
    """Return a number with its noun, such as "1 post" or "1,200 posts"."""
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"
