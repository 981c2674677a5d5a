"""Names for the types that several packages share."""

import os
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, NotRequired, Protocol, TypedDict

StrPath = str | os.PathLike[str]
Row = dict[str, Any]
Ranked = list[tuple[str, float]]
"""Terms with their weights, the best first."""


class Frame(Protocol):
    """A polars or pandas data frame."""

    @property
    def columns(self) -> Any:
        """Its headings."""


Records = Frame | Sequence[Mapping[str, Any]]
"""A table that a program has in memory."""


class Link(NamedTuple):
    """Where a text refers to an article. `start` and `end` count characters."""

    start: int
    end: int
    title: str
    score: float


class Subject(NamedTuple):
    """Where a post refers to an article or uses one of its author's phrases, as their other posts bear out."""

    start: int
    end: int
    title: str | None
    phrase: str | None
    score: float
    weight: float
    """How much it tells of the author's interests, from 0 to 1."""
    key: str
    plain: bool
    """With `key`, how the words are known again in a later post."""


class Wiki(TypedDict):
    """The properties of the Wiki node."""

    name: str
    date: NotRequired[Any]
    language: NotRequired[str]
    url: NotRequired[str]
    digest: NotRequired[int]


class Article(TypedDict):
    """What the wiki says of an article."""

    title: str
    wikidata: str | None
    lead: str
    categories: list[str]
    kind: str | None
