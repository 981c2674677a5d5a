"""The one type for a post on its way through the stages, and its row in the table of facts."""

from collections.abc import Iterable, Sequence
from functools import cache
from typing import Annotated, Any

import msgspec
import polars as pl

from graphkb.core.types import Link, Subject
from graphkb.stages.topics.labels import Code, Label
from graphkb.text.language import ENGLISH


class Post(msgspec.Struct, gc=False):
    """A stored post, or any text to label. Each stage fills in its own fields."""

    text: str
    time: int | None = None
    """Milliseconds since 1970."""
    stated: str | None = None
    """The language that its export states."""
    user: str = ""
    """Empty for a text that is not stored."""
    key: str = ""

    said: str = ""
    """The text, with blanks in the place of all that is not its author's own words. Later stages read this."""
    cleaned: str = ""
    """What is embedded."""
    shows: str | None = None
    """The language that the text clearly shows."""
    may_be: tuple[str, ...] = ()
    """The other languages than English that it may be in."""
    language: str = ENGLISH
    text_key: Annotated[int | None, "unsigned"] = None
    """By which its embedding is found, once it has one."""
    offset_min: int | None = None
    """How far its author's clock was ahead of UTC, if that is known."""
    words: tuple[str, ...] = ()
    terms: tuple[str, ...] = ()
    """What enrichment chose. With the `merge` strategy, these may repeat the post's own words."""
    news: tuple[tuple[str, float], ...] = ()
    """The key and score of each item that the terms came from."""
    links: tuple[Link, ...] = ()
    """Those that its text shows by itself."""
    subjects: tuple[Subject, ...] = ()
    labels: tuple[Label, ...] = ()
    codes: tuple[Code, ...] = ()
    entities: tuple[tuple[str, str], ...] = ()
    """The kind and the name of each hashtag, link, mention, person, organisation and location."""

    @property
    def enriched(self) -> list[str]:
        """The terms that came from news, and are not the post's own words."""
        return [term for term in self.terms if term not in self.words]


_FIELDS = {field.name: field for field in msgspec.structs.fields(Post)}
_PLAIN: dict[object, pl.DataType] = {
    **{str: pl.String(), str | None: pl.String()},
    **{int | None: pl.Int64(), Annotated[int | None, "unsigned"]: pl.UInt64()},
}
"""A field of any other type is a column of JSON."""
COLUMNS = {name: _PLAIN.get(field.type, pl.String()) for name, field in _FIELDS.items()}


def column_of(posts: Iterable[Post], name: str) -> pl.Series:
    """Return one field of some posts as a column."""
    values = [getattr(post, name) for post in posts]
    if _FIELDS[name].type in _PLAIN:
        return pl.Series(name, values, COLUMNS[name])
    return pl.Series(name, list(map(msgspec.json.encode, values)), pl.Binary).cast(pl.String)


def values_of(column: pl.Series) -> list[Any]:
    """Return a column as the values of its field. Where a stage has not filled it in, that is the default."""
    field = _FIELDS[column.name]
    if field.type in _PLAIN:
        return column.to_list() if field.required else [field.default if each is None else each for each in column]
    return list(_decoder(column.name).decode(f"[{column.fill_null('[]').str.join(',').item()}]"))


def posts_in(rows: pl.DataFrame) -> Sequence[Post]:
    """Return rows that have all the `COLUMNS` as posts."""
    return list(map(Post, *(values_of(rows[name]) for name in _FIELDS)))


@cache
def _decoder(name: str) -> "msgspec.json.Decoder[Any]":
    return msgspec.json.Decoder(list[_FIELDS[name].type])  # type: ignore[misc]
