"""Names for the types that several packages share."""

import os
from typing import Any, NamedTuple, Protocol

StrPath = str | os.PathLike[str]
Row = dict[str, Any]
Ranked = list[tuple[str, float]]
"""Terms with their weights, the best first."""


class Frame(Protocol):
    """A polars or pandas data frame."""

    @property
    def columns(self) -> Any:
        """Its headings."""


class Link(NamedTuple):
    """Where a text refers to an article. `start` and `end` count characters."""

    start: int
    end: int
    title: str
    score: float
